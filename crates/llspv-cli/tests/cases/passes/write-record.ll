; The constructor is an ordinary kernel, and only the record says that it must run first.
; RUN: --run-pass=write-record --device=pocl --for-layer
; CHECK: kernel void @start.initializer()
; RUN: --device=pocl --for-layer
; CHECK: OpString "llspv.record.0:*version*:1,*start.initializer*role*initializer
target triple = "spir64"

@count = addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

define internal spir_func void @start() {
  store i32 5, ptr addrspace(1) @count
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(1) @count
  store i32 %old, ptr addrspace(1) %out
  ret void
}
