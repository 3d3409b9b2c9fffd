; ERROR: the decoration FPRoundingMode has an operand that SPIR-V does not allow
target triple = "spir64"

define half @narrow(float %x) {
  %short = fptrunc float %x to half, !spirv.Decorations !{!{i32 39, i32 9}}
  ret half %short
}
