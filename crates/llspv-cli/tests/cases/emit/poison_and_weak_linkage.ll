; RUN: --spirv-ext=+SPV_KHR_poison_freeze,+SPV_AMD_weak_linkage
; CHECK: OpExecutionMode*ArithmeticPoisonKHR
; CHECK: LinkageAttributes "replaceable" WeakAMD
; CHECK: OpPoisonKHR
; CHECK: OpFreezeKHR
; RUN: --spirv-ext=+SPV_KHR_poison_freeze,+SPV_AMD_weak_linkage | -r
; CHECK: define weak*@replaceable
; CHECK: freeze i32 poison
; RUN: --spirv-ext=-all
; CHECK: LinkageAttributes "replaceable" Export
; CHECK-NOT: KHR
target triple = "spir64"

define weak spir_func i32 @replaceable() {
  %any = freeze i32 poison
  ret i32 %any
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %value = call spir_func i32 @replaceable()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
