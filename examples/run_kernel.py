"""Translates LLVM IR with llspv, and runs it with pyopencl on a device that takes SPIR-V. It prints 1 4 9 ... 64."""

import llspv
import numpy as np
import pyopencl as cl

KERNEL = b"""
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @square(ptr addrspace(1) %numbers) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %numbers, i64 %id
  %number = load i32, ptr addrspace(1) %place
  %square = mul i32 %number, %number
  store i32 %square, ptr addrspace(1) %place
  ret void
}
"""

spirv = llspv.to_spirv(KERNEL, triple="spirv64", spirv_max_version="1.2")

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
square = cl.Kernel(cl.Program(context, spirv).build(), "square")

numbers = np.arange(1, 9, dtype=np.uint32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
square(queue, numbers.shape, None, buffer)
cl.enqueue_copy(queue, numbers, buffer)
print(*numbers)
