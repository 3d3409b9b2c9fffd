; Two entry points cannot share the empty name.
; CHECK: OpEntryPoint Kernel * "__unnamed_1"
; CHECK: OpEntryPoint Kernel * "__unnamed_3"
target triple = "spir64"

@__unnamed_2 = addrspace(1) global i32 0

define spir_kernel void @0() {
  ret void
}

define spir_kernel void @1() {
  ret void
}
