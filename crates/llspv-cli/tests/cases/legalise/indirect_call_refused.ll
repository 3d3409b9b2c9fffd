; ERROR: SPV_INTEL_function_pointers
target triple = "spir64"

define spir_func void @apply(ptr %f) {
  call spir_func void %f()
  ret void
}
