; A switch with more cases than one SPIR-V instruction holds becomes a chain of switches.
; RUN: --run-pass=long-instructions
; CHECK: switch %x, *i32 16382, %found
; CHECK: switch %x, %missing, i32 16383, %found, i32 16384, %found

target triple = "spir64"

define void @f(i32 %x) {
entry:
  switch i32 %x, label %missing [
    ; REPEAT: 16385 i32 {n}, label %found
  ]
found:
  ret void
missing:
  ret void
}
