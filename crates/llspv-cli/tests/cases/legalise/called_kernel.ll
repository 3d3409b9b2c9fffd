; A kernel that is called, by one that is called itself, stays an entry point.
; CHECK: OpEntryPoint Kernel * "inner"
; CHECK: OpEntryPoint Kernel * "middle"
; EXPECT: 7 9
target triple = "spir64"

define spir_kernel void @inner(ptr addrspace(1) %to, ptr byval({ i32, i32 }) %pair, i24 %add) {
  %x = load i32, ptr %pair
  %wide = zext i24 %add to i32
  %sum = add i32 %x, %wide
  store i32 %sum, ptr addrspace(1) %to
  store i32 0, ptr %pair
  ret void
}

define spir_kernel void @middle(ptr addrspace(1) %to) {
  %pair = alloca { i32, i32 }
  store { i32, i32 } { i32 5, i32 6 }, ptr %pair
  call spir_kernel void @inner(ptr addrspace(1) %to, ptr byval({ i32, i32 }) %pair, i24 2)
  %next = getelementptr i32, ptr addrspace(1) %to, i32 1
  call spir_kernel void @inner(ptr addrspace(1) %next, ptr byval({ i32, i32 }) %pair, i24 4)
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call spir_kernel void @middle(ptr addrspace(1) %out)
  ret void
}
