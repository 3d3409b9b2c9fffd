; Calls of OpenCL C's builtins become the IR's own operations.
; RUN: --run-pass=recognise
; CHECK: BuiltIn GlobalInvocationId
; CHECK: OpenCL.sqrt float %x
; CHECK-NOT: call

target triple = "spir64"

define float @f(float %x) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %root = call float @_Z4sqrtf(float %x)
  ret float %root
}

declare i64 @_Z13get_global_idj(i32)
declare float @_Z4sqrtf(float)
