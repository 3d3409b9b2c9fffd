; ERROR: --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space
target triple = "spir64"

declare spir_func i32 @printf(ptr addrspace(1), ...)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %in)
  ret void
}
