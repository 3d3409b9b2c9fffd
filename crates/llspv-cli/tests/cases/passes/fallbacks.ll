; Each instruction has one form with its extension and another without.
; RUN: --run-pass=fallbacks
; CHECK: %reversed = llvm.bitreverse i32 %bits
; CHECK: %old = atomicrmw fadd float
; CHECK: %fused = OpenCL.fma float
; RUN: --run-pass=fallbacks --spirv-ext=+SPV_KHR_bit_instructions,+SPV_EXT_shader_atomic_float_add,+SPV_KHR_fma
; CHECK: %reversed = OpBitReverse i32 %bits
; CHECK: %old = OpAtomicFAddEXT float
; CHECK: %fused = OpFmaKHR float
target triple = "spir64"

declare i32 @_Z11bit_reversej(i32)
declare float @_Z21__spirv_AtomicFAddEXTPU3AS1fiif(ptr addrspace(1), i32, i32, float)
declare float @_Z3fmafff(float, float, float)

define spir_func void @all(i32 %bits, ptr addrspace(1) %sum, float %x) {
  %reversed = call i32 @_Z11bit_reversej(i32 %bits)
  %old = call float @_Z21__spirv_AtomicFAddEXTPU3AS1fiif(ptr addrspace(1) %sum, i32 1, i32 0, float %x)
  %fused = call float @_Z3fmafff(float %x, float %x, float %old)
  ret void
}
