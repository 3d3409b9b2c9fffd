; The callee changes its own copy of the struct, even when it is called through a pointer.
; ON: intel-cpu (the others have no function pointers)
; EXPECT: 7 7
; RUN: --spirv-ext=+SPV_INTEL_function_pointers
; RUN: --spirv-ext=+SPV_INTEL_function_pointers | -r | --spirv-ext=+SPV_INTEL_function_pointers
target triple = "spir64"

%Large = type { i32, [8 x i32] }

define spir_func i32 @take(ptr byval(%Large) align 4 %large) noinline {
  %first = load volatile i32, ptr %large
  store volatile i32 99, ptr %large
  ret i32 %first
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %large = alloca %Large
  %slot = alloca ptr
  store i32 7, ptr %large
  store volatile ptr @take, ptr %slot
  %function = load volatile ptr, ptr %slot
  %taken = call spir_func i32 %function(ptr byval(%Large) align 4 %large)
  store i32 %taken, ptr addrspace(1) %out
  %left = load volatile i32, ptr %large
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %left, ptr addrspace(1) %second
  ret void
}
