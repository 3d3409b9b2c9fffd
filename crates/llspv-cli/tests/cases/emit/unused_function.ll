; A local function that nothing uses is left out, with its imports.
; CHECK: OpName * "kept"
; CHECK-NOT: missing
target triple = "spir64"

define internal spir_func void @unused() {
  call spir_func void @also_unused()
  ret void
}

define internal spir_func void @also_unused() {
  call spir_func void @missing()
  ret void
}

define internal spir_func void @kept() {
  ret void
}

define spir_kernel void @test() {
  call spir_func void @kept()
  ret void
}

declare spir_func void @missing()
