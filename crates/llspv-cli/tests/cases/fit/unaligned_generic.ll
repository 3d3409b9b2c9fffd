; Intel's GPU compiler takes unaligned accesses, except through a generic pointer.
; RUN: --run-pass=unaligned-access --device=intel-gpu
; CHECK: load i16 %generic, align 2
; CHECK: store %out, *, align 1
; RUN: --device=intel-gpu --spirv-max-version=1.4
; EXPECT: 0x9e3779b1 0x3c6ef362 0xdaa66d13 0x78dde6c4
; ON: intel-cpu (the profile is that of a GPU, which cannot be run)
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %generic = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %pair = load <2 x i64>, ptr addrspace(4) %generic, align 2
  store <2 x i64> %pair, ptr addrspace(1) %out, align 1
  ret void
}
