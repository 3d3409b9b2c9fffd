; A library must keep each name that it exports, and a variable can have only one.
; ERROR: SPIR-V cannot export the alias `@second`
target triple = "spir64"

@counter = internal addrspace(1) global i32 0
@first = alias i32, ptr addrspace(1) @counter
@second = alias i32, ptr addrspace(1) @counter
