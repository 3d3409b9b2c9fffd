; A function that is not to be inlined has the address of a variable in local memory only in a phi.
; RUN: --device=pocl
; EXPECT: 0x9e3779b1
; ON: pocl (the profile is its own)
target triple = "spir64"

%node = type { ptr addrspace(4), i32 }
@head = internal addrspace(3) global %node undef, align 8

define internal spir_func i32 @last() noinline {
entry:
  br label %visit
visit:
  %at = phi ptr addrspace(4) [ addrspacecast (ptr addrspace(3) @head to ptr addrspace(4)), %entry ], [ %next, %visit ]
  %place = getelementptr inbounds i8, ptr addrspace(4) %at, i64 8
  %number = load i32, ptr addrspace(4) %place
  %next = load ptr addrspace(4), ptr addrspace(4) %at
  %ends = icmp eq ptr addrspace(4) %next, null
  br i1 %ends, label %done, label %visit
done:
  ret i32 %number
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %number = load i32, ptr addrspace(1) %in
  %only = insertvalue %node zeroinitializer, i32 %number, 1
  store %node %only, ptr addrspace(3) @head
  %found = call spir_func i32 @last()
  store i32 %found, ptr addrspace(1) %out
  ret void
}
