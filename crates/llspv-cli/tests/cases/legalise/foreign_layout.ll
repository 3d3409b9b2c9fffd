; Legal types, laid out unlike SPIR: a long is aligned to four bytes, and three floats take twelve.
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 1 2 3 0x40800000 0x40a00000 0x40c00000 7 1 2 3
target datalayout = "e-i64:32-v96:32"
target triple = "spir64"

%record = type { i32, i64, <3 x float>, i32 }
@record = internal addrspace(1) global %record { i32 1, i64 12884901890, <3 x float> <float 4.0, float 5.0, float 6.0>, i32 7 }

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %whole = load volatile %record, ptr addrspace(1) @record
  store %record %whole, ptr addrspace(1) %out
  %next = getelementptr %record, ptr addrspace(1) %out, i32 1
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %next, ptr addrspace(1) @record, i64 12, i1 false)
  ret void
}

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
