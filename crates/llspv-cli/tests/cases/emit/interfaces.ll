; From SPIR-V 1.4 an entry point lists every variable that it reaches, through calls and initialisers too.
; RUN:
; CHECK: OpEntryPoint Kernel %test "test" %pointee %pointer %__spirv_BuiltInGlobalInvocationId
; CHECK-NOT: OpEntryPoint*%unused
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 42
; RUN: --spirv-max-version=1.3
; CHECK: OpEntryPoint Kernel %test "test" %__spirv_BuiltInGlobalInvocationId
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 42
target triple = "spir64-unknown-unknown"

@unused = addrspace(1) global i32 1
@pointer = addrspace(1) global ptr addrspace(1) @pointee
@pointee = internal addrspace(1) global i32 41

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func i32 @read() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %base = load ptr addrspace(1), ptr addrspace(1) @pointer
  %address = getelementptr i32, ptr addrspace(1) %base, i64 %id
  %value = load i32, ptr addrspace(1) %address
  ret i32 %value
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %value = call spir_func i32 @read()
  %next = add nsw i32 %value, 1
  store i32 %next, ptr addrspace(1) %out
  ret void
}
