; What the chosen kernels reach stays, and so does a variable that the host may look up.
; RUN: --run-pass=only-kernels --only-kernels=first
; CHECK: @counter
; CHECK: define internal*@helper()
; CHECK: define internal*@first()
; CHECK-NOT: @second
; CHECK-NOT: @table
; RUN: --run-pass=only-kernels --only-kernels
; CHECK: @table
; CHECK: @first()
; CHECK: @second(
; CHECK-NOT: @unused
; RUN: --run-pass=only-kernels --only-kernels=first,third
; ERROR: there is no kernel named `third`
; ERROR: the kernels are `first` and `second`
target triple = "spir64"

@counter = addrspace(1) global i32 0
@table = addrspace(2) constant i32 7

define void @helper() { ret void }
define void @unused() { ret void }

define spir_kernel void @first() {
  call void @helper()
  ret void
}

define spir_kernel void @second(ptr addrspace(1) %out) {
  %entry = load i32, ptr addrspace(2) @table
  store i32 %entry, ptr addrspace(1) %out
  ret void
}
