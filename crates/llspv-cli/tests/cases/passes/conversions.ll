; A directed narrowing is done on integers, and what is to saturate is first kept from being negative.
; RUN: --run-pass=conversions --device=rusticl
; CHECK: bitcast*i64
; CHECK: fcmp ogt
; CHECK: ConvertFToU
; CHECK-NOT: FPRoundingMode
target triple = "spir64"

declare spir_func float @_Z17convert_float_rtzd(double)
declare spir_func i8 @_Z17convert_uchar_satf(float)

define spir_func i8 @f(double %x) {
  %narrow = call spir_func float @_Z17convert_float_rtzd(double %x)
  %byte = call spir_func i8 @_Z17convert_uchar_satf(float %narrow)
  ret i8 %byte
}
