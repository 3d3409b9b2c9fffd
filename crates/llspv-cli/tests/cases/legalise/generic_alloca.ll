; EXPECT: 8
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(4)
  call void @llvm.lifetime.start.p4(i64 4, ptr addrspace(4) %slot)
  store volatile i32 8, ptr addrspace(4) %slot
  %x = load i32, ptr addrspace(4) %slot
  store i32 %x, ptr addrspace(1) %out
  ret void
}

declare void @llvm.lifetime.start.p4(i64, ptr addrspace(4))
