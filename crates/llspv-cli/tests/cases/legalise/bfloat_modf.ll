; 3.5 is 0.5 and 3.
; RUN:
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 0x40403f00
; RUN: --spirv-ext=+SPV_KHR_bfloat16
; CHECK: OpExtInst %float * modf
target triple = "spir64"

@number = internal addrspace(1) global bfloat 0xR4060

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %number = load volatile bfloat, ptr addrspace(1) @number
  %parts = call { bfloat, bfloat } @llvm.modf.bf16(bfloat %number)
  store { bfloat, bfloat } %parts, ptr addrspace(1) %out
  ret void
}

declare { bfloat, bfloat } @llvm.modf.bf16(bfloat)
