; ERROR: address space 2, which is read-only
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(2) %table) {
  store i32 1, ptr addrspace(2) %table
  ret void
}
