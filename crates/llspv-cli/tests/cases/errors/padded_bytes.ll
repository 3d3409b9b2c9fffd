; ERROR: `i8:64` is not valid in a data layout
target datalayout = "e-i8:64"
target triple = "spir64"

@bytes = addrspace(1) global [2 x i8] c"ab"
