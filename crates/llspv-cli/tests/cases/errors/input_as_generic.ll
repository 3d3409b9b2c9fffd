; ERROR: from address space 7 to address space 4
target triple = "spir64"

define ptr addrspace(4) @widen(ptr addrspace(7) %input) {
  %generic = addrspacecast ptr addrspace(7) %input to ptr addrspace(4)
  ret ptr addrspace(4) %generic
}
