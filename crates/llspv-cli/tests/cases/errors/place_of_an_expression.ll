; ERROR: `trunc` cannot take operands of type (`i8`) and give `i32`
; ERROR: place_of_an_expression.ll:5:30
target triple = "spir64-unknown-unknown"

@g = addrspace(1) global i32 trunc (i8 ptrtoint (ptr addrspace(1) @g to i8) to i32)
