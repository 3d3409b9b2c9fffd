; PoCL runs no initialisers, so the mode goes. A driver that runs them keeps it.
; RUN: --run-pass=emulate-constructors --device=pocl --for-layer
; CHECK: kernel void @start.initializer()
; RUN: --device=pocl --for-layer
; CHECK: OpEntryPoint Kernel %* "start.initializer"
; CHECK-NOT: OpExecutionMode %* Initializer
; RUN: --device=intel-cpu --for-layer
; CHECK: OpExecutionMode %* Initializer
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
