; An alias stands for what it names, whatever it is called.
; EXPECT: 7 9
target triple = "spir64"

@table = internal addrspace(2) constant i32 9
@llvm.table = alias i32, ptr addrspace(2) @table
@llvm.ctpop.i32 = alias i32 (i32), ptr @seven

define internal i32 @seven(i32 %unused) {
  ret i32 7
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %called = call i32 @llvm.ctpop.i32(i32 1)
  store i32 %called, ptr addrspace(1) %out
  %loaded = load i32, ptr addrspace(2) @llvm.table
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %loaded, ptr addrspace(1) %out1
  ret void
}
