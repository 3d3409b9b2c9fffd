; OpenCL copies between global and local memory alone, so these are functions of another module.
; CHECK: LinkageAttributes "_Z21async_work_group_copyPjPU3AS3Kjm9ocl_event" Import
; CHECK: LinkageAttributes "_Z29async_work_group_strided_copyPU3AS1jPU3AS1Kjmm9ocl_event" Import
; CHECK-NOT: OpGroupAsyncCopy
target triple = "spir64"

declare spir_func target("spirv.Event") @_Z21async_work_group_copyPjPU3AS3Kjm9ocl_event(ptr, ptr addrspace(3), i64, target("spirv.Event"))
declare spir_func target("spirv.Event") @_Z29async_work_group_strided_copyPU3AS1jPU3AS1Kjmm9ocl_event(ptr addrspace(1), ptr addrspace(1), i64, i64, target("spirv.Event"))

define spir_func void @copy(ptr %private, ptr addrspace(3) %local, ptr addrspace(1) %global, target("spirv.Event") %event) {
  call spir_func target("spirv.Event") @_Z21async_work_group_copyPjPU3AS3Kjm9ocl_event(ptr %private, ptr addrspace(3) %local, i64 4, target("spirv.Event") %event)
  call spir_func target("spirv.Event") @_Z29async_work_group_strided_copyPU3AS1jPU3AS1Kjmm9ocl_event(ptr addrspace(1) %global, ptr addrspace(1) %global, i64 4, i64 2, target("spirv.Event") %event)
  ret void
}
