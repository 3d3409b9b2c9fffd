; Clang writes a private null as a cast of the generic one, even for OpenCL C 1.2.
; EXPECT: 0x1 0x1
; RUN: --device=rusticl
; ON: rusticl (the profile is its own)
; RUN: --device=opencl1.2
; ON: intel-cpu pocl (Rusticl needs its own profile)
target triple = "spir64"

@private = internal addrspace(2) constant [2 x ptr] [ptr addrspacecast (ptr addrspace(4) null to ptr), ptr addrspacecast (ptr addrspace(4) null to ptr)]
@generic = internal addrspace(2) constant [2 x ptr addrspace(4)] [ptr addrspace(4) null, ptr addrspace(4) addrspacecast (ptr null to ptr addrspace(4))]

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %word = load i32, ptr addrspace(1) %in
  %index = and i32 %word, 1
  %private_slot = getelementptr ptr, ptr addrspace(2) @private, i32 %index
  %private = load ptr, ptr addrspace(2) %private_slot
  %private_is_null = icmp eq ptr %private, addrspacecast (ptr addrspace(4) null to ptr)
  %first = zext i1 %private_is_null to i32
  store i32 %first, ptr addrspace(1) %out
  %generic_slot = getelementptr ptr addrspace(4), ptr addrspace(2) @generic, i32 %index
  %generic = load ptr addrspace(4), ptr addrspace(2) %generic_slot
  %generic_is_null = icmp eq ptr addrspace(4) %generic, null
  %second = zext i1 %generic_is_null to i32
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %second, ptr addrspace(1) %next
  ret void
}
