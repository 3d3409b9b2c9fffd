; A declaration with a builtin's name but not its types is an ordinary import. For `__spirv_*`, the user must ask for that.
; RUN: --spirv-allow-unknown-intrinsics=__spirv_
; CHECK: LinkageAttributes "_Z3sinf" Import
; CHECK: LinkageAttributes "_Z13get_global_idj" Import
; CHECK: LinkageAttributes "_Z10atomic_addPU3AS1Vii" Import
; CHECK: LinkageAttributes "_Z15get_image_width14ocl_image2d_ro" Import
; CHECK: LinkageAttributes "_Z17__spirv_ocl_s_absf" Import
; CHECK: LinkageAttributes "_Z12__spirv_IAddff" Import
; CHECK: LinkageAttributes "cos" Import
; CHECK-NOT: OpExtInst %
target triple = "spir64"

declare spir_func i32 @_Z3sinf(i32)
declare spir_func i64 @_Z13get_global_idj()
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(i32, i32)
declare spir_func float @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
declare spir_func float @_Z17__spirv_ocl_s_absf(float)
declare spir_func float @_Z12__spirv_IAddff(float, float)
declare spir_func float @cos(float)

define spir_kernel void @test(ptr addrspace(1) %image) {
  call spir_func i32 @_Z3sinf(i32 1)
  call spir_func i64 @_Z13get_global_idj()
  call spir_func i32 @_Z10atomic_addPU3AS1Vii(i32 1, i32 2)
  call spir_func float @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  call spir_func float @_Z17__spirv_ocl_s_absf(float 1.0)
  call spir_func float @_Z12__spirv_IAddff(float 1.0, float 2.0)
  call spir_func float @cos(float 1.0)
  ret void
}
