; An internal function that nothing calls goes, and so does one that only it called.
; RUN: --run-pass=unused-functions
; CHECK: define internal void @called()
; CHECK-NOT: @dead

target triple = "spir64"

define void @f() {
  call void @called()
  ret void
}

define internal void @called() { ret void }
define internal void @dead() {
  call void @dead_too()
  ret void
}

define internal void @dead_too() { ret void }
