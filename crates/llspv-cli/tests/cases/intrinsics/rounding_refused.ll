; No OpenCL function rounds upwards, and a kernel cannot change its mode.
; RUN:
; ERROR: `llvm.experimental.constrained.sin.f32` cannot be computed in the rounding mode it names
target triple = "spir64"

define float @sine(float %x) strictfp {
  call void @llvm.set.rounding(i32 1)
  %sine = call float @llvm.experimental.constrained.sin.f32(float %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %sine
}
