; ERROR: a phi's blocks are not the predecessors of its own block
target triple = "spir64-unknown-unknown"

define spir_func i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 1, %then ]
  ret i32 %x
}
