; A private table moves to constant memory, and a private variable to global memory.
; RUN: --run-pass=placement
; CHECK: @count = internal addrspace(1) global
; CHECK: @table = internal addrspace(2) constant
; CHECK-NOT: addrspace(0)

target triple = "spir64"

@table = internal constant [2 x i32] [i32 1, i32 2]
@count = internal global i32 0
define void @f(i64 %i) {
  %at = getelementptr i32, ptr @table, i64 %i
  %x = load i32, ptr %at
  store i32 %x, ptr @count
  ret void
}
