; A dot product of bytes declares the capability for its inputs, unless a fallback has replaced it.
; RUN: --run-pass=capabilities
; CHECK: capability DotProductInput4x8Bit
; CHECK: OpSDot
; RUN: --run-pass=capabilities --spirv-max-version=1.5
; CHECK-NOT: capability
target triple = "spir64"

declare i32 @_Z3dotDv4_cS_(<4 x i8>, <4 x i8>)

define spir_func i32 @square(<4 x i8> %bytes) {
  %sum = call i32 @_Z3dotDv4_cS_(<4 x i8> %bytes, <4 x i8> %bytes)
  ret i32 %sum
}
