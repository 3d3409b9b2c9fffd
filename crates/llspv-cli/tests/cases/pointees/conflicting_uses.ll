; One pointer is read as three types, and meets another in a phi. Each other type costs one cast.
; CHECK: %in = OpFunctionParameter %_ptr_CrossWorkgroup_v2uint
; EXPECT: 0x79b1 0x9e3779b1 0xdaa66d13
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %half = load i16, ptr addrspace(1) %in
  store i16 %half, ptr addrspace(1) %out
  %word = load i32, ptr addrspace(1) %in
  %out.1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 %word, ptr addrspace(1) %out.1
  %later = getelementptr <2 x i32>, ptr addrspace(1) %in, i64 1
  %is_zero = icmp eq i32 %word, 0
  br i1 %is_zero, label %join, label %other
other:
  br label %join
join:
  %either = phi ptr addrspace(1) [ %out.1, %entry ], [ %later, %other ]
  %last = load float, ptr addrspace(1) %either
  %out.2 = getelementptr float, ptr addrspace(1) %out, i64 2
  store float %last, ptr addrspace(1) %out.2
  ret void
}
