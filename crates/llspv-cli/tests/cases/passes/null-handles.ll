; A null sampler becomes a cast of zero.
; RUN: --run-pass=null-handles
; CHECK: store %slot, *bitcast(i64 0)

target triple = "spir64"

define void @f(ptr %slot) {
  store target("spirv.Sampler") zeroinitializer, ptr %slot
  ret void
}
