; Inlined code, a line from another file, and a call with no location.
; RUN: | -r
; CHECK: call spir_func void @g()*, !dbg
; CHECK: !DILocation(line: 12, column: 3, scope: *, inlinedAt:
; CHECK: !DILocation(line: 70, column: 1, scope:
; CHECK: !DILocation(line: 0, scope:
; RUN: --spirv-debug-info-version=nonsemantic-shader-100 | -r
; CHECK: !DILexicalBlockFile(
; CHECK: !DIFile(filename: "part.inc", directory: "/src")
; RUN: --spirv-debug-info-version=nonsemantic-shader-200 | -r
; CHECK: distinct !DILocation(line: 4, scope:
target triple = "spir64"

define spir_func void @f(ptr %p) !dbg !3 {
  store i32 1, ptr %p, !dbg !DILocation(line: 12, column: 3, scope: !4, inlinedAt: !DILocation(line: 4, scope: !3))
  store i32 2, ptr %p, !dbg !DILocation(line: 70, column: 1, scope: !5)
  call spir_func void @g()
  ret void
}

define spir_func void @g() !dbg !4 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "main.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "g", file: !1, line: 11, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILexicalBlockFile(scope: !3, file: !DIFile(filename: "part.inc", directory: "/src"), discriminator: 0)
