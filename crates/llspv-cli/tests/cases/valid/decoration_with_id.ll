; An id in a decoration is defined before its target.
; CHECK: OpDecorateId %table MaxByteOffsetId %uint_64
; CHECK: %uint_64 = OpConstant
; CHECK: %table = OpVariable
target triple = "spir64"

@table = external addrspace(1) global i32, !spirv.Decorations !{!{i32 47, i32 64}}
