; `off` forbids fusing in every kernel, `fast` in none, and `on` leaves it to the IR.
; RUN: --run-pass=contraction --spirv-fp-contract=off
; CHECK: @allows*ContractionOff
; CHECK-NOT: fmul contract
; RUN: --spirv-fp-contract=off
; CHECK: OpExecutionMode %allows ContractionOff
; CHECK: OpExecutionMode %forbids ContractionOff
; RUN: --spirv-fp-contract=on
; CHECK: OpExecutionMode %forbids ContractionOff
; CHECK-NOT: OpExecutionMode %allows
; RUN: --spirv-fp-contract=fast
; CHECK-NOT: ContractionOff
target triple = "spir64"

define spir_kernel void @allows(float %x, ptr addrspace(1) %out) {
  %product = fmul contract float %x, %x
  %sum = fadd contract float %product, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @forbids(float %x, ptr addrspace(1) %out) {
  %product = fmul float %x, %x
  %sum = fadd float %product, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}
