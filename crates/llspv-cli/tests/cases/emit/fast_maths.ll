; Flags reach as many instructions as the version and the extensions allow.
; RUN: --spirv-max-version=1.5
; CHECK: OpDecorate %sum FPFastMathMode Fast
; CHECK: %sine = OpExtInst*native_sin
; CHECK: %wide = OpExtInst %double %* sin
; CHECK: %exact = OpExtInst %float %* cos
; CHECK-NOT: OpDecorate %less
; CHECK-NOT: OpDecorate %exact
; RUN: --spirv-max-version=1.6
; CHECK: OpDecorate %exact FPFastMathMode NotNaN
; CHECK: OpDecorate %less FPFastMathMode NotNaN
; CHECK-NOT: OpDecorate %chosen
; RUN: --spirv-ext=+SPV_KHR_float_controls2
; CHECK: OpCapability FloatControls2
; CHECK: OpDecorate %sum FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform
; CHECK: OpDecorate %chosen FPFastMathMode NotInf
; CHECK: OpDecorate %called FPFastMathMode NSZ
; RUN: --spirv-ext=+SPV_KHR_float_controls2 | -r
; CHECK: fadd reassoc nnan ninf nsz arcp contract
; CHECK: fcmp nnan
; CHECK: select ninf
; CHECK: call nsz
target triple = "spir64"

declare spir_func float @other(float)

define spir_func float @f(float %x, double %d, ptr %out) {
  %sum = fadd fast float %x, %x
  %sine = call afn float @llvm.sin.f32(float %sum)
  %wide = call afn double @llvm.sin.f64(double %d)
  store double %wide, ptr %out
  %exact = call nnan float @llvm.cos.f32(float %x)
  %less = fcmp nnan olt float %sine, %exact
  %chosen = select ninf i1 %less, float %sine, float %exact
  %called = call nsz spir_func float @other(float %chosen)
  ret float %called
}
