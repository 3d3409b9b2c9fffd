; What the host writes is an exported variable, and what another module defines is an import.
; RUN: --run-pass=shared-variables
; CHECK: @host = addrspace(1) global i32 1*retained
; CHECK: @other = addrspace(1) global i32
; CHECK-NOT: available_externally
; CHECK-NOT: @host = internal
; CHECK-NOT: i32 2

target triple = "spir64"

@host = internal addrspace(1) externally_initialized constant i32 1
@other = available_externally addrspace(1) global i32 2
