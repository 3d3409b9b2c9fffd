; A matrix of 2 rows and 3 columns, times its transpose. Strides leave gaps in memory.
; EXPECT: 0xf980b102 0xf852458e 0xdaa66d13 0xf852458e 0xf6d83f3d 0x9e3779b1 0x78dde6c4 0x538453d7 0x3c6ef362 0x17156075 0xf1bbcd88 0x41b80000 0x42080000
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %copy = alloca [8 x i32]
  call void @llvm.memcpy.p0.p1.i64(ptr %copy, ptr addrspace(1) %in, i64 32, i1 false)
  %a = call <6 x i32> @llvm.matrix.column.major.load.v6i32.i64(ptr %copy, i64 3, i1 false, i32 2, i32 3)
  %turned = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %a, i32 2, i32 3)
  %product = call <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32> %a, <6 x i32> %turned, i32 2, i32 3, i32 2)
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> %product, ptr %copy, i64 3, i1 false, i32 2, i32 2)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr %copy, i64 20, i1 false)
  %out5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  store <6 x i32> %turned, ptr addrspace(1) %out5, align 4

  %floats = call <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, <2 x float> <float 5.0, float 6.0>, i32 2, i32 2, i32 1)
  %out11 = getelementptr i32, ptr addrspace(1) %out, i32 11
  store <2 x float> %floats, ptr addrspace(1) %out11, align 4

  ret void
}
