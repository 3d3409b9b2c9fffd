; A driver would put the integer at offset 8, and the module has it at 4.
; ERROR: an aggregate holds a pointer to address space 3
target datalayout = "e-p3:32:32-i64:64"
target triple = "spir64"

@pair = addrspace(1) global { ptr addrspace(3), i32 } zeroinitializer
