; RUN: --spirv-ext=+SPV_KHR_untyped_pointers
; CHECK: Bitcast %count
; CHECK: OpSpecConstantComposite
target triple = "spir64"

@count = addrspace(1) global i32 1
@pair = addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) @count, i32 1 }
