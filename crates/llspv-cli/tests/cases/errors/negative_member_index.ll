; Indices are signed, so `i1 1` is -1, and names no member.
; ERROR: `getelementptr` cannot take operands
target triple = "spir64"

define spir_func ptr @second(ptr %pair) {
  %member = getelementptr { i64, i32 }, ptr %pair, i32 0, i1 1
  ret ptr %member
}
