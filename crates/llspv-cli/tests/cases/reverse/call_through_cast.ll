; With function pointers, a call whose types differ from its callee's is one through a cast. It comes back as it was.
; RUN: --spirv-ext=+SPV_INTEL_function_pointers | -r
; CHECK: call spir_func *void @takes_float(i32 7, i32 8)
; RUN: --spirv-ext=+SPV_INTEL_function_pointers | -r --llvm-version=14
; CHECK: call spir_func *void *(i32 7, i32 8)
; RUN: --spirv-ext=+SPV_INTEL_function_pointers | --strip-debug
; CHECK: OpFunctionPointerCallINTEL
target triple = "spir64"

declare spir_func void @takes_float(float)

define spir_kernel void @test() {
  call spir_func void @takes_float(i32 7, i32 8)
  ret void
}
