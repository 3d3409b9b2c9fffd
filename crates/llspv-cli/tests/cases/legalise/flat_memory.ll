; Addresses of globals in address space 0 are kept in a table, passed to a function and mixed with a variable's.
; CHECK-NOT: OpGenericCastToPtr %_ptr_Function_uchar
; ON: intel-cpu (a pointer in an initialiser crashes PoCL, and Rusticl takes no initialiser)
; EXPECT: 12 23 34 5
target triple = "spir64"

@a = internal global i32 11
@b = internal constant i32 22
@both = internal constant [2 x ptr] [ptr @a, ptr @b]

define internal spir_func i32 @after(ptr %p) noinline {
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  ret i32 %y
}

define internal spir_func i32 @copied(ptr byval(i32) %p) noinline {
  %y = call spir_func i32 @after(ptr %p)
  ret i32 %y
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %own = alloca i32
  store i32 33, ptr %own
  %word = load i32, ptr addrspace(1) %in
  %one = and i32 %word, 1
  %slot = getelementptr ptr, ptr @both, i32 %one
  %second = load ptr, ptr %slot
  %x = call spir_func i32 @after(ptr @a)
  %y = call spir_func i32 @after(ptr %second)
  %z = call spir_func i32 @after(ptr %own)
  store i32 4, ptr @a
  %w = call spir_func i32 @copied(ptr byval(i32) @a)
  store i32 %x, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %y, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %z, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %w, ptr addrspace(1) %out3
  ret void
}
