; Intrinsics that move lanes, with offsets known and not.
; EXPECT: 0x3c6ef362 0xdaa66d13 0x78dde6c4 0x17156075 0x78dde6c4 0x17156075 0xb54cda26 0x538453d7 0x78dde6c4 0x17156075 0xb54cda26 0x538453d7 0x3c6ef362 0xdaa66d13 0x78dde6c4 0x17156075 0x9e3779b1 0x17156075 1 0x3c6ef362 0xb54cda26 2 0xdaa66d13 0x538453d7 3 0x78dde6c4 0xf1bbcd88 4 1 0xdaa66d13 0xf1bbcd88 0x516f78e8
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


  %left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %x, <4 x i32> %y, i32 1)
  %out0 = getelementptr i32, ptr addrspace(1) %out, i32 0
  store <4 x i32> %left, ptr addrspace(1) %out0, align 4

  %right = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %x, <4 x i32> %y, i32 1)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <4 x i32> %right, ptr addrspace(1) %out4, align 4

  %far_left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %x, <4 x i32> %y, i32 %three)
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store <4 x i32> %far_left, ptr addrspace(1) %out8, align 4

  %far_right = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %x, <4 x i32> %y, i32 %three)
  %out12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  store <4 x i32> %far_right, ptr addrspace(1) %out12, align 4

  %woven = call <12 x i32> @llvm.vector.interleave3.v12i32(<4 x i32> %x, <4 x i32> %y, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %out16 = getelementptr i32, ptr addrspace(1) %out, i32 16
  store <12 x i32> %woven, ptr addrspace(1) %out16, align 4

  %parts = call { <3 x i32>, <3 x i32>, <3 x i32>, <3 x i32> } @llvm.vector.deinterleave4.v12i32(<12 x i32> %woven)
  %part = extractvalue { <3 x i32>, <3 x i32>, <3 x i32>, <3 x i32> } %parts, 2
  %out28 = getelementptr i32, ptr addrspace(1) %out, i32 28
  store <3 x i32> %part, ptr addrspace(1) %out28, align 4

  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v12i32(<4 x i32> %y, <12 x i32> %woven)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  %out31 = getelementptr i32, ptr addrspace(1) %out, i32 31
  store i32 %sum, ptr addrspace(1) %out31, align 4

  ret void
}
