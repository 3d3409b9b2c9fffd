; A pointer goes from a lane to a word before its vector. A lane that is only loaded keeps its address.
; RUN: --run-pass=lane-addresses --device=rusticl
; CHECK: getelementptr(i32)
; CHECK: getelementptr(i32)
; CHECK: getelementptr(<4 x i32>)*, i64 0, i64 1
; RUN: --device=rusticl
; EXPECT: 0x78dde6c4 0x3c6ef362
; ON: rusticl (the profile is its own)
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %zero = load i32, ptr addrspace(1) %out
  %step = sub i32 %zero, 3
  %lane = getelementptr <4 x i32>, ptr addrspace(1) %in, i64 1, i64 2
  %before = getelementptr i32, ptr addrspace(1) %lane, i32 %step
  %far = load i32, ptr addrspace(1) %before
  %second = getelementptr <4 x i32>, ptr addrspace(1) %in, i64 0, i64 1
  %near = load i32, ptr addrspace(1) %second
  store i32 %far, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %near, ptr addrspace(1) %out1
  ret void
}
