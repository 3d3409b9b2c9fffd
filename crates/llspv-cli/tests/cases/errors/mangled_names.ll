; ERROR: in the function `_Z4pickPU3AS1Dv4_fi`
; ERROR: note: `_Z4pickPU3AS1Dv4_fi` is `pick(float4*, int)`
; ERROR: note: `_Z6helperPPj` is `helper(…)`
target triple = "spir64-unknown-unknown"

define spir_func void @_Z4pickPU3AS1Dv4_fi(ptr addrspace(1) %from, i32 %index) {
  call void @_Z6helperPPj(ptr %later)
  %later = alloca ptr
  ret void
}

declare void @_Z6helperPPj(ptr)
