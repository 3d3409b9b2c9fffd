; A counter and a sum become phis. A variable whose address escapes stays.
; RUN: --run-pass=promotion --spirv-mem2reg
; CHECK: %kept = alloca
; CHECK: phi
; CHECK-NOT: %sum = alloca
; CHECK-NOT: %i = alloca
; RUN: --run-pass=promotion
; CHECK: %sum = alloca
; RUN: --spirv-mem2reg
; EXPECT: 45 7
target triple = "spir64"

define internal void @set(ptr %p) {
  store i32 7, ptr %p
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %sum = alloca i32
  %i = alloca i32
  %kept = alloca i32
  store i32 0, ptr %sum
  store i32 0, ptr %i
  call void @set(ptr %kept)
  br label %loop
loop:
  %n = load i32, ptr %i
  %more = icmp ult i32 %n, 10
  br i1 %more, label %step, label %done
step:
  %old = load i32, ptr %sum
  %new = add i32 %old, %n
  store i32 %new, ptr %sum
  %next = add i32 %n, 1
  store i32 %next, ptr %i
  br label %loop
done:
  %total = load i32, ptr %sum
  store i32 %total, ptr addrspace(1) %out
  %seven = load i32, ptr %kept
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %seven, ptr addrspace(1) %second
  ret void
}
