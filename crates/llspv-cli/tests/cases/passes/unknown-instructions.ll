; A `__spirv_*` function that is no instruction would only fail to link in the driver.
; RUN: --run-pass=unknown-instructions
; ERROR: __spirv_NoSuchInstruction
; ERROR: --spirv-allow-unknown-intrinsics with the prefix `__spirv_`
; RUN: --spirv-allow-unknown-intrinsics=__spirv_
; CHECK: LinkageAttributes "_Z25__spirv_NoSuchInstructioni" Import
target triple = "spir64"

declare spir_func i32 @_Z25__spirv_NoSuchInstructioni(i32)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %value = call spir_func i32 @_Z25__spirv_NoSuchInstructioni(i32 1)
  store i32 %value, ptr addrspace(1) %out
  ret void
}
