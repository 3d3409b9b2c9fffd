; An optimiser has merged two calls, so the kernel and the literal are both chosen at run time.
; Each kernel gets its own literal again, which Intel's runtime must see to learn its size.
; CHECK: OpEnqueueKernel * %__test_block_invoke
; CHECK: OpEnqueueKernel * %__test_block_invoke
; ON: intel-cpu pocl+layer rusticl+layer
; EXPECT: 0 2
target triple = "spir64-unknown-unknown"

%struct.ndrange_t = type { i32, [3 x i64], [3 x i64], [3 x i64] }
@__block_literal_global = internal addrspace(1) constant { i32, i32, ptr addrspace(4) } { i32 16, i32 8, ptr addrspace(4) null }

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %range = alloca %struct.ndrange_t
  %block = alloca <{ i32, i32, ptr addrspace(4), ptr addrspace(1) }>, align 4
  store <2 x i32> <i32 24, i32 8>, ptr %block, align 4
  %capture = getelementptr i8, ptr %block, i64 16
  store ptr addrspace(1) %out, ptr %capture, align 4
  %generic = addrspacecast ptr %block to ptr addrspace(4)
  %word = load i32, ptr addrspace(1) %in
  %is_odd = trunc i32 %word to i1
  %kernel = select i1 %is_odd, ptr addrspace(4) addrspacecast (ptr @__test_block_invoke_2_kernel to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr @__test_block_invoke_kernel to ptr addrspace(4))
  %literal = select i1 %is_odd, ptr addrspace(4) %generic, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__block_literal_global to ptr addrspace(4))
  %queue = call spir_func target("spirv.Queue") @_Z17get_default_queuev()
  call spir_func void @_Z10ndrange_1Dm(ptr sret(%struct.ndrange_t) %range, i64 1)
  %status = call spir_func i32 @__enqueue_kernel_basic(target("spirv.Queue") %queue, i32 1, ptr byval(%struct.ndrange_t) %range, ptr addrspace(4) %kernel, ptr addrspace(4) %literal)
  store i32 %status, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @__test_block_invoke_kernel(ptr addrspace(4) %literal) {
  ret void
}

define spir_kernel void @__test_block_invoke_2_kernel(ptr addrspace(4) %literal) {
  %capture = getelementptr i8, ptr addrspace(4) %literal, i64 16
  %out = load ptr addrspace(1), ptr addrspace(4) %capture
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 2, ptr addrspace(1) %second
  ret void
}

declare spir_func target("spirv.Queue") @_Z17get_default_queuev()
declare spir_func void @_Z10ndrange_1Dm(ptr sret(%struct.ndrange_t), i64)
declare spir_func i32 @__enqueue_kernel_basic(target("spirv.Queue"), i32, ptr, ptr addrspace(4), ptr addrspace(4))
