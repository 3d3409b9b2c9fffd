; PoCL keeps the work-group functions that it has, and a sub-group's are never touched.
; RUN: --run-pass=work-group-functions --device=pocl
; CHECK: call*@work_group.GroupIAdd.Reduce
; CHECK: GroupSMax
; CHECK: GroupUMin
; CHECK: ControlBarrier
; RUN: --run-pass=work-group-functions --device=rusticl
; CHECK: call*@work_group.GroupIAdd.Reduce
; CHECK: call*@work_group.GroupSMax.InclusiveScan
; CHECK: GroupUMin
target triple = "spir64"

declare spir_func i8 @_Z17__spirv_GroupIAddiic(i32, i32, i8)
declare spir_func i32 @_Z29work_group_scan_inclusive_maxi(i32)
declare spir_func i32 @_Z20sub_group_reduce_minj(i32)

define spir_func i32 @f(i8 %x) {
  %sum = call spir_func i8 @_Z17__spirv_GroupIAddiic(i32 2, i32 0, i8 %x)
  %wide = zext i8 %sum to i32
  %most = call spir_func i32 @_Z29work_group_scan_inclusive_maxi(i32 %wide)
  %least = call spir_func i32 @_Z20sub_group_reduce_minj(i32 %most)
  ret i32 %least
}
