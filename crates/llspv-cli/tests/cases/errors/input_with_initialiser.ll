; ERROR: `@input` has an initialiser
target triple = "spir64"

@input = addrspace(7) global i32 4
