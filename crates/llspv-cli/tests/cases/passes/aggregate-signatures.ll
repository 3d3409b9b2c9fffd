; Arrays cross a call as structs for Intel's GPU compiler, and nothing as a byte for Rusticl.
; RUN: --run-pass=aggregate-signatures --device=intel-gpu
; CHECK: define*{ i32, i32 } @f({ i8, { i32, i32 } }
; CHECK: call*@f
; RUN: --run-pass=aggregate-signatures --device=rusticl
; CHECK: define*[2 x i32] @f({ i8, [2 x i32] }*, i8
target triple = "spir64"

define spir_func [2 x i32] @f({ i8, [2 x i32] } %x, {} %nothing) {
  %pair = extractvalue { i8, [2 x i32] } %x, 1
  ret [2 x i32] %pair
}

define spir_func i32 @g() {
  %pair = call spir_func [2 x i32] @f({ i8, [2 x i32] } zeroinitializer, {} zeroinitializer)
  %second = extractvalue [2 x i32] %pair, 1
  ret i32 %second
}
