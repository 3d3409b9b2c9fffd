; Every work-item has the same pointer. Rusticl 26.2 would load through its tag, in the arm for global memory.
; RUN: --run-pass=generic-pointers --device=rusticl
; CHECK: load volatile i64
; RUN: --device=rusticl
; EXPECT: 5
target triple = "spir64"

@choices = internal addrspace(2) constant [2 x i8] c"\00\01"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %own = alloca i8
  store i8 5, ptr %own
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %groups = call spir_func i64 @_Z14get_num_groupsj(i32 0)
  %place = getelementptr i8, ptr addrspace(2) @choices, i64 %groups
  %choice = load i8, ptr addrspace(2) %place
  %is_private = icmp eq i8 %choice, 1
  %either = select i1 %is_private, ptr addrspace(4) %private, ptr addrspace(4) %global
  %value = load i8, ptr addrspace(4) %either
  store i8 %value, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z14get_num_groupsj(i32)
