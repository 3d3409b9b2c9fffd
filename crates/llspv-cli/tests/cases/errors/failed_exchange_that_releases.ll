; The second ordering is that of a failure, which only reads.
; ERROR: `cmpxchg` cannot be ordered `acq_rel` here
target triple = "spir64"

define spir_func void @claim(ptr addrspace(1) %flag) {
  %old = cmpxchg ptr addrspace(1) %flag, i32 0, i32 1 seq_cst acq_rel
  ret void
}
