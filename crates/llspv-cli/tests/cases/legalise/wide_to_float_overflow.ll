; Past the range of float, which the host of the random programs gets wrong; and a tie that a low bit breaks.
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 0x7f800000 0xff800000 0x71800001
target triple = "spir64"

@big = internal addrspace(1) global i256 u0x8000000000000000000000000000000000000000000000000000000000000001
@tie = internal addrspace(1) global i128 u0x10000010000000000000000001

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %big = load volatile i256, ptr addrspace(1) @big
  %tie = load volatile i128, ptr addrspace(1) @tie
  %a = uitofp i256 %big to float
  %b = sitofp i256 %big to float
  %c = uitofp i128 %tie to float
  store float %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store float %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store float %c, ptr addrspace(1) %out2
  ret void
}
