; Aliases of aliases and of parts of a variable; one of a function is still exported. `llvm.used` goes.
; CHECK: LinkageAttributes "twice" Export
; CHECK-NOT: llvm.used
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 40
target triple = "spir64"

@pair = internal addrspace(1) global [2 x i32] [i32 10, i32 20]
@second = internal alias i32, getelementptr ([2 x i32], ptr addrspace(1) @pair, i32 0, i32 1)
@again = internal alias i32, ptr addrspace(1) @second
@twice = alias i32 (i32), ptr @double
@llvm.used = appending global [1 x ptr] [ptr @double], section "llvm.metadata"

define internal spir_func i32 @double(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) @again
  %y = call spir_func i32 @twice(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
