; A function that has no subprogram attached takes the one that its locations are in.
; RUN: | -r
; CHECK: define spir_func void @f() *!dbg
; CHECK: !DILocation(line: 2, column: 5
target triple = "spir64"

define spir_func void @f() {
  ret void, !dbg !DILocation(line: 2, column: 5, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "main.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
