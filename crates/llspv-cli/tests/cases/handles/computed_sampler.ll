; SPIR-V cannot make a sampler from an integer at run time.
; ERROR: a sampler is neither a valid constant nor an argument of the kernel
target triple = "spir-unknown-unknown"

declare spir_func <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_samplerf(ptr addrspace(1), i32, float)

define spir_kernel void @test(ptr addrspace(1) %image, i32 %bits) {
  %sampler = or i32 %bits, 16
  call spir_func <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_samplerf(ptr addrspace(1) %image, i32 %sampler, float 0.0)
  ret void
}
