; ERROR: the call does not match its callee: one has `{ i32, i32 }` where the other has `float`
target triple = "spir64"

declare spir_func void @f(float)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call spir_func void @f({ i32, i32 } zeroinitializer)
  ret void
}
