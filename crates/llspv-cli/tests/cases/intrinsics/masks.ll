; Intrinsics that make, search or obey a mask.
; EXPECT: 1 4 0x538453d7 9 0x3c6ef362 0x78dde6c4 0x538453d7 0xf1bbcd88 4 31 3 0 0xdf8132f 0 0x555f06b 0 0xfffffffa 0x3c6ef362 0 0x78dde6c4 7 255 3 3 4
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


  %odd = xor <4 x i1> %mask, splat (i1 true)
  %found = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %odd, i1 false)
  %out0 = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %found, ptr addrspace(1) %out0, align 4

  %nothing = and <4 x i1> %mask, %odd
  %not_found = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %nothing, i1 false)
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %not_found, ptr addrspace(1) %out1, align 4

  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %y, <4 x i1> %mask, i32 9)
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %last, ptr addrspace(1) %out2, align 4

  %default = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %y, <4 x i1> %nothing, i32 9)
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %default, ptr addrspace(1) %out3, align 4

  %packed = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %x, <4 x i1> %odd, <4 x i32> %y)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <4 x i32> %packed, ptr addrspace(1) %out4, align 4

  %wanted = shufflevector <4 x i32> %x, <4 x i32> %y, <3 x i32> <i32 1, i32 4, i32 2>
  %matched = call <4 x i1> @llvm.experimental.vector.match.v4i32.v3i32(<4 x i32> %x, <3 x i32> %wanted, <4 x i1> %mask)
  %matched.bits = bitcast <4 x i1> %matched to i4
  %matched.word = zext i4 %matched.bits to i32
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %matched.word, ptr addrspace(1) %out8, align 4

  %active = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %three, i32 8)
  %active.bits = bitcast <8 x i1> %active to i8
  %active.word = zext i8 %active.bits to i32
  %out9 = getelementptr i32, ptr addrspace(1) %out, i32 9
  store i32 %active.word, ptr addrspace(1) %out9, align 4

  %near_the_top = sub i32 0, %three
  %unwrapped = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %near_the_top, i32 -1)
  %unwrapped.bits = bitcast <8 x i1> %unwrapped to i8
  %unwrapped.word = zext i8 %unwrapped.bits to i32
  %out10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  store i32 %unwrapped.word, ptr addrspace(1) %out10, align 4

  %past = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %three, i32 1)
  %past.bits = bitcast <8 x i1> %past to i8
  %past.word = zext i8 %past.bits to i32
  %out11 = getelementptr i32, ptr addrspace(1) %out, i32 11
  store i32 %past.word, ptr addrspace(1) %out11, align 4

  %divisors = select <4 x i1> %mask, <4 x i32> splat (i32 -7), <4 x i32> zeroinitializer
  %quotients = call <4 x i32> @llvm.masked.sdiv.v4i32(<4 x i32> %x, <4 x i32> %divisors, <4 x i1> %mask)
  %remainders = call <4 x i32> @llvm.masked.srem.v4i32(<4 x i32> %x, <4 x i32> %divisors, <4 x i1> %mask)
  %unsigned = call <4 x i32> @llvm.masked.udiv.v4i32(<4 x i32> %x, <4 x i32> %y, <4 x i1> %odd)
  %left = call <4 x i32> @llvm.masked.urem.v4i32(<4 x i32> %x, <4 x i32> %y, <4 x i1> %odd)
  %divided = select <4 x i1> %mask, <4 x i32> %quotients, <4 x i32> %unsigned
  %out12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  store <4 x i32> %divided, ptr addrspace(1) %out12, align 4

  %left_over = select <4 x i1> %mask, <4 x i32> %remainders, <4 x i32> %left
  %out16 = getelementptr i32, ptr addrspace(1) %out, i32 16
  store <4 x i32> %left_over, ptr addrspace(1) %out16, align 4

  %low = zext i32 %three to i64
  %war = call <8 x i1> @llvm.loop.dependence.war.mask.v8i1.i64(i64 %low, i64 15, i64 4)
  %war.bits = bitcast <8 x i1> %war to i8
  %war.word = zext i8 %war.bits to i32
  %out20 = getelementptr i32, ptr addrspace(1) %out, i32 20
  store i32 %war.word, ptr addrspace(1) %out20, align 4

  %no_war = call <8 x i1> @llvm.loop.dependence.war.mask.v8i1.i64(i64 15, i64 %low, i64 4)
  %no_war.bits = bitcast <8 x i1> %no_war to i8
  %no_war.word = zext i8 %no_war.bits to i32
  %out21 = getelementptr i32, ptr addrspace(1) %out, i32 21
  store i32 %no_war.word, ptr addrspace(1) %out21, align 4

  %raw = call <8 x i1> @llvm.loop.dependence.raw.mask.v8i1.i64(i64 11, i64 %low, i64 4)
  %raw.bits = bitcast <8 x i1> %raw to i8
  %raw.word = zext i8 %raw.bits to i32
  %out22 = getelementptr i32, ptr addrspace(1) %out, i32 22
  store i32 %raw.word, ptr addrspace(1) %out22, align 4

  %short = call i32 @llvm.experimental.get.vector.length.i64(i64 %low, i32 4, i1 false)
  %out23 = getelementptr i32, ptr addrspace(1) %out, i32 23
  store i32 %short, ptr addrspace(1) %out23, align 4

  %full = call i32 @llvm.experimental.get.vector.length.i32(i32 %first, i32 4, i1 false)
  %out24 = getelementptr i32, ptr addrspace(1) %out, i32 24
  store i32 %full, ptr addrspace(1) %out24, align 4

  ret void
}
