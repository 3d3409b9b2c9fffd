; What is only read moves to constant memory, and what is unused goes. What may be written stays, however indirectly.
; RUN: --run-pass=program-scope-variables --device=opencl3.0
; CHECK: @read = *addrspace(2)
; CHECK: @written = *addrspace(1)
; CHECK: @written_in_callee = *addrspace(1)
; CHECK: @written_through_table = *addrspace(1)
; CHECK: @written_as_integer = *addrspace(1)
; CHECK: @given_away = *addrspace(1)
; CHECK: @set_by_host = *addrspace(1)
; CHECK-NOT: @unused

target triple = "spir64"

@read = addrspace(1) global i32 1
@written = addrspace(1) global i32 2
@written_in_callee = addrspace(1) global i32 3
@written_through_table = addrspace(1) global i32 4
@table = addrspace(1) constant ptr addrspace(1) @written_through_table
@written_as_integer = addrspace(1) global i32 5
@given_away = addrspace(1) constant i32 6
@set_by_host = addrspace(1) externally_initialized constant i32 7
@unused = addrspace(1) global i32 8

declare void @import(ptr addrspace(1))

define void @set(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @k(i64 %offset) {
  %x = load i32, ptr addrspace(1) @read
  %y = load i32, ptr addrspace(1) @set_by_host
  store i32 %x, ptr addrspace(1) @written
  call void @set(ptr addrspace(1) @written_in_callee)
  %p = load ptr addrspace(1), ptr addrspace(1) @table
  store i32 %y, ptr addrspace(1) %p
  %bits = add i64 ptrtoint (ptr addrspace(1) @written_as_integer to i64), %offset
  %q = inttoptr i64 %bits to ptr addrspace(1)
  store i32 %y, ptr addrspace(1) %q
  call void @import(ptr addrspace(1) @given_away)
  ret void
}
