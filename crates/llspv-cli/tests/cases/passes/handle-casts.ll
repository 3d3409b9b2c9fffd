; A cast to a handle goes through a variable.
; RUN: --run-pass=handle-casts
; CHECK: alloca(
; CHECK: store %*, i64 0
; CHECK: load *Sampler

target triple = "spir64"

define target("spirv.Sampler") @f() {
  ret target("spirv.Sampler") zeroinitializer
}
