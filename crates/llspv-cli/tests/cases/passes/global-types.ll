; A global of a type that cannot be in memory becomes bytes of the same size.
; RUN: --run-pass=global-types
; CHECK: @odd = * <{ [3 x i8], [1 x i8] }> *i8 1, i8 2, i8 3
; CHECK-NOT: i24

target triple = "spir64"

@odd = addrspace(1) global i24 197121
