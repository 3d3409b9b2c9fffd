; HIP-style printf: the format and its %s literal are constants in global memory, passed as generic pointers.
; EXPECT: 0x9e3779b1
; STDOUT: word 9e3779b1
; CHECK-NOT: OpVariable * CrossWorkgroup
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@f = private unnamed_addr addrspace(1) constant [7 x i8] c"%s %x\0A\00"
@s = private unnamed_addr addrspace(1) constant [5 x i8] c"word\00"
declare spir_func i32 @printf(ptr addrspace(4), ...)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %pa0 = getelementptr inbounds i32, ptr addrspace(1) %in, i64 0
  %a0 = load i32, ptr addrspace(1) %pa0, align 4
  %x = call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @f to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @s to ptr addrspace(4)), i32 %a0)
  %o0 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 0
  store i32 %a0, ptr addrspace(1) %o0, align 4
  ret void
}

!opencl.ocl.version = !{!100}
!100 = !{i32 2, i32 0}
