; These allocations are in a loop, but none can be reached when the next is made, so none needs an extension.
; EXPECT: 18
target triple = "spir64"
define internal spir_func i32 @read(ptr %cell) {
  %value = load i32, ptr %cell
  ret i32 %value
}
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %sum3, %latch ]
  %kept_here = alloca i32
  store i32 %i, ptr %kept_here
  %a = load i32, ptr %kept_here
  %ended = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %ended)
  store i32 %i, ptr %ended
  %b = call spir_func i32 @read(ptr %ended)
  call void @llvm.lifetime.end.p0(i64 4, ptr %ended)
  %stack = call ptr @llvm.stacksave.p0()
  %scoped = alloca i32
  store i32 %i, ptr %scoped
  %c = call spir_func i32 @read(ptr %scoped)
  br label %latch
latch:
  call void @llvm.stackrestore.p0(ptr %stack)
  %sum1 = add i32 %sum, %a
  %sum2 = add i32 %sum1, %b
  %sum3 = add i32 %sum2, %c
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %done
done:
  store i32 %sum3, ptr addrspace(1) %out
  ret void
}
