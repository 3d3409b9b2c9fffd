; Where LLVM defines a result, or only gives poison, and SPIR-V's own instruction would not.
; CHECK: fmod
; CHECK: OpBitwiseAnd %uint %x %uint_3
; CHECK: OpVectorExtractDynamic
; CHECK: OpBitwiseAnd %uint %x %uint_31
; CHECK: OpShiftLeftLogical
; CHECK-NOT: NoSignedWrap
; CHECK-NOT: OpUndef
; EXPECT: 1 6 0x20000
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %zero = load float, ptr addrspace(1) %out
  %rest = frem float 1.0, %zero
  %is_nan = fcmp uno float %rest, %rest
  %nan = zext i1 %is_nan to i32
  store i32 %nan, ptr addrspace(1) %out
  %lane = extractelement <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 %x
  %fixed_lane = freeze i32 %lane
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %fixed_lane, ptr addrspace(1) %out1
  %far = shl nsw i32 1, %x
  %more = add i32 %far, undef
  %fixed = freeze i32 %more
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %fixed, ptr addrspace(1) %out2
  ret void
}
