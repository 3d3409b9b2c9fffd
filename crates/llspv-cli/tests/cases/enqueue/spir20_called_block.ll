; A SPIR 2.0 block that lives in a variable is called, queried and enqueued with a local size.
; Its captures are aligned to 16 bytes, so they do not follow the header at once.
; CHECK: OpEnqueueKernel * %__fill_block_invoke_kernel * %uint_48 %uint_16
; CHECK-NOT: spir_
; ON: intel-cpu pocl+layer rusticl+layer
; EXPECT: 11 1 7
target triple = "spir64-unknown-unknown"

%struct.ndrange_t = type { i32, [3 x i64], [3 x i64], [3 x i64] }
%opencl.queue_t = type opaque
%opencl.block = type opaque
%captures = type { <4 x i32>, i32 addrspace(1)* }

define spir_kernel void @test(i32 addrspace(1)* %in, i32 addrspace(1)* %out) {
  %variable = alloca %opencl.block*
  %context = alloca %captures, align 16
  %range = alloca %struct.ndrange_t
  %plain = call %opencl.block* @spir_block_bind(i8* bitcast (i32 (i8*, i32)* @next to i8*), i32 0, i32 0, i8* null)
  store %opencl.block* %plain, %opencl.block** %variable
  %again = load %opencl.block*, %opencl.block** %variable
  %invoke = call i8* @spir_get_block_invoke(%opencl.block* %again)
  %nothing = call i8* @spir_get_block_context(%opencl.block* %again)
  %function = bitcast i8* %invoke to i32 (i8*, i32)*
  %eleven = call spir_func i32 %function(i8* %nothing, i32 10)
  store i32 %eleven, i32 addrspace(1)* %out

  %first = insertvalue %captures { <4 x i32> <i32 4, i32 5, i32 6, i32 7>, i32 addrspace(1)* null }, i32 addrspace(1)* %out, 1
  store %captures %first, %captures* %context
  %bytes = bitcast %captures* %context to i8*
  %block = call %opencl.block* @spir_block_bind(i8* bitcast (void (i8*, i8 addrspace(3)*)* @fill to i8*), i32 32, i32 16, i8* %bytes)
  %most = call spir_func i32 @_Z26get_kernel_work_group_sizeU13block_pointerFvPU3AS3vzE(%opencl.block* %block)
  %is_positive = icmp ne i32 %most, 0
  %flag = zext i1 %is_positive to i32
  %second = getelementptr i32, i32 addrspace(1)* %out, i64 1
  store i32 %flag, i32 addrspace(1)* %second
  %queue = call spir_func %opencl.queue_t* @get_default_queue()
  call spir_func void @_Z10ndrange_1Dm(%struct.ndrange_t* sret %range, i64 1)
  %status = call spir_func i32 (%opencl.queue_t*, i32, %struct.ndrange_t*, %opencl.block*, i32, ...) @_Z14enqueue_kernel9ocl_queuei9ndrange_tU13block_pointerFvPU3AS3vzEjz(%opencl.queue_t* %queue, i32 1, %struct.ndrange_t* byval %range, %opencl.block* %block, i32 64)
  ret void
}

define internal spir_func i32 @next(i8* %context, i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define internal spir_func void @fill(i8* %bytes, i8 addrspace(3)* %scratch) {
  %context = bitcast i8* %bytes to %captures*
  %all = load %captures, %captures* %context, align 16
  %vector = extractvalue %captures %all, 0
  %out = extractvalue %captures %all, 1
  %seven = extractelement <4 x i32> %vector, i32 3
  %third = getelementptr i32, i32 addrspace(1)* %out, i64 2
  store i32 %seven, i32 addrspace(1)* %third
  ret void
}

declare %opencl.block* @spir_block_bind(i8*, i32, i32, i8*)
declare i8* @spir_get_block_invoke(%opencl.block*)
declare i8* @spir_get_block_context(%opencl.block*)
declare spir_func %opencl.queue_t* @get_default_queue()
declare spir_func void @_Z10ndrange_1Dm(%struct.ndrange_t* sret, i64)
declare spir_func i32 @_Z26get_kernel_work_group_sizeU13block_pointerFvPU3AS3vzE(%opencl.block*)
declare spir_func i32 @_Z14enqueue_kernel9ocl_queuei9ndrange_tU13block_pointerFvPU3AS3vzEjz(%opencl.queue_t*, i32, %struct.ndrange_t* byval, %opencl.block*, i32, ...)
