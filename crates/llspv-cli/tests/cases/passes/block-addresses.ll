; The address of a block's function becomes null in memory and a number in a choice. Any other function keeps its own.
; RUN: --run-pass=block-addresses
; CHECK: @literal = *{ i32 16, i32 8, ptr* null }
; CHECK: %chosen = select*inttoptr(i64 1), @ordinary
; RUN: --run-pass=block-addresses --spirv-ext=+SPV_INTEL_function_pointers
; CHECK: @literal = *{ i32 16, i32 8, @f_block_invoke }
; CHECK: %chosen = select*@f_block_invoke, @ordinary
target triple = "spir64"

@literal = addrspace(1) constant { i32, i32, ptr } { i32 16, i32 8, ptr @f_block_invoke }

define spir_func void @f_block_invoke(ptr addrspace(4) %literal) {
  ret void
}

define spir_func void @ordinary(ptr addrspace(4) %context) {
  ret void
}

define spir_func ptr @choose(i1 %which) {
  %chosen = select i1 %which, ptr @f_block_invoke, ptr @ordinary
  ret ptr %chosen
}
