; A program needs no second name for a variable.
; CHECK: LinkageAttributes "counter" Export
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 7
target triple = "spir64"

@counter = addrspace(1) global i32 7
@other = alias i32, ptr addrspace(1) @counter

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) @other
  store i32 %x, ptr addrspace(1) %out
  ret void
}
