; Each member is loaded at its own offset, with the alignment that it has there.
; RUN: --run-pass=volatile-aggregates --device=intel-gpu
; CHECK: load volatile i32 %in, align 8
; CHECK: load volatile i32 *, align 4
; CHECK: load volatile i32 *, align 8
; RUN: --device=intel-gpu --spirv-max-version=1.4
; EXPECT: 0xdaa66d13 0x3c6ef362
; ON: intel-cpu (the profile is that of a GPU, which cannot be run)
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %all = load volatile { i32, [2 x i32] }, ptr addrspace(1) %in, align 8
  %third = extractvalue { i32, [2 x i32] } %all, 1, 1
  %second = extractvalue { i32, [2 x i32] } %all, 1, 0
  store i32 %third, ptr addrspace(1) %out
  %next = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %next
  ret void
}
