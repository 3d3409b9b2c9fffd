; Indexing a type that cannot be in memory becomes an offset in bytes.
; RUN: --run-pass=addresses
; CHECK: mul i64 %i, i64 4
; CHECK: %at = getelementptr(i8)
; CHECK-NOT: getelementptr(i24)

target triple = "spir64"

define ptr @f(ptr %p, i64 %i) {
  %at = getelementptr i24, ptr %p, i64 %i
  ret ptr %at
}
