; ERROR: a chain of aliases
target triple = "spir64"

@a = alias i32, ptr addrspace(1) @b
@b = alias i32, ptr addrspace(1) @a
