; Rusticl copies `own` member by member, and takes the `i16` from the even address below its own.
; RUN: --device=rusticl
; EXPECT: 0x3779 0x3779
; ON: rusticl (the profile is its own)
target triple = "spir64"

%packed = type <{ i8, i16, i8 }>

@shared = internal addrspace(3) global %packed undef, align 4

define internal spir_func i32 @middle(ptr byval(%packed) align 4 %copy, i32 %one) noinline {
  %place = getelementptr i8, ptr %copy, i32 %one
  %member = load volatile i16, ptr %place, align 1
  %result = zext i16 %member to i32
  ret i32 %result
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %own = alloca %packed, align 4
  %word = load i32, ptr addrspace(1) %in
  %one = and i32 %word, 1
  %zero = xor i32 %one, 1
  %start = getelementptr i32, ptr %own, i32 %zero
  store i32 %word, ptr %start
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) align 4 @shared, ptr align 4 %own, i64 4, i1 false)
  %place = getelementptr i8, ptr addrspace(3) @shared, i32 %one
  %member = load i16, ptr addrspace(3) %place, align 1
  %copied = zext i16 %member to i32
  store i32 %copied, ptr addrspace(1) %out
  %passed = call spir_func i32 @middle(ptr byval(%packed) align 4 %own, i32 %one)
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %passed, ptr addrspace(1) %next
  ret void
}
