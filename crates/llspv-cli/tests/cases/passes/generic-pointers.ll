; A function is cloned for each space that it is given, a slot takes the space of what it holds, and a pointer from
; memory is tested for its tag.
; RUN: --run-pass=generic-pointers --device=opencl3.0 --triple=spirv64
; CHECK: kernel void @k(
; CHECK: call i32 @get,
; CHECK: call i32 @get.spaces1,
; CHECK: lshr*61
; CHECK: inttoptr
; CHECK: define internal i32 @get(ptr(3)
; CHECK: define internal i32 @get.spaces1(ptr(1)
; CHECK-NOT: ptr(4
; RUN: --device=opencl3.0 --triple=spirv64
; CHECK-NOT: Generic
; RUN: --device=opencl1.2 --triple=spirv32
; CHECK: OpConstant*252
; CHECK-NOT: Generic

define spir_kernel void @k(ptr addrspace(3) %local, ptr addrspace(4) %buffer) {
  %generic = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %a = call i32 @get(ptr addrspace(4) %generic)
  %b = call i32 @get(ptr addrspace(4) %buffer)
  %unknown = load ptr addrspace(4), ptr addrspace(4) %buffer
  store i32 %a, ptr addrspace(4) %unknown
  ret void
}

define internal i32 @get(ptr addrspace(4) %p) {
  %slot = alloca ptr addrspace(4)
  %cast = addrspacecast ptr %slot to ptr addrspace(4)
  store ptr addrspace(4) %p, ptr addrspace(4) %cast
  %again = load ptr addrspace(4), ptr addrspace(4) %cast
  %x = load i32, ptr addrspace(4) %again
  ret i32 %x
}
