; A bitcast of booleans becomes shifts of the lanes.
; RUN: --run-pass=bitcasts
; CHECK: extractelement i1 %mask, i32 7
; CHECK: shl i8 %*, i8 7
; CHECK: or i8
; CHECK-NOT: bitcast

target triple = "spir64"

define i8 @f(<8 x i1> %mask) {
  %bits = bitcast <8 x i1> %mask to i8
  ret i8 %bits
}
