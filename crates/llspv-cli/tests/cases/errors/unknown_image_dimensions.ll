; ERROR: is no SPIR-V type with these parameters
target triple = "spir64"

define spir_kernel void @k(target("spirv.Image", void, 64, 0, 0, 0, 0, 0, 0) %image) {
  ret void
}
