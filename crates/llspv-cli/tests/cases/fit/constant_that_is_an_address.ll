; PoCL moves `count`, and leaves the initialiser of a constant that points to it undefined.
; RUN: --device=pocl
; EXPECT: 7
; ON: pocl (the profile is its own)
target triple = "spir64"

@count = internal addrspace(1) global i32 1
@in_global = internal addrspace(1) constant ptr addrspace(1) @count
@in_constant = internal addrspace(2) constant ptr addrspace(1) @count

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %first = load volatile ptr addrspace(1), ptr addrspace(1) @in_global
  store i32 7, ptr addrspace(1) %first
  %second = load volatile ptr addrspace(1), ptr addrspace(2) @in_constant
  %count = load i32, ptr addrspace(1) %second
  store i32 %count, ptr addrspace(1) %out
  ret void
}
