; The attributes of explicit SIMD, there and back. `spirv-val` does not know the extension, so the SPIR-V is text.
; RUN: -S --spirv-ext=+SPV_INTEL_vector_compute,+SPV_INTEL_float_controls2
; CHECK: OpCapability VectorComputeINTEL
; CHECK: OpExecutionMode*SharedLocalMemorySizeINTEL 256
; CHECK: OpDecorate*GlobalVariableOffsetINTEL 192
; CHECK: OpDecorate*StackCallINTEL
; CHECK: OpTypeVector*32
; CHECK: OpVariable*Private
; RUN: -S --spirv-ext=+SPV_INTEL_vector_compute,+SPV_INTEL_float_controls2 | -r
; CHECK: @registers = internal global <32 x i32> zeroinitializer #
; CHECK: "VCSingleElementVector"="0" i32 @one(i32 "VCSingleElementVector"="0" %lane)
; CHECK: @simd(target("spirv.BufferSurfaceINTEL", 2) %buffer
; CHECK: attributes*"VCByteOffset"="192"*"VCGlobalVariable"
; CHECK: attributes*"VCFloatControl"="1233"*"VCStackCall"
; CHECK: attributes*"VCSLMSize"="256"
target triple = "spir64"

@registers = internal global <32 x i32> zeroinitializer #0

define spir_func "VCSingleElementVector"="0" i32 @one(i32 "VCSingleElementVector"="0" %lane) #1 {
  ret i32 %lane
}

define spir_kernel void @simd(target("spirv.BufferSurfaceINTEL", 2) %buffer, ptr addrspace(1) %out) #2 {
  %all = load volatile <32 x i32>, ptr @registers
  store <32 x i32> %all, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "VCGlobalVariable" "VCByteOffset"="192" "VCVolatile" }
attributes #1 = { "VCFunction" "VCStackCall" "VCFloatControl"="1233" }
attributes #2 = { "VCFunction" "VCSLMSize"="256" }
