; RUN:
; ERROR: the intrinsic `llvm.readcyclecounter` has no equivalent
; RUN: --spirv-allow-unknown-intrinsics=llvm.genx.
; ERROR: --spirv-allow-unknown-intrinsics
; RUN: --spirv-allow-unknown-intrinsics=llvm.genx.,llvm.read
; CHECK: LinkageAttributes "llvm.readcyclecounter" Import
target triple = "spir64"

define spir_func i64 @now() {
  %t = call i64 @llvm.readcyclecounter()
  ret i64 %t
}

declare i64 @llvm.readcyclecounter()
