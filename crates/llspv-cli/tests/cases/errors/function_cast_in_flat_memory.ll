; A cast cannot take a function's address along, when the pointers of its address space become generic.
; RUN: --spirv-ext=+SPV_INTEL_function_pointers
; ERROR: SPIR-V cannot have function pointers and the addresses of globals both in address space 0
target triple = "spir64"

@count = internal global i8 0

declare spir_func void @step()

define spir_func void @keep(i8** %first, i8** %second) {
  %bytes = bitcast void ()* @step to i8*
  store i8* %bytes, i8** %first
  store i8* @count, i8** %second
  ret void
}
