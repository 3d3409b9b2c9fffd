; ERROR: address space 2, which is read-only
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(2) %table) {
  %old = atomicrmw add ptr addrspace(2) %table, i32 1 monotonic
  ret void
}
