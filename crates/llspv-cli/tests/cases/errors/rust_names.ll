; RUN: --only-kernels
; ERROR: core::panicking::panic
target triple = "spir64"

declare void @_ZN4core9panicking5panic17h0123456789abcdefE()

define spir_kernel void @test() {
  call void @_ZN4core9panicking5panic17h0123456789abcdefE()
  ret void
}
