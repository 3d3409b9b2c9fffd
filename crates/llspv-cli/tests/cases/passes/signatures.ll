; A parameter of an illegal type is passed as a legal one, and converted back on entry.
; RUN: --run-pass=signatures
; CHECK: define void @f(i32 %odd, [2 x i64] %wide)
; CHECK: trunc i24 %odd

target triple = "spir64"

define void @f(i24 %odd, i128 %wide) { ret void }
