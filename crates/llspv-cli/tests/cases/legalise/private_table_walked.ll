; A table in address space 0 that is only read needs no generic pointers, even if a loop walks it.
; CHECK: OpVariable * UniformConstant
; CHECK-NOT: Generic
; EXPECT: 10 3 4
target triple = "spir64"

@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %at = phi ptr [ @table, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %x = load i32, ptr %at
  %total = add i32 %sum, %x
  %next = getelementptr i32, ptr %at, i32 1
  %done = icmp eq ptr %next, getelementptr (i8, ptr @table, i64 16)
  br i1 %done, label %end, label %loop
end:
  store i32 %total, ptr addrspace(1) %out
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %rest, ptr getelementptr (i8, ptr @table, i64 8), i64 8, i1 false)
  ret void
}

declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
