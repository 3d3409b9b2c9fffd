; Constructors run from the lowest priority up, kernels or not, and destructors the other way round.
; RUN:
; ON: intel-cpu pocl+layer rusticl+layer
; EXPECT: 123
; CHECK: OpEntryPoint Kernel * "one.initializer"
; CHECK: OpExecutionMode %one_initializer* Initializer
; CHECK: OpExecutionMode %three_finalizer* Finalizer
; RUN: | -r |
; ON: intel-cpu pocl+layer rusticl+layer
; EXPECT: 123
; RUN: | -r --llvm-version=14
; CHECK: @llvm.global_ctors = appending global * @one.initializer
; CHECK: @llvm.global_dtors = appending global * @three.finalizer
; CHECK: define spir_kernel void @three.finalizer
; CHECK: call spir_func void @three
; CHECK: call spir_func void @one
; RUN: --spirv-max-version=1.0
; ERROR: Initializer needs SPIR-V 1.1
target triple = "spir64"
@digits = addrspace(1) global i32 0
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 300, ptr @three, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @one, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @two, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 101, ptr @one, ptr null },
  { i32, ptr, ptr } { i32 300, ptr @three, ptr null }]

define internal spir_func void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}
define internal spir_func void @three() {
  call spir_func void @append(i32 3)
  ret void
}
define spir_kernel void @two() {
  call spir_func void @append(i32 2)
  ret void
}
define internal void @one() {
  call spir_func void @append(i32 1)
  ret void
}
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(1) @digits
  store i32 %value, ptr addrspace(1) %out
  ret void
}
