; ERROR: is over the limit of
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %all = load [1000000000 x i24], ptr addrspace(1) %in
  store [1000000000 x i24] %all, ptr addrspace(1) %out
  ret void
}
