; ERROR: a phi is in the first block
target triple = "spir64"

define i32 @f() {
  %none = phi i32
  ret i32 %none
}
