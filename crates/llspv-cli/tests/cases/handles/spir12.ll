; SPIR 1.2: a sampler is an integer, an image's access is in the metadata, and a list says what is a kernel.
; CHECK: OpEntryPoint Kernel %copy "copy"
; CHECK: OpExecutionMode %copy LocalSize 4 2 1
; CHECK: OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; CHECK: OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
; CHECK: OpConstantSampler * ClampToEdge 0 Nearest
; CHECK: OpConstantSampler * Repeat 1 Linear
; CHECK: OpImageWrite
; CHECK-NOT: OpConvertUToPtr
; CHECK-NOT: LinkageAttributes "_Z*Import
target triple = "spir-unknown-unknown"

%opencl.image2d_t = type opaque

@tiled = internal addrspace(2) constant i32 39

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(%opencl.image2d_t addrspace(1)*, i32, <2 x float>)
declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)*, <2 x i32>, <4 x float>)
declare spir_func i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)*)

define void @copy(%opencl.image2d_t addrspace(1)* %source, %opencl.image2d_t addrspace(1)* %target, i32 %given) {
  %slot = alloca i32
  store i32 18, i32* %slot
  %edged = load i32, i32* %slot
  call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(%opencl.image2d_t addrspace(1)* %source, i32 %edged, <2 x float> zeroinitializer)
  %tiled = load i32, i32 addrspace(2)* @tiled
  call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(%opencl.image2d_t addrspace(1)* %source, i32 %tiled, <2 x float> zeroinitializer)
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(%opencl.image2d_t addrspace(1)* %source, i32 %given, <2 x float> zeroinitializer)
  call spir_func i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)* %source)
  call spir_func i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)* %target)
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)* %target, <2 x i32> zeroinitializer, <4 x float> %texel)
  ret void
}

!opencl.kernels = !{!0}
!0 = !{void (%opencl.image2d_t addrspace(1)*, %opencl.image2d_t addrspace(1)*, i32)* @copy, !1, !2, !3}
!1 = !{!"kernel_arg_access_qual", !"read_only", !"write_only", !"none"}
!2 = !{!"kernel_arg_type", !"image2d_t", !"image2d_t", !"sampler_t"}
!3 = !{!"reqd_work_group_size", i32 4, i32 2, i32 1}
