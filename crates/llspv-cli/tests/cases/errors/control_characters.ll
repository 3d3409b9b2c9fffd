; A name cannot send escape sequences to a terminal.
; ERROR: in the function `\u{1b}[2Jclear`
target triple = "spir64-unknown-unknown"

define spir_kernel i32 @"\1B[2Jclear"() {
  ret i32 0
}
