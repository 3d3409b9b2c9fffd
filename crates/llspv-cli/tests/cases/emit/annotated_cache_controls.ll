; DPC++ writes cache controls as annotations.
; RUN: --spirv-ext=+SPV_INTEL_cache_controls
; CHECK: OpDecorate %element CacheControlLoadINTEL 0 CachedINTEL
; CHECK: OpDecorate %element CacheControlStoreINTEL 1 UncachedINTEL
; CHECK-NOT: UserSemantic
; RUN:
; CHECK: OpDecorate %element UserSemantic
target triple = "spir64-unknown-unknown"

@text = private addrspace(1) constant [25 x i8] c"{6442:\220,1\22}{6443:\221,0\22}\00", section "llvm.metadata"

declare ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))

define spir_func i32 @second(ptr addrspace(1) %words) {
  %element = getelementptr i32, ptr addrspace(1) %words, i64 1
  %cached = call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %element, ptr addrspace(1) @text, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  %word = load i32, ptr addrspace(1) %cached
  ret i32 %word
}
