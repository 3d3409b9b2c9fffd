; Each order covers local and global memory, and a success is ordered at least as its failure is.
; CHECK: OpAtomicLoad %uint * %uint_2 %uint_770
; CHECK: OpAtomicCompareExchange %uint * %uint_1 %uint_776 %uint_770
; CHECK: OpAtomicIAdd %uint * %uint_0 %uint_0
; CHECK: OpMemoryBarrier %uint_3 %uint_784
; CHECK: OpAtomicExchange %ulong * %uint_4 %uint_772
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  load atomic i32, ptr addrspace(1) %out syncscope("workgroup") acquire, align 4
  cmpxchg ptr addrspace(1) %out, i32 0, i32 1 syncscope("device") release acquire
  atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  fence syncscope("subgroup") seq_cst
  atomicrmw xchg ptr addrspace(1) %out, ptr addrspace(1) %in syncscope("singlethread") release
  ret void
}
