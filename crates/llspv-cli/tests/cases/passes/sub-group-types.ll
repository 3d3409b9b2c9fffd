; PoCL gets a byte as an int, widened as the operation's sign asks, and a vector lane by lane. Rusticl takes both as they are.
; RUN: --run-pass=sub-group-types --device=pocl
; CHECK: sext i32 %x
; CHECK: GroupSMax i32
; CHECK: trunc i8
; CHECK: GroupBroadcast i32
; CHECK: GroupBroadcast i32
; CHECK-NOT: GroupBroadcast <
; RUN: --run-pass=sub-group-types --device=rusticl
; CHECK: GroupSMax i8
; CHECK: GroupBroadcast <2 x i32>
target triple = "spir64"

declare spir_func i8 @_Z20sub_group_reduce_maxc(i8)
declare spir_func <2 x i32> @_Z19sub_group_broadcastDv2_jj(<2 x i32>, i32)

define spir_func i8 @narrow(i8 %x) {
  %most = call spir_func i8 @_Z20sub_group_reduce_maxc(i8 %x)
  ret i8 %most
}

define spir_func <2 x i32> @pair(<2 x i32> %v) {
  %first = call spir_func <2 x i32> @_Z19sub_group_broadcastDv2_jj(<2 x i32> %v, i32 0)
  ret <2 x i32> %first
}
