; RUN: |
; ERROR: the input is SPIR-V, not LLVM IR*pass -r
; RUN: -r
; ERROR: leave out -r
target triple = "spir64-unknown-unknown"
