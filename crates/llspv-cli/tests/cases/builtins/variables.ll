; Built-in variables, loaded whole, by lane, through casts and offsets, and by a function that gets their address.
; CHECK: OpDecorate * BuiltIn GlobalSize
; CHECK-NOT: OpVariable * CrossWorkgroup
; EXPECT: 1 1 1 1 1 0 1 1
target triple = "spir64"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInWorkDim = external addrspace(1) constant i32

define internal spir_func i64 @second(ptr addrspace(4) %sizes) {
  %at = getelementptr i64, ptr addrspace(4) %sizes, i64 1
  %size = load i64, ptr addrspace(4) %at
  ret i64 %size
}

define internal spir_func void @put(ptr addrspace(1) %out, i64 %index, i64 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %index
  %word = trunc i64 %value to i32
  store i32 %word, ptr addrspace(1) %at
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %padded = load <4 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4))
  %x = extractelement <4 x i64> %padded, i32 0
  call spir_func void @put(ptr addrspace(1) %out, i64 0, i64 %x)
  %z = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 16)
  call spir_func void @put(ptr addrspace(1) %out, i64 1, i64 %z)
  %generic = addrspacecast ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4)
  %lane.at = getelementptr <3 x i64>, ptr addrspace(4) %generic, i64 0, i64 %x
  %lane = load i64, ptr addrspace(4) %lane.at
  call spir_func void @put(ptr addrspace(1) %out, i64 2, i64 %lane)
  %y = call spir_func i64 @second(ptr addrspace(4) %generic)
  call spir_func void @put(ptr addrspace(1) %out, i64 3, i64 %y)
  %halves = load <2 x i32>, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 8)
  %halves.at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <2 x i32> %halves, ptr addrspace(1) %halves.at
  %dimensions = load i32, ptr addrspace(1) @__spirv_BuiltInWorkDim
  %wide = zext i32 %dimensions to i64
  call spir_func void @put(ptr addrspace(1) %out, i64 6, i64 %wide)
  br label %last

last:
  %joined = phi ptr addrspace(4) [ %lane.at, %entry ]
  %again = load i64, ptr addrspace(4) %joined
  call spir_func void @put(ptr addrspace(1) %out, i64 7, i64 %again)
  ret void
}
