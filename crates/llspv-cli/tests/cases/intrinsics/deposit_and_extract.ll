; `pdep` and `pext`, on a vector and on an odd width.
; EXPECT: 0x16052041 0xb40c5004 0x12841043 0x71198100 0x3bed 0x77ed 0xee4b 0x1d6ea 0x16052041 2 0x7bed 0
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


  %deposited = call <4 x i32> @llvm.pdep.v4i32(<4 x i32> %x, <4 x i32> %y)
  %out0 = getelementptr i32, ptr addrspace(1) %out, i32 0
  store <4 x i32> %deposited, ptr addrspace(1) %out0, align 4

  %extracted = call <4 x i32> @llvm.pext.v4i32(<4 x i32> %x, <4 x i32> %y)
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <4 x i32> %extracted, ptr addrspace(1) %out4, align 4

  %value = load i37, ptr addrspace(1) %in, align 4
  %places = load i37, ptr addrspace(1) %second, align 4
  %spread = call i37 @llvm.pdep.i37(i37 %value, i37 %places)
  %spread.long = zext i37 %spread to i64
  %out8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i64 %spread.long, ptr addrspace(1) %out8, align 4

  %packed = call i37 @llvm.pext.i37(i37 %value, i37 %places)
  %packed.long = zext i37 %packed to i64
  %out10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  store i64 %packed.long, ptr addrspace(1) %out10, align 4

  ret void
}
