; ERROR: a value is used where it may not have been defined
; ERROR: use_before_definition.ll:12:3
target triple = "spir64-unknown-unknown"

define spir_func i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}
