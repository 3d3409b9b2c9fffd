; A load of three bytes becomes loads of two and of one.
; RUN: --run-pass=loads-and-stores
; CHECK: load i16 %p, align 4
; CHECK: load i8 %*, align 2
; CHECK-NOT: load i24

target triple = "spir64"

define i32 @f(ptr %p) {
  %odd = load i24, ptr %p, align 4
  %x = zext i24 %odd to i32
  ret i32 %x
}
