; Each use of an alias becomes a use of its aliasee.
; RUN: --run-pass=aliases
; CHECK: load i32 @real
; CHECK-NOT: @other

target triple = "spir64"

@real = addrspace(1) global i32 0
@other = internal alias i32, ptr addrspace(1) @real
define i32 @f() {
  %x = load i32, ptr addrspace(1) @other
  ret i32 %x
}
