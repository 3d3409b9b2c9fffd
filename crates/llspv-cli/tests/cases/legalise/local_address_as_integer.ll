; Moving the table must not turn the bits of a generic pointer into those of a local one.
; RUN: --run-pass=placement
; CHECK: %bits = ptrtoint i64 %generic
; RUN: --device=rusticl
; EXPECT: 6
target triple = "spir64"

@table = internal constant [2 x i32] [i32 5, i32 6]
@shared = internal addrspace(3) global [2 x i32] undef

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %values = load [2 x i32], ptr @table
  store [2 x i32] %values, ptr addrspace(3) @shared
  %generic = addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
  %bits = ptrtoint ptr addrspace(4) %generic to i64
  %next = add i64 %bits, 4
  %second = inttoptr i64 %next to ptr addrspace(4)
  %value = load i32, ptr addrspace(4) %second
  store i32 %value, ptr addrspace(1) %out
  ret void
}
