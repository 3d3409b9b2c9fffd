; With no allocation in sight, the literal's header gives its size and alignment.
; CHECK: OpLoad %uint
; CHECK: OpSelect %uint * %uint_8
; CHECK: OpGetKernelWorkGroupSize %uint %__most_block_invoke_kernel
target triple = "spir64-unknown-unknown"

declare spir_func i32 @__get_kernel_work_group_size_impl(ptr addrspace(4), ptr addrspace(4))

define spir_func i32 @most(ptr addrspace(4) %literal) {
  %size = call spir_func i32 @__get_kernel_work_group_size_impl(ptr addrspace(4) addrspacecast (ptr @__most_block_invoke to ptr addrspace(4)), ptr addrspace(4) %literal)
  ret i32 %size
}

define internal spir_func void @__most_block_invoke(ptr addrspace(4) %literal) {
  ret void
}
