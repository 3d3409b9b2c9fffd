; ERROR: cannot cast a pointer from address space 2 to address space 4
target triple = "spir64"

define spir_func ptr addrspace(4) @widen(ptr addrspace(2) %p) {
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  ret ptr addrspace(4) %q
}
