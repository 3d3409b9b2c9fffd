; OpenCL C++ gives a pipe's storage as the address of a global with its size, alignment and capacity.
; `spirv-val` takes OpConstantPipeStorage for no constant, so the SPIR-V here is text.
; RUN: -S
; CHECK: OpConstantPipeStorage * 16 8 4
; CHECK: OpCreatePipeFromPipeStorage
; RUN: -S | -r --llvm-version=14 | -S
; CHECK: OpConstantPipeStorage * 16 8 4
; CHECK: OpCreatePipeFromPipeStorage
; RUN: -S | -r -S
; CHECK: %spirv.ConstantPipeStorage { i32 16, i32 8, i32 4 }
target triple = "spir64"

%spirv.ConstantPipeStorage = type { i32, i32, i32 }
%spirv.PipeStorage = type opaque
%spirv.Pipe._0 = type opaque
%storage = type { %spirv.PipeStorage addrspace(1)* }

@operands = internal addrspace(1) global %spirv.ConstantPipeStorage { i32 16, i32 8, i32 4 }
@packets = addrspace(1) global %storage { %spirv.PipeStorage addrspace(1)* bitcast (%spirv.ConstantPipeStorage addrspace(1)* @operands to %spirv.PipeStorage addrspace(1)*) }

declare spir_func %spirv.Pipe._0 addrspace(1)* @_Z38__spirv_CreatePipeFromPipeStorage_readPU3AS119__spirv_PipeStorage(%spirv.PipeStorage addrspace(1)*)

define spir_kernel void @test() {
  %storage = load %spirv.PipeStorage addrspace(1)*, %spirv.PipeStorage addrspace(1)* addrspace(1)* getelementptr (%storage, %storage addrspace(1)* @packets, i32 0, i32 0)
  call spir_func %spirv.Pipe._0 addrspace(1)* @_Z38__spirv_CreatePipeFromPipeStorage_readPU3AS119__spirv_PipeStorage(%spirv.PipeStorage addrspace(1)* %storage)
  ret void
}
