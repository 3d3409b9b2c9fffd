; ERROR: the program uses `@llvm.cmdline`, which only LLVM reads
target triple = "spir64"

@llvm.cmdline = private constant [4 x i8] c"-O2\00"

define spir_kernel void @test(ptr addrspace(1) %out) {
  %first = load i8, ptr @llvm.cmdline
  store i8 %first, ptr addrspace(1) %out
  ret void
}
