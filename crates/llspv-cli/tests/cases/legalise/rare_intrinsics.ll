; Intrinsics that the random programs leave out, because the host lacks them or leaves their results open.
; EXPECT: 0xffffffff 0 1 0x01000302 0x04030201 0x06020501 0x0402 0x0f 0xfffffffa 0x3c00 0xff800000 0x7a0979b1 0x0301
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %size = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %in, i1 false, i1 true, i1 false)
  store i32 %size, ptr addrspace(1) %out
  %x = load i32, ptr addrspace(1) %in
  call void (...) @llvm.fake.use(i32 %x)
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %known.w = zext i1 %known to i32
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %known.w, ptr addrspace(1) %out1
  %mode = call i32 @llvm.get.rounding()
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %mode, ptr addrspace(1) %out2
  %steps = call <4 x i8> @llvm.stepvector.v4i8()
  %turned = call <4 x i8> @llvm.vector.splice.v4i8(<4 x i8> %steps, <4 x i8> %steps, i32 -2)
  %turned.w = bitcast <4 x i8> %turned to i32
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %turned.w, ptr addrspace(1) %out3
  %from_one = add <4 x i8> %steps, splat (i8 1)
  %from_one.w = bitcast <4 x i8> %from_one to i32
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %from_one.w, ptr addrspace(1) %out4
  %mixed = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 5, i8 6>)
  %mixed.w = bitcast <4 x i8> %mixed to i32
  %out5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %mixed.w, ptr addrspace(1) %out5
  %halves = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %from_one)
  %odd = extractvalue { <2 x i8>, <2 x i8> } %halves, 1
  %odd.h = bitcast <2 x i8> %odd to i16
  %odd.w = zext i16 %odd.h to i32
  %out6 = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i32 %odd.w, ptr addrspace(1) %out6
  %product = call i32 @llvm.clmul.i32(i32 5, i32 3)
  %out7 = getelementptr i32, ptr addrspace(1) %out, i32 7
  store i32 %product, ptr addrspace(1) %out7
  %quotient = call i32 @llvm.sdiv.fix.i32(i32 -4, i32 3, i32 2)
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %quotient, ptr addrspace(1) %out8
  %half = call i16 @llvm.convert.to.fp16.f32(float 1.0)
  %half.w = zext i16 %half to i32
  %out9 = getelementptr i32, ptr addrspace(1) %out, i32 9
  store i32 %half.w, ptr addrspace(1) %out9
  %power = call float @llvm.powi.f32.i16(float -0.0, i16 -3)
  %out10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  store float %power, ptr addrspace(1) %out10
  %spread = call <4 x i8> @llvm.masked.expandload.v4i8(ptr addrspace(1) %in, <4 x i1> <i1 1, i1 1, i1 0, i1 0>, <4 x i8> <i8 0, i8 0, i8 9, i8 122>)
  %spread.w = bitcast <4 x i8> %spread to i32
  %out11 = getelementptr i32, ptr addrspace(1) %out, i32 11
  store i32 %spread.w, ptr addrspace(1) %out11
  %packed = getelementptr i32, ptr addrspace(1) %out, i32 12
  %is_odd = trunc <4 x i8> %from_one to <4 x i1>
  call void @llvm.masked.compressstore.v4i8(<4 x i8> %from_one, ptr addrspace(1) %packed, <4 x i1> %is_odd)
  ret void
}

declare i32 @llvm.objectsize.i32.p1(ptr addrspace(1), i1, i1, i1)
declare void @llvm.fake.use(...)
declare i1 @llvm.is.constant.i32(i32)
declare i32 @llvm.get.rounding()
declare <4 x i8> @llvm.stepvector.v4i8()
declare <4 x i8> @llvm.vector.splice.v4i8(<4 x i8>, <4 x i8>, i32)
declare <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8>, <2 x i8>)
declare { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8>)
declare i32 @llvm.clmul.i32(i32, i32)
declare i32 @llvm.sdiv.fix.i32(i32, i32, i32)
declare i16 @llvm.convert.to.fp16.f32(float)
declare float @llvm.powi.f32.i16(float, i16)
declare <4 x i8> @llvm.masked.expandload.v4i8(ptr addrspace(1), <4 x i1>, <4 x i8>)
declare void @llvm.masked.compressstore.v4i8(<4 x i8>, ptr addrspace(1), <4 x i1>)
