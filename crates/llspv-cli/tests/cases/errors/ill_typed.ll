; ERROR: `fadd` cannot take operands of type (`i32`, `i32`)
target triple = "spir64-unknown-unknown"

define spir_func i32 @f(i32 %x) {
  %y = fadd i32 %x, %x
  ret i32 %y
}
