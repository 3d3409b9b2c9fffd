; Sums that tie, a conversion that rounding twice would get wrong, and bfloat in vectors, calls and memory.
; RUN:
; CHECK-NOT: BFloat16
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 0x3f823f80 0x4b813f81 0xfffffffd 1
; RUN: --spirv-ext=+SPV_KHR_bfloat16
; CHECK: OpTypeFloat 16 BFloat16KHR
; CHECK: OpFAdd %v2float
target triple = "spir64"

@pair = internal addrspace(1) global <2 x bfloat> <bfloat 0xR3F80, bfloat 0xR3F81>
@over_tie = internal addrspace(1) global double 0x3FF0100000000001
@count = internal addrspace(1) global i32 16842753

define spir_func bfloat @negated(bfloat %x) noinline {
  %y = fneg bfloat %x
  ret bfloat %y
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = load volatile <2 x bfloat>, ptr addrspace(1) @pair
  %sums = fadd <2 x bfloat> %pair, splat (bfloat 0xR3B80)
  store <2 x bfloat> %sums, ptr addrspace(1) %out
  %double = load volatile double, ptr addrspace(1) @over_tie
  %count = load volatile i32, ptr addrspace(1) @count
  %a = fptrunc double %double to bfloat
  %b = sitofp i32 %count to bfloat
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  %first = insertvalue [2 x bfloat] poison, bfloat %a, 0
  %both = insertvalue [2 x bfloat] %first, bfloat %b, 1
  store [2 x bfloat] %both, ptr addrspace(1) %second
  %minus = call spir_func bfloat @negated(bfloat 0xR4060)
  %whole = fptosi bfloat %minus to i32
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %whole, ptr addrspace(1) %out2
  %least = call bfloat @llvm.minimum.bf16(bfloat %a, bfloat %minus)
  %same = fcmp oeq bfloat %least, %minus
  %same.w = zext i1 %same to i32
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %same.w, ptr addrspace(1) %out3
  ret void
}

declare bfloat @llvm.minimum.bf16(bfloat, bfloat)
