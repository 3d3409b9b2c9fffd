; The edges into a cycle and back in it go by way of one header. The forward edge stays.
; RUN: --run-pass=irreducible-flow --device=rusticl
; CHECK: alloca(i32)
; CHECK: dispatch
; CHECK: phi i32
; CHECK: switch
; RUN: --run-pass=irreducible-flow --device=intel-cpu
; CHECK-NOT: switch
target triple = "spir64"

define spir_func i32 @f(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %x = phi i32 [ 1, %entry ], [ %next, %right ]
  br label %right
right:
  %y = phi i32 [ 2, %entry ], [ %x, %left ]
  %next = add i32 %y, 2
  %again = icmp ult i32 %next, 9
  br i1 %again, label %left, label %exit
exit:
  ret i32 %next
}
