; A short `memset` becomes stores as wide as its alignment allows.
; RUN: --run-pass=memory-intrinsics
; CHECK: store %p, i32 16843009, align 4
; CHECK: store %*, i32 16843009, align 4

target triple = "spir64"

define void @f(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 1, i64 8, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
