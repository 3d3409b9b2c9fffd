; An entry point casts a struct that it passes on, and is still one kernel with the function that it calls.
; RUN: --spirv-ext=+SPV_KHR_untyped_pointers | -r
; CHECK: define spir_kernel void @second(ptr byval(%pair)
; CHECK-NOT: call spir_func
target triple = "spir64"

%pair = type { i32, i32 }

define spir_kernel void @second(ptr byval(%pair) align 4 %both, ptr addrspace(1) %out) {
  %place = getelementptr %pair, ptr %both, i32 0, i32 1
  %value = load i32, ptr %place
  store i32 %value, ptr addrspace(1) %out
  ret void
}
