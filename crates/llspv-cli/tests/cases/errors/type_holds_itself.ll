; ERROR: a type that holds itself
target triple = "spir64-unknown-unknown"

%endless = type { i32, [1 x %endless] }
@g = external addrspace(1) global %endless
