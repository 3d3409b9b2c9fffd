; Without its extension a `bfloat` is an `i16`, the top half of a `float`.
; RUN: --run-pass=bfloat-values
; CHECK: zext i32 %bits
; CHECK: shl i32 %*, i32 16
; CHECK: bitcast float
; CHECK-NOT: bfloat

target triple = "spir64"

define float @f(i16 %bits) {
  %narrow = bitcast i16 %bits to bfloat
  %x = fpext bfloat %narrow to float
  ret float %x
}
