; ERROR: SPIR-V cannot express an atomic access to 128 bits
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  atomicrmw add ptr addrspace(1) %out, i128 1 monotonic
  ret void
}
