; As AdaptiveCpp numbers them: generic is 0 and private is 4.
; RUN: --address-spaces=generic=0,private=4
; CHECK: OpPtrCastToGeneric
; EXPECT: 0x9e3779b1
target datalayout = "e-i64:64-A4"
target triple = "spir64-unknown-unknown"

define internal spir_func void @copy(ptr %to, ptr %from) noinline {
  %word = load i32, ptr %from
  store i32 %word, ptr %to
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(4)
  %private = addrspacecast ptr addrspace(4) %slot to ptr
  %from = addrspacecast ptr addrspace(1) %in to ptr
  %to = addrspacecast ptr addrspace(1) %out to ptr
  call spir_func void @copy(ptr %private, ptr %from)
  call spir_func void @copy(ptr %to, ptr %private)
  ret void
}
