; CHECK: OpDecorate %packed CPacked
; CHECK: OpDecorate %f FuncParamAttr Sext
; CHECK: OpDecorate %small FuncParamAttr Zext
; CHECK: OpDecorate %copy FuncParamAttr ByVal
; CHECK: OpDecorate %copy Alignment 8
; CHECK: OpDecorate %input FuncParamAttr NoAlias
; CHECK: OpDecorate %input FuncParamAttr NoWrite
; CHECK: OpDecorate %input MaxByteOffset 16
; CHECK: OpFunction %uchar DontInline
; CHECK: OpLoad %uchar %input Volatile|Aligned|Nontemporal 1
; CHECK: OpBranchConditional %likely %yes %no 2000 1
target triple = "spir64-unknown-unknown"

%packed = type <{ i8, i32 }>

define spir_func signext i8 @f(i1 zeroext %small, ptr byval(%packed) align 8 %copy, ptr noalias readonly dereferenceable(16) %input) noinline {
  %byte = load volatile i8, ptr %input, align 1, !nontemporal !0
  %likely = icmp ne i8 %byte, 0
  br i1 %likely, label %yes, label %no, !prof !1
yes:
  ret i8 %byte
no:
  ret i8 1
}

!0 = !{i32 1}
!1 = !{!"branch_weights", i32 2000, i32 1}
