; A struct that holds an image is cleared, and the image is then null.
; EXPECT: 0 1 7
target triple = "spir64"

%accessor = type { i32, [2 x target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)] }

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %slot = alloca %accessor
  call void @llvm.memset.p0.i64(ptr %slot, i8 -1, i64 24, i1 true)
  store volatile %accessor zeroinitializer, ptr %slot
  %count = load volatile i32, ptr %slot
  store i32 %count, ptr addrspace(1) %out
  %second = getelementptr %accessor, ptr %slot, i32 0, i32 1, i32 1
  %bits = load volatile i64, ptr %second
  %is_null = icmp eq i64 %bits, 0
  %flag = zext i1 %is_null to i32
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %flag, ptr addrspace(1) %out1
  store volatile { i32, target("spirv.Sampler") } { i32 7, target("spirv.Sampler") zeroinitializer }, ptr %slot
  %seven = load volatile i32, ptr %slot
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %seven, ptr addrspace(1) %out2
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
