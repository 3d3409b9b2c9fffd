; ND Range and Local Size are pointers, unless the specification's form is asked for.
; RUN: --run-pass=enqueue-by-value --enqueue-operands=spec
; CHECK: = load %range
; CHECK: = load i64
; CHECK: = trunc i32
; CHECK: OpEnqueueKernel
; RUN: --run-pass=enqueue-by-value
; CHECK: OpEnqueueKernel
; CHECK-NOT: load
target triple = "spir64"

%range = type { i32, [3 x i64], [3 x i64], [3 x i64] }

@literal = addrspace(1) constant { i32, i32 } { i32 8, i32 4 }

declare i32 @__enqueue_kernel_varargs(target("spirv.Queue"), i32, ptr, ptr addrspace(4), ptr addrspace(4), i32, ptr)

define spir_kernel void @child(ptr addrspace(4) %literal, ptr addrspace(3) %scratch) {
  ret void
}

define spir_func void @parent(target("spirv.Queue") %queue, ptr %sizes) {
  %where = alloca %range
  call i32 @__enqueue_kernel_varargs(target("spirv.Queue") %queue, i32 0, ptr %where, ptr addrspace(4) addrspacecast (ptr @child to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @literal to ptr addrspace(4)), i32 1, ptr %sizes)
  ret void
}
