; A debug value of a constant expression is dropped, so that it causes no code.
; RUN: --run-pass=debug-values
; CHECK: define void @f()
; CHECK: dbg*value
; CHECK-NOT: ptrtoint

target triple = "spir64"

@g = addrspace(1) global i32 0
define void @f() !dbg !3 {
    #dbg_value(i64 ptrtoint (ptr addrspace(1) @g to i64), !5, !DIExpression(), !6)
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.cl", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "address", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
