; `__spirv_*` calls: suffixes, booleans in bytes, a result through a pointer, and specialisation constants.
; CHECK-NOT: LinkageAttributes "_Z*Import
; EXPECT: 0xff 0xffffffff 0x3c6ef362 1 0x00ff 42 1 0x9e3779b1 0x3c6ef362
target triple = "spir64"

%pair = type { i32, i32 }

declare spir_func i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float)
declare spir_func i32 @_Z28__spirv_ConvertFToS_Rint_rtnf(float)
declare spir_func void @_Z17__spirv_IAddCarryjj(ptr sret(%pair), i32, i32)
declare spir_func <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float>)
declare spir_func i1 @_Z11__spirv_AnyDv2_a(<2 x i8>)
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare spir_func i32 @_Z18__spirv_AtomicUMaxPU3AS1jN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEj(ptr addrspace(1), i32, i32, i32)
declare spir_func i32 @_Z17__spirv_ocl_u_minjj(i32, i32)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %sum = alloca %pair
  %u = load i32, ptr addrspace(1) %in
  %large = uitofp i32 %u to float
  %byte = call spir_func i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float %large)
  store i8 %byte, ptr addrspace(1) %out
  %small = fdiv float -1.0, %large
  %floor = call spir_func i32 @_Z28__spirv_ConvertFToS_Rint_rtnf(float %small)
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %floor, ptr addrspace(1) %out.1
  call spir_func void @_Z17__spirv_IAddCarryjj(ptr sret(%pair) %sum, i32 %u, i32 %u)
  %both = load %pair, ptr %sum
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store %pair %both, ptr addrspace(1) %out.2
  %floats = insertelement <2 x float> <float 0x7FF8000000000000, float 0.0>, float %large, i32 1
  %nans = call spir_func <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float> %floats)
  %out.4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store <2 x i8> %nans, ptr addrspace(1) %out.4
  %answer = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 42)
  %out.5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %answer, ptr addrspace(1) %out.5
  %any = call spir_func i1 @_Z11__spirv_AnyDv2_a(<2 x i8> %nans)
  %any.word = zext i1 %any to i32
  %out.6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %any.word, ptr addrspace(1) %out.6
  %out.7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  call spir_func i32 @_Z18__spirv_AtomicUMaxPU3AS1jN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEj(ptr addrspace(1) %out.7, i32 1, i32 0, i32 %u)
  %least = call spir_func i32 @_Z17__spirv_ocl_u_minjj(i32 %u, i32 1013904226)
  %out.8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store i32 %least, ptr addrspace(1) %out.8
  ret void
}
