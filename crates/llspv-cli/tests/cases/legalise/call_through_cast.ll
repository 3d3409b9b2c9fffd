; Calls whose signatures are not their callee's: other widths, a float for an integer, one argument too many.
; RUN:
; EXPECT: 0x35 0x3f800001
; RUN: --spirv-ext=+SPV_INTEL_function_pointers
; CHECK: OpFunctionPointerCallINTEL
target triple = "spir64"

define spir_func i8 @narrow(i8 %x) {
  %y = add i8 %x, 1
  ret i8 %y
}

define spir_func i32 @next(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %a = call spir_func i32 @narrow(i32 4660, i32 9)
  %low = and i32 %a, 255
  store i32 %low, ptr addrspace(1) %out
  %b = call spir_func i32 @next(float 1.0)
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b, ptr addrspace(1) %out1
  ret void
}
