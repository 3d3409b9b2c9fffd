; A variable that another module defines is shared with it. A constant may be copied.
; CHECK: LinkageAttributes "counter" Import
; CHECK-NOT: LinkageAttributes "step"
target triple = "spir64"

@counter = available_externally addrspace(1) global i32 0
@step = available_externally addrspace(1) constant i32 2

define spir_kernel void @test() {
  %step = load i32, ptr addrspace(1) @step
  store i32 %step, ptr addrspace(1) @counter
  ret void
}
