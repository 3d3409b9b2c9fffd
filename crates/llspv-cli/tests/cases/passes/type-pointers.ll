; A pointer gets the pointee that its uses ask for.
; RUN: --run-pass=type-pointers
; CHECK: define float @f(ptr(1, float) %p)

target triple = "spir64"

define float @f(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  ret float %x
}
