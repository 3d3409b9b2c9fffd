; With its extension, the text of a cache control becomes the decoration, unless its policy is unknown.
; RUN: --run-pass=cache-annotations --spirv-ext=+SPV_INTEL_cache_controls
; CHECK: %cached = *decorate(CacheControlLoadINTEL 0 1)
; CHECK: %unknown = *decorate(UserSemantic
; RUN: --run-pass=cache-annotations
; CHECK: %cached = *decorate(UserSemantic
; CHECK-NOT: CacheControl
target triple = "spir64"

@good = private constant [13 x i8] c"{6442:\220,1\22}\00", section "llvm.metadata"
@bad = private constant [13 x i8] c"{6442:\220,9\22}\00", section "llvm.metadata"

declare ptr @llvm.ptr.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)

define spir_func void @annotated(ptr %words) {
  %cached = getelementptr i32, ptr %words, i64 1
  %unknown = getelementptr i32, ptr %words, i64 2
  call ptr @llvm.ptr.annotation.p0.p0(ptr %cached, ptr @good, ptr null, i32 0, ptr null)
  call ptr @llvm.ptr.annotation.p0.p0(ptr %unknown, ptr @bad, ptr null, i32 0, ptr null)
  ret void
}
