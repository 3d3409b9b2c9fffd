; An `alloca` in a loop whose address escapes gets a count that is not constant.
; RUN: --spirv-ext=+SPV_INTEL_variable_length_array --run-pass=stack
; CHECK: %node = alloca(i32) ptr(0*) %

target triple = "spir64"

define void @f(ptr %list, i1 %again) {
entry:
  br label %loop
loop:
  %node = alloca i32
  store ptr %node, ptr %list
  br i1 %again, label %loop, label %done
done:
  ret void
}
