target triple = "spir64-unknown-unknown"

@g = addrspace(1) global i32 0

define spir_func <2 x i32> @changing(ptr nocapture %p, <2 x i1> %mask, <2 x ptr> %many, float %x) readnone {
  %slot = alloca [3 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  %stack = call ptr @llvm.stacksave.p0()
  %loaded = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> zeroinitializer)
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %loaded, <2 x ptr> align 4 %many, <2 x i1> %mask)
  %reversed = call <2 x i32> @llvm.vector.reverse.v2i32(<2 x i32> %loaded)
  %wider = fpext nnan float %x to double
  call void @llvm.stackrestore.p0(ptr %stack)
  %sum = add <2 x i32> %reversed, <i32 udiv (i32 mul (i32 ptrtoint (ptr addrspace(1) @g to i32), i32 3), i32 5), i32 1>
  ret <2 x i32> %sum
}

define spir_func i32 @one_entry_for_two_edges(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %value = phi i32 [ 1, %entry ]
  ret i32 %value
}

define spir_func i8 @another_signature() {
  %result = call spir_func i8 @one_entry_for_two_edges(i64 1)
  ret i8 %result
}

declare spir_func void @plain(ptr)
declare spir_func void @variadic(ptr, ...)

define spir_func void @types_that_typed_pointers_must_match(ptr %function, ptr %held) {
  %slot = alloca i64
  %token = call ptr @llvm.invariant.start.p0(i64 8, ptr %slot)
  call void @llvm.invariant.end.p0(ptr %token, i64 8, ptr %slot)
  call void @llvm.invariant.end.p0(ptr %held, i64 8, ptr %slot)
  call spir_func void %function(ptr byval([2 x i32]) %slot)
  call spir_func void @plain(ptr byval([2 x i32]) %slot)
  call spir_func void (ptr, ...) @variadic(ptr %slot, ptr byval([4 x i16]) %slot)
  ret void
}
