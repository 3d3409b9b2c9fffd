; A table of functions, where the generic address space is 0.
; RUN: --spirv-max-version=1.4 --address-spaces=generic=0,private=4 --spirv-ext=+SPV_INTEL_function_pointers
; EXPECT: 11
; ON: intel-cpu (the others lack function pointers)
target triple = "spir64"

@methods = internal constant [2 x ptr] [ptr @five, ptr @eleven]

define internal i32 @five() { ret i32 5 }
define internal i32 @eleven() { ret i32 11 }

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %method = load ptr, ptr getelementptr (ptr, ptr @methods, i32 1)
  %value = call i32 %method()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
