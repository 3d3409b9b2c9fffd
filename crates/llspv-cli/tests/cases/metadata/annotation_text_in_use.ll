; The text of an annotation goes with the annotation, unless the code reads it too.
; EXPECT: 0x00000069
target triple = "spir64"

@text = private constant [3 x i8] c"hi\00", section "llvm.metadata"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %variable = alloca i32
  call void @llvm.var.annotation.p0.p0(ptr %variable, ptr @text, ptr null, i32 0, ptr null)
  %place = getelementptr i8, ptr @text, i64 1
  %letter = load i8, ptr %place
  %code = zext i8 %letter to i32
  store i32 %code, ptr addrspace(1) %out
  ret void
}

declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
