; The parameters after the 254th go in a struct.
; RUN: --run-pass=many-parameters
; CHECK: i32 %a253, { i32, i64 } %rest)
; CHECK: extractvalue i64 %rest, i32 1

target triple = "spir64"

define i64 @f(
    ; REPEAT: 255 i32 %a{n},
    i64 %last) {
  ret i64 %last
}
