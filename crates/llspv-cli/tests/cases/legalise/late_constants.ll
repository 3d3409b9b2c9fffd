; Constants that only legalisation makes: a length of zero, and a wide selector that nothing computes.
; CHECK-NOT: OpCopyMemorySized
; EXPECT: 0 2
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %nothing = extractelement <5 x i64> zeroinitializer, i32 3
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %nothing, i1 false)
  switch i113 -1, label %end [ i113 -1, label %taken ]
taken:
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 2, ptr addrspace(1) %out1
  br label %end
end:
  ret void
}

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
