; RUN: --spirv-ext=+SPV_KHR_untyped_pointers
; CHECK: OpTypeUntypedPointerKHR CrossWorkgroup
; CHECK: OpUntypedVariableKHR
; CHECK: OpUntypedInBoundsPtrAccessChainKHR
; RUN: --spirv-ext=+SPV_KHR_untyped_pointers | -r |
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 0x3c6ef363
; RUN: --spirv-ext=+all
; CHECK-NOT: Untyped
target triple = "spir64-unknown-unknown"

%pair = type { i32, i32 }
@one = internal addrspace(1) global i32 1

define internal spir_func i32 @second(ptr byval(%pair) %pair) {
  %address = getelementptr inbounds %pair, ptr %pair, i32 0, i32 1
  %word = load i32, ptr %address
  ret i32 %word
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %copy = alloca i32, i32 2
  %pair = load %pair, ptr addrspace(1) %in
  store %pair %pair, ptr %copy
  %word = call spir_func i32 @second(ptr byval(%pair) %copy)
  %one = load i32, ptr addrspace(1) @one
  %sum = add i32 %word, %one
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
