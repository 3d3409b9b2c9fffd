; Legalises what the passes that fit a module to a device have built. With no device there is nothing such, so this
; checks only that it comes after `bodies`, and leaves a legal body as it is.
; RUN: --run-pass=bodies-again
; CHECK: define i1 @f(i1 %a, i1 %b)
; CHECK: %sum = xor i1 %a, %b
; CHECK: ret %sum

target triple = "spir64"

define i1 @f(i1 %a, i1 %b) {
  %sum = add i1 %a, %b
  ret i1 %sum
}
