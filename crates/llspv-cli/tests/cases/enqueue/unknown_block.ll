; ERROR: the block's function is not known where it is used
; ERROR: unknown_block.ll:8:3
target triple = "spir64-unknown-unknown"

declare spir_func i32 @__get_kernel_work_group_size_impl(ptr addrspace(4), ptr addrspace(4))

define spir_func i32 @most(ptr addrspace(4) %kernel, ptr addrspace(4) %literal) {
  %size = call spir_func i32 @__get_kernel_work_group_size_impl(ptr addrspace(4) %kernel, ptr addrspace(4) %literal)
  ret i32 %size
}
