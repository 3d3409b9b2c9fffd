; A value that SPIR-V cannot describe leaves its variable, or its part of it, with none.
; RUN: | -r --llvm-version=22
; CHECK: #dbg_value(i32 %a, *!DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32)
; CHECK: #dbg_value(i32 undef, *!DIExpression(DW_OP_LLVM_fragment, 32, 32)
; CHECK: #dbg_value(i32 undef, *!DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK: #dbg_value(i32 undef, *!DIExpression()
; CHECK: #dbg_value(i64 4607182418800017408, *!DIExpression()
; CHECK: #dbg_value(ptr %second, *!DIExpression(DW_OP_deref)
; RUN: --spirv-allow-extra-diexpressions -S | -r --llvm-version=22
; CHECK: #dbg_value(i32 %a, *!DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32)
; RUN: --spirv-debug-info-version=nonsemantic-shader-200 | -r --llvm-version=22
; CHECK: #dbg_value(i32 %a, *DW_OP_mul
; RUN:
; CHECK: DebugValue
; CHECK-NOT: Float64
target triple = "spir64"

define spir_func void @f(i32 %a, ptr %pair) !dbg !3 {
  #dbg_value(i32 %a, !4, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32), !5)
  #dbg_value(i32 %a, !4, !DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32), !5)
  #dbg_value(!DIArgList(i32 %a, i32 %a), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32), !5)
  #dbg_value(ptr %second, !4, !DIExpression(), !5)
  #dbg_value(double 1.0, !4, !DIExpression(), !5)
  %second = getelementptr i64, ptr %pair, i64 1
  #dbg_declare(ptr %second, !4, !DIExpression(), !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "main.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)
