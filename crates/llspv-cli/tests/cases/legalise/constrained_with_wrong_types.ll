; ERROR: `fadd` cannot take
target triple = "spir64"

declare i32 @llvm.experimental.constrained.fadd.i32(i32, ptr addrspace(1))

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call i32 @llvm.experimental.constrained.fadd.i32(i32 1, ptr addrspace(1) %in)
  ret void
}
