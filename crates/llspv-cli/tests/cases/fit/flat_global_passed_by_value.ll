; Clang passes a global of a C program by value with no copy, and the parameter must stay private.
; EXPECT: 0xc 0x5
; RUN: --device=rusticl
; ON: rusticl (the profile is its own)
; RUN: --device=opencl1.2
; ON: intel-cpu pocl (Rusticl needs its own profile)
target triple = "spir64"

%pair = type { i32, i32 }

@pair = internal global %pair { i32 5, i32 7 }

define internal spir_func i32 @sum(ptr byval(%pair) align 4 %pair) noinline {
  %second = getelementptr %pair, ptr %pair, i32 0, i32 1
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  store i32 %sum, ptr %pair
  ret i32 %sum
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %sum = call spir_func i32 @sum(ptr byval(%pair) align 4 @pair)
  store i32 %sum, ptr addrspace(1) %out
  %first = load i32, ptr @pair
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %first, ptr addrspace(1) %next
  ret void
}
