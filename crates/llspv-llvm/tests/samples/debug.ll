target triple = "spir64-unknown-unknown"

@count = global i32 0, !dbg !0

define spir_func void @f(i32 %x, ptr %p) !dbg !3 {
  #dbg_declare(ptr %p, !30, !DIExpression(DW_OP_constu, 4, DW_OP_swap, DW_OP_xderef), !31)
  #dbg_value(i32 %y, !30, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !31)
  %y = add i32 %x, 1, !dbg !34
  #dbg_value(i32 3, !30, !DIExpression(), !31)
  #dbg_value(!{}, !30, !DIExpression(), !31)
  #dbg_value(!DIArgList(i32 %x, i32 4), !30, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !31)
  ret void, !dbg !34
}

!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!29}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "count", linkageName: "g", scope: !2, file: !4, line: 2, type: !10, isLocal: false, isDefinition: true, align: 256)
!2 = !DICommonBlock(scope: !3, name: "common", file: !4, line: 3)
!3 = distinct !DISubprogram(name: "f", linkageName: "_Z1f", scope: !4, file: !4, line: 71, type: !5, scopeLine: 72, thisAdjustment: -74, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, templateParams: !{!27, !28}, retainedNodes: !{!35})
!4 = !DIFile(filename: "a.cl", directory: "/src", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")
!5 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !{null, !10})
!7 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !4, producer: "hand", isOptimized: true, flags: "-O2", runtimeVersion: 77, emissionKind: FullDebug, retainedTypes: !{!9, !11, !15, !19}, globals: !{!0}, imports: !{!21}, macros: !{!24}, dwoId: 78, splitDebugInlining: false, nameTableKind: None, sysroot: "root", sdk: "kit")
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64, align: 16, offset: 8, dwarfAddressSpace: 0)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, size: 96, flags: DIFlagFwdDecl | DIFlagArtificial, elements: !{!13, !14}, identifier: "id", rank: 2)
!13 = !DISubrange(count: 3, lowerBound: 0)
!14 = !DISubrange(lowerBound: -4, upperBound: !DIExpression(DW_OP_push_object_address))
!15 = !DICompositeType(tag: DW_TAG_enumeration_type, elements: !{!17, !18})
!17 = !DIEnumerator(name: "below", value: -91)
!18 = !DIEnumerator(name: "top", value: 18446744073709551615, isUnsigned: true)
!19 = !DIStringType(name: "text", stringLengthExpression: !DIExpression(), size: 8, encoding: DW_ATE_UTF)
!21 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !22, entity: !23, file: !4, line: 95)
!22 = !DINamespace(name: "space", scope: null, exportSymbols: true)
!23 = !DIModule(scope: !4, name: "module", configMacros: "-DA", includePath: "/include", file: !4, line: 96, isDecl: true)
!24 = !DIMacroFile(line: 97, file: !4, nodes: !{!26})
!26 = !DIMacro(type: DW_MACINFO_define, line: 98, name: "A", value: "1")
!27 = !DITemplateTypeParameter(name: "T", type: !10, defaulted: true)
!28 = !DITemplateValueParameter(name: "N", type: !10, value: i32 5)
!29 = !{i32 2, !"Debug Info Version", i32 3}
!30 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !4, line: 75, type: !10, align: 128)
!31 = !DILocation(line: 76, column: 79, scope: !32)
!32 = !DILexicalBlockFile(scope: !33, file: !4, discriminator: 80)
!33 = distinct !DILexicalBlock(scope: !3, file: !4, line: 81, column: 82)
!34 = !DILocation(line: 83, scope: !3, inlinedAt: !31)
!35 = !DILabel(scope: !3, name: "label", file: !4, line: 100)
