; ERROR: `load` cannot be ordered `release` here
target triple = "spir64"

define spir_func i32 @read(ptr addrspace(1) %flag) {
  %seen = load atomic i32, ptr addrspace(1) %flag release, align 4
  ret i32 %seen
}
