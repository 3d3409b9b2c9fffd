; The address of a global is stored in address space 0, so its pointers must become generic. A function's cannot.
; RUN: --spirv-ext=+SPV_INTEL_function_pointers
; ERROR: SPIR-V cannot have function pointers and the addresses of globals both in address space 0
target triple = "spir64"

@count = internal global i32 0

declare spir_func void @step()

define spir_func void @keep(ptr %slots, i1 %wants_step) {
  %chosen = select i1 %wants_step, ptr @step, ptr @count
  store ptr %chosen, ptr %slots
  ret void
}
