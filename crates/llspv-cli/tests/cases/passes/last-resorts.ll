; Under `+all`, an extension for types is used only if something needs such a type whole, as inline assembly does.
; The pass changes the profile and leaves the IR alone, so its work shows in what later passes do: the long vector
; stays, and the odd integer, which nothing needs whole, is widened.
; RUN: --spirv-ext=+all --run-pass=last-resorts
; CHECK: add <5 x i32>
; CHECK: add i24
; RUN: --spirv-ext=+all --run-pass=bodies
; CHECK: add <5 x i32>
; CHECK: add i32
; CHECK-NOT: add i24

target triple = "spir64"

define i24 @f(<5 x i32> %long, i24 %odd) {
  %twice = add <5 x i32> %long, %long
  call void asm sideeffect "use $0", "r"(<5 x i32> %twice)
  %next = add i24 %odd, 1
  ret i24 %next
}
