; `vp.*`: lanes past the length, or off in the mask, are not divided, reduced, read or written.
; EXPECT: 0xb54cda26 0xf1bbcd88 0x2e2ac0ea 0 0x169a35f4 0xb54cda26 0x184b6173 0xf1bbcd88 0x1715607a 0x9e3779b1 10 3 0xdaa66d13 0x17156075 0x17156075 0xb54cda26 0x17156075 0 0 0 0x538453d7 0 0 0x17156075 1 1 0xfffffffe 3 0
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <4 x i32>, ptr addrspace(1) %in, align 4
  %second = getelementptr i32, ptr addrspace(1) %in, i32 4
  %y = load <4 x i32>, ptr addrspace(1) %second, align 4
  %first = load i32, ptr addrspace(1) %in
  %one = and i32 %first, 1
  %three = add i32 %one, 2
  ; Lanes 0 and 2.
  %mask = icmp slt <4 x i32> %x, zeroinitializer


  %sum = call <4 x i32> @llvm.vp.add.v4i32(<4 x i32> %x, <4 x i32> %y, <4 x i1> splat (i1 true), i32 %three)
  call void @llvm.vp.store.v4i32.p1(<4 x i32> %sum, ptr addrspace(1) align 4 %out, <4 x i1> splat (i1 true), i32 %three)
  %quotient = call <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32> %x, <4 x i32> <i32 7, i32 0, i32 9, i32 0>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %three)
  %merged = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i32> %quotient, <4 x i32> %y, i32 %three)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <4 x i32> %merged, ptr addrspace(1) %out4, align 4

  %total = call i32 @llvm.vp.reduce.add.v4i32(i32 5, <4 x i32> %x, <4 x i1> <i1 0, i1 1, i1 1, i1 1>, i32 %three)
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %total, ptr addrspace(1) %out8, align 4

  %least = call i32 @llvm.vp.reduce.umin.v4i32(i32 -1, <4 x i32> %x, <4 x i1> %mask, i32 4)
  %out9 = getelementptr i32, ptr addrspace(1) %out, i32 9
  store i32 %least, ptr addrspace(1) %out9, align 4

  %below = call <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32> %x, <4 x i32> %y, metadata !"ult", <4 x i1> splat (i1 true), i32 4)
  %below.bits = bitcast <4 x i1> %below to i4
  %below.word = zext i4 %below.bits to i32
  %out10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  store i32 %below.word, ptr addrspace(1) %out10, align 4

  %zeros = call i32 @llvm.vp.cttz.elts.i32.v4i32(<4 x i32> <i32 0, i32 1, i32 0, i32 1>, i1 false, <4 x i1> %mask, i32 %three)
  %out11 = getelementptr i32, ptr addrspace(1) %out, i32 11
  store i32 %zeros, ptr addrspace(1) %out11, align 4

  %spaced = call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p1.i32(ptr addrspace(1) %second, i32 -8, <4 x i1> splat (i1 true), i32 %three)
  %reversed = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %spaced, <4 x i1> splat (i1 true), i32 %three)
  %spliced = call <4 x i32> @llvm.experimental.vp.splice.v4i32(<4 x i32> %reversed, <4 x i32> %y, i32 -2, <4 x i1> splat (i1 true), i32 %three, i32 4)
  %out12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  store <4 x i32> %spliced, ptr addrspace(1) %out12, align 4

  %tail = getelementptr i32, ptr addrspace(1) %out, i32 16
  call void @llvm.experimental.vp.strided.store.v4i32.p1.i64(<4 x i32> %y, ptr addrspace(1) %tail, i64 8, <4 x i1> %mask, i32 4)
  %pair = call { <4 x i32>, i32 } @llvm.vp.load.ff.v4i32.p1(ptr addrspace(1) align 4 %second, <4 x i1> splat (i1 true), i32 %three)
  %read = extractvalue { <4 x i32>, i32 } %pair, 0
  %lane = extractelement <4 x i32> %read, i32 0
  %out23 = getelementptr i32, ptr addrspace(1) %out, i32 23
  store i32 %lane, ptr addrspace(1) %out23, align 4

  %count = extractvalue { <4 x i32>, i32 } %pair, 1
  %out24 = getelementptr i32, ptr addrspace(1) %out, i32 24
  store i32 %count, ptr addrspace(1) %out24, align 4

  %floats = call <4 x float> @llvm.vp.roundtozero.v4f32(<4 x float> <float 1.5, float -2.5, float 3.5, float 0.5>, <4 x i1> splat (i1 true), i32 4)
  %whole = call <4 x i32> @llvm.vp.fptosi.v4i32.v4f32(<4 x float> %floats, <4 x i1> splat (i1 true), i32 4)
  %out25 = getelementptr i32, ptr addrspace(1) %out, i32 25
  store <4 x i32> %whole, ptr addrspace(1) %out25, align 4

  ret void
}
