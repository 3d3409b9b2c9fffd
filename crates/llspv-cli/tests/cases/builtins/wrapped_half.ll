; Without optimisation, SYCL's `half` is a struct that is passed and given back through memory.
; CHECK: OpGroupFAdd %half
; CHECK-NOT: Import
; EXPECT: 0x3e00
; ON: intel-cpu (the others lack half or work-group functions)
target triple = "spir64"

%half = type { half }

declare spir_func void @_Z17__spirv_GroupFAddjjN4sycl4halfE(ptr addrspace(4) sret(%half), i32, i32, ptr byval(%half))

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %given = alloca %half
  %result = alloca %half
  store half 1.5, ptr %given
  %generic = addrspacecast ptr %result to ptr addrspace(4)
  call spir_func void @_Z17__spirv_GroupFAddjjN4sycl4halfE(ptr addrspace(4) sret(%half) %generic, i32 2, i32 0, ptr byval(%half) %given)
  %bits = load i16, ptr %result
  %word = zext i16 %bits to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}
