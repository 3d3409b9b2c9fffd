; The first node's link is made null by `memset`, and the second node points to the first.
; RUN: --run-pass=stored-nulls --device=rusticl
; CHECK: %next = load ptr(4)
; RUN: --device=rusticl
; EXPECT: 2
; ON: rusticl (the profile is its own)
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %nodes = alloca [2 x ptr]
  call void @llvm.memset.p0.i64(ptr align 8 %nodes, i8 0, i64 16, i1 false)
  %word = load i32, ptr addrspace(1) %in
  %one = and i32 %word, 1
  %second = getelementptr ptr, ptr %nodes, i32 %one
  store ptr %nodes, ptr %second
  br label %walk

walk:
  %node = phi ptr [ %second, %entry ], [ %next, %walk ]
  %seen = phi i32 [ 0, %entry ], [ %count, %walk ]
  %count = add i32 %seen, 1
  %next = load ptr, ptr %node
  %is_last = icmp eq ptr %next, null
  %is_lost = icmp eq i32 %count, 9
  %is_done = or i1 %is_last, %is_lost
  br i1 %is_done, label %done, label %walk

done:
  store i32 %count, ptr addrspace(1) %out
  ret void
}
