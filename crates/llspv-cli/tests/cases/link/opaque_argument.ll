; Both inputs are this file. Their opaque types have one name, so they are one type, and the call needs no conversion.
; LINK: llspv
; CHECK: OpTypeOpaque "token"
; CHECK: OpFunctionCall
; CHECK-NOT: OpVariable
target triple = "spir64"

%token = type opaque

declare spir_func void @take(%token)

define internal spir_func void @pass(%token %value) {
  call spir_func void @take(%token %value)
  ret void
}

define weak spir_func void @give(%token %value) {
  call spir_func void @pass(%token %value)
  ret void
}
