; The host writes these, so none is constant, in constant memory, private to the module, or removed.
; CHECK: OpDecorate %table LinkageAttributes "table" Export
; CHECK: OpDecorate %unused LinkageAttributes "unused" Export
; CHECK: %read_only = OpVariable * CrossWorkgroup
; CHECK: %listed = OpVariable
; CHECK-NOT: OpDecorate %table Constant
; CHECK-NOT: %dead
target triple = "spir64"
@table = addrspace(1) externally_initialized constant [4 x i32] zeroinitializer, align 4
@unused = internal addrspace(1) externally_initialized global i32 0
@read_only = addrspace(2) externally_initialized constant i32 0
@listed = internal addrspace(1) global i32 0
@dead = private addrspace(1) constant i32 1
@dead_too = private addrspace(1) constant ptr addrspace(1) @dead
@llvm.compiler.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @listed], section "llvm.metadata"
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %first = load i32, ptr addrspace(1) @table
  %second = load i32, ptr addrspace(2) @read_only
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
