; Global and local pointers cast to address space 0, and an address made from null, which is no table's.
; CHECK-NOT: OpGenericCastToPtr
; EXPECT: 0x9e3779b1 5 0x9e3779b1 6
target triple = "spir64"

@shared = internal addrspace(3) global i32 undef
@table = private constant i32 6

define internal spir_func i32 @read(ptr %p) noinline {
  %x = load i32, ptr %p
  ret i32 %x
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %flat = addrspacecast ptr addrspace(1) %in to ptr
  %x = call spir_func i32 @read(ptr %flat)
  store i32 %x, ptr addrspace(1) %out
  store i32 5, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  %y = call spir_func i32 @read(ptr addrspacecast (ptr addrspace(3) @shared to ptr))
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %y, ptr addrspace(1) %out1
  %number = ptrtoint ptr addrspace(1) %in to i64
  %again = getelementptr i8, ptr addrspace(1) null, i64 %number
  %z = load volatile i32, ptr addrspace(1) %again
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %z, ptr addrspace(1) %out2
  %w = load i32, ptr @table
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %w, ptr addrspace(1) %out3
  ret void
}
