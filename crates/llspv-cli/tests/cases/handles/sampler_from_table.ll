; An optimiser may make a table of merged constants, or compute them. Then any valid sampler may be meant.
; CHECK: OpConstantSampler * RepeatMirrored 1 Linear
; CHECK-NOT: OpConstantSampler * Repeat 0
; CHECK-NOT: __translate_sampler_initializer
target triple = "spir64"

@table = private addrspace(2) constant [3 x i32] [i32 16, i32 36, i32 41]

declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)

define spir_func target("spirv.Sampler") @choose(i32 %case) {
  %at = getelementptr i32, ptr addrspace(2) @table, i32 %case
  %bits = load i32, ptr addrspace(2) %at
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 %bits)
  ret target("spirv.Sampler") %sampler
}
