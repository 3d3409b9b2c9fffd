; Until a function is linked, its own ids are the words from 0x80000000 to 0xc0000000. A literal or a word of a name may
; be one of those too, and must stay as it is.
; RUN:
; CHECK: OpName * "abcé"
; CHECK: OpName * "größe"
; CHECK: OpSwitch * 2147483648 * 3221225471 * 3221225472 * 3221225473
; EXPECT: 0x1 0x2 0x3 0x4 0x0
target triple = "spir64-unknown-unknown"

define spir_func i32 @which(i32 %"abc\C3\A9") noinline {
  switch i32 %"abc\C3\A9", label %end [
    i32 u0x80000000, label %"gr\C3\B6\C3\9Fe"
    i32 u0xbfffffff, label %second
    i32 u0xc0000000, label %third
    i32 u0xc0000001, label %fourth
  ]
"gr\C3\B6\C3\9Fe":
  br label %end
second:
  br label %end
third:
  br label %end
fourth:
  br label %end
end:
  %r = phi i32 [ 0, %0 ], [ 1, %"gr\C3\B6\C3\9Fe" ], [ 2, %second ], [ 3, %third ], [ 4, %fourth ]
  ret i32 %r
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %r0 = call spir_func i32 @which(i32 u0x80000000)
  %p0 = getelementptr i32, ptr addrspace(1) %out, i64 0
  store i32 %r0, ptr addrspace(1) %p0
  %r1 = call spir_func i32 @which(i32 u0xbfffffff)
  %p1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %r1, ptr addrspace(1) %p1
  %r2 = call spir_func i32 @which(i32 u0xc0000000)
  %p2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %r2, ptr addrspace(1) %p2
  %r3 = call spir_func i32 @which(i32 u0xc0000001)
  %p3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %r3, ptr addrspace(1) %p3
  %r4 = call spir_func i32 @which(i32 u0x80000001)
  %p4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %r4, ptr addrspace(1) %p4
  ret void
}
