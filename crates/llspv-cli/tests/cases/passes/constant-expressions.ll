; A constant expression becomes an instruction.
; RUN: --run-pass=constant-expressions
; CHECK: = ptrtoint i64 @g
; CHECK: ret %
; CHECK-NOT: ptrtoint(

target triple = "spir64"

@g = addrspace(1) global i32 0
define i64 @f() {
  ret i64 ptrtoint (ptr addrspace(1) @g to i64)
}
