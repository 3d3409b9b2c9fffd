; Copies and fills that work an element at a time, and histograms whose lanes share buckets.
; EXPECT: 0x9e3779b1 0x3c6ef362 0x3c6ef362 0xdaa66d13 0x5a5a5a5a 0x5a5a 0x123456 0x123456 0x123456 0 10 3 0xdaa66d13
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


  %bytes = mul i32 %three, 4
  call void @llvm.memcpy.element.unordered.atomic.p1.p1.i32(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %in, i32 16, i32 4)
  %up = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void @llvm.memmove.element.unordered.atomic.p1.p1.i32(ptr addrspace(1) align 4 %up, ptr addrspace(1) align 4 %out, i32 %bytes, i32 4)
  call void @llvm.memmove.element.unordered.atomic.p1.p1.i32(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %up, i32 8, i32 2)
  %set = getelementptr i32, ptr addrspace(1) %out, i32 4
  call void @llvm.memset.element.unordered.atomic.p1.i32(ptr addrspace(1) align 4 %set, i8 90, i32 6, i32 2)
  %pattern = getelementptr i32, ptr addrspace(1) %out, i32 6
  call void @llvm.experimental.memset.pattern.p1.i24.i32(ptr addrspace(1) align 4 %pattern, i24 u0x123456, i32 %three, i1 false)
  %counts = getelementptr i32, ptr addrspace(1) %out, i32 10
  %buckets = getelementptr i32, ptr addrspace(1) %counts, <4 x i32> <i32 0, i32 1, i32 0, i32 0>
  call void @llvm.experimental.vector.histogram.add.v4p1.i32(<4 x ptr addrspace(1)> %buckets, i32 5, <4 x i1> %mask)
  call void @llvm.experimental.vector.histogram.umax.v4p1.i32(<4 x ptr addrspace(1)> %buckets, i32 %three, <4 x i1> splat (i1 true))
  %slot = call elementtype({ i8, [4 x i32] }) ptr @llvm.structured.alloca.p0()
  %array = call ptr (ptr, ...) @llvm.structured.gep.p0(ptr elementtype({ i8, [4 x i32] }) %slot, i32 1)
  store <4 x i32> %x, ptr %array, align 4
  %element = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype([4 x i32]) %array, i32 1, i32 2)
  %third = load i32, ptr %element
  %out12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  store i32 %third, ptr addrspace(1) %out12, align 4

  ret void
}
