; RUN: --spirv-ext=+SPV_INTEL_function_pointers
; CHECK: OpConstantFunctionPointerINTEL
; CHECK: OpFunctionPointerCallINTEL
; ON: intel-cpu (the others have no function pointers)
; EXPECT: 14
; RUN:
; ERROR: --spirv-ext=+SPV_INTEL_function_pointers
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define internal spir_func i32 @same(i32 %x) {
  ret i32 %x
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %word = load i32, ptr addrspace(1) %in
  %is_odd = trunc i32 %word to i1
  %function = select i1 %is_odd, ptr @twice, ptr @same
  %result = call spir_func i32 %function(i32 7)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
