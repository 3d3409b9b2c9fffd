; Atomics on vectors: `elementwise` ones of any length, and whole ones of up to 64 bits.
; EXPECT: 0xb54cda26 0xf1bbcd88 0x2e2ac0ea 0x6a99b44c 0x9e3879b0 0x4030201 0x3f800000 0x40000000 0x9e3779b1 0x3c6ef362 0xdaa66d13 0x78dde6c4 0xb54cda26 0xf1bbcd88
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


  store <4 x i32> %x, ptr addrspace(1) %out, align 4
  %old = atomicrmw elementwise add ptr addrspace(1) %out, <4 x i32> %y syncscope("device") monotonic, align 16
  %halves = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %first, ptr addrspace(1) %halves
  %whole = atomicrmw add ptr addrspace(1) %halves, <2 x i16> <i16 -1, i16 1> syncscope("device") monotonic, align 4
  %bytes = getelementptr i32, ptr addrspace(1) %out, i32 5
  %by_byte = atomicrmw elementwise umax ptr addrspace(1) %bytes, <4 x i8> <i8 1, i8 2, i8 3, i8 4> syncscope("device") monotonic, align 4
  %floats = getelementptr i32, ptr addrspace(1) %out, i32 6
  %summed = atomicrmw elementwise fadd ptr addrspace(1) %floats, <2 x float> <float 1.0, float 2.0> syncscope("device") monotonic, align 8
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store <4 x i32> %old, ptr addrspace(1) %out8, align 4

  %read = load atomic <2 x i32>, ptr addrspace(1) %out syncscope("device") monotonic, align 8
  %out12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  store <2 x i32> %read, ptr addrspace(1) %out12, align 4

  ret void
}
