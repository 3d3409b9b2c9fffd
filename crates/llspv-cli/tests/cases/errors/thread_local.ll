; One variable for all work-items would mean something else.
; ERROR: `thread_local`
target triple = "spir64"

@own = thread_local addrspace(1) global i32 0
