; RUN: -S | --to-binary
; EXPECT: 9
; RUN: -spirv-text | -to-binary
; EXPECT: 9
; RUN: --spirv-text
; CHECK: EntryPoint 6 * "test"
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %"a \22name\22\0Awith\5Cmarks") {
  store i32 9, ptr addrspace(1) %"a \22name\22\0Awith\5Cmarks"
  ret void
}
