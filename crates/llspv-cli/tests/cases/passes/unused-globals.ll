; An internal variable that nothing uses goes.
; RUN: --run-pass=unused-globals
; CHECK: @exported =
; CHECK: @pointed_to =
; CHECK-NOT: @dead

target triple = "spir64"

@exported = addrspace(1) global ptr addrspace(1) @pointed_to
@pointed_to = internal addrspace(1) global i32 0
@dead = internal addrspace(1) global i32 0
