; LLVM wants a constraint for each result and each argument, and SPIR-V does not look.
; RUN: --spirv-ext=+SPV_INTEL_inline_assembly
; ERROR: the constraints "=r" do not fit the assembly's type
target triple = "spir64"

define spir_func i32 @twice(i32 %x) {
  %r = call i32 asm "add $0, $1, $1", "=r"(i32 %x)
  ret i32 %r
}
