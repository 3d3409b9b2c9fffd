; An address in an aggregate is stored at run time. One that is the whole initialiser stays.
; RUN: --run-pass=initializer-addresses --device=pocl
; CHECK: @one = *@a
; CHECK: kernel void @k(
; CHECK: call @store_addresses
; CHECK: define internal void @store_addresses()
; CHECK: store*@a
; CHECK-NOT: @table = *@a

target triple = "spir64"

@a = addrspace(1) global i32 1
@one = addrspace(1) global ptr addrspace(1) @a
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) @a]

define spir_kernel void @k() {
  %p = load ptr addrspace(1), ptr addrspace(1) @table
  ret void
}
