; A builtin that works lane by lane takes any length; another names the extension.
; RUN:
; ERROR: --spirv-ext=+SPV_EXT_long_vector
target triple = "spir64"

define spir_func float @f(<5 x float> %x) {
  %y = call spir_func <5 x float> @_Z16__spirv_ocl_fabsDv5_f(<5 x float> %x)
  %z = call spir_func float @_Z11__spirv_DotDv5_fS_(<5 x float> %y, <5 x float> %y)
  ret float %z
}

declare spir_func <5 x float> @_Z16__spirv_ocl_fabsDv5_f(<5 x float>)
declare spir_func float @_Z11__spirv_DotDv5_fS_(<5 x float>, <5 x float>)
