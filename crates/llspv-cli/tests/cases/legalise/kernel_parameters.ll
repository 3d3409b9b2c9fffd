; The host passes each parameter in as many bytes as it has in memory.
; CHECK: OpDecorate %wide FuncParamAttr ByVal
; CHECK: OpDecorate %five FuncParamAttr ByVal
; CHECK: %narrow = OpFunctionParameter %uint
; CHECK: %wide = OpFunctionParameter %_ptr_Function__arr_uchar_*_16
target triple = "spir64"

define spir_kernel void @odd(i24 %narrow, i128 %wide, <5 x i16> %five, ptr addrspace(1) %to) {
  store volatile i24 %narrow, ptr addrspace(1) %to
  store volatile i128 %wide, ptr addrspace(1) %to
  store volatile <5 x i16> %five, ptr addrspace(1) %to
  ret void
}
