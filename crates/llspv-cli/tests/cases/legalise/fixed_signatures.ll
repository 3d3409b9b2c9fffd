; What only the driver understands keeps its operands as they are, or is refused.
; RUN: -S --spirv-ext=+all --spirv-allow-unknown-intrinsics=llvm.genx.
; CHECK: OpCapability VectorAnyINTEL
; CHECK: OpTypeVector*32
; CHECK: OpAsmCallINTEL
; RUN: --spirv-ext=-all,+SPV_INTEL_inline_assembly --spirv-allow-unknown-intrinsics=llvm.genx.
; ERROR: <32 x i32>
target triple = "spir64"

declare <32 x i32> @llvm.genx.GenISA.LSC2DBlockRead.v32i32(i64)

define spir_kernel void @wide(i64 %address, ptr addrspace(1) %out) {
  %block = call <32 x i32> @llvm.genx.GenISA.LSC2DBlockRead.v32i32(i64 %address)
  %moved = call <32 x i32> asm "mov $0 $1", "=rw,rw"(<32 x i32> %block)
  store <32 x i32> %moved, ptr addrspace(1) %out
  ret void
}
