; PoCL crashes on such a table, and nothing can store to it at run time. It cannot move, since `first` takes a constant pointer.
; RUN: --device=pocl
; ERROR: `table` is in constant memory, and holds the address of a variable in global memory
target triple = "spir64"

@count = internal addrspace(1) global i32 1
@table = internal addrspace(2) constant [1 x ptr addrspace(1)] [ptr addrspace(1) @count]

define spir_func ptr addrspace(1) @first(ptr addrspace(2) %slot) {
  %place = load ptr addrspace(1), ptr addrspace(2) %slot
  ret ptr addrspace(1) %place
}

define spir_kernel void @test() {
  %place = call spir_func ptr addrspace(1) @first(ptr addrspace(2) @table)
  store i32 2, ptr addrspace(1) %place
  ret void
}
