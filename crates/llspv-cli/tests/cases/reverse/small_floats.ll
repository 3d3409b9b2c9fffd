; Floats of 8 and 4 bits come back as the integers and builtins that they went in as.
; RUN: --spirv-ext=+SPV_EXT_float8,+SPV_INTEL_int4 | -r
; CHECK: call spir_func <2 x half> @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTDv2_c(<2 x i8>
; CHECK: call spir_func <2 x i8> @_Z41__builtin_spirv_ClampConvertFP16ToE5M2EXTDv2_Dh(<2 x half>
; CHECK: call spir_func <2 x i4> @_Z38__builtin_spirv_ConvertFP16ToInt4INTELDv2_Dh(<2 x half>
; CHECK: bitcast <2 x i4> * to i8
target triple = "spir64"

define spir_func i8 @convert(<2 x i8> %bits, ptr %out) {
  %halves = call <2 x half> @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTDv2_c(<2 x i8> %bits)
  %other = call <2 x i8> @_Z41__builtin_spirv_ClampConvertFP16ToE5M2EXTDv2_Dh(<2 x half> %halves)
  store <2 x i8> %other, ptr %out
  %packed = call i8 @_Z38__builtin_spirv_ConvertFP16ToInt4INTELDv2_Dh(<2 x half> %halves)
  ret i8 %packed
}

declare <2 x half> @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTDv2_c(<2 x i8>)
declare <2 x i8> @_Z41__builtin_spirv_ClampConvertFP16ToE5M2EXTDv2_Dh(<2 x half>)
declare i8 @_Z38__builtin_spirv_ConvertFP16ToInt4INTELDv2_Dh(<2 x half>)
