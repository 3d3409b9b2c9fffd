; A call passes a pointer where its callee has an integer of another width, and the other way round.
; EXPECT: 12
target triple = "spir64"

define spir_func ptr addrspace(1) @same(i32 %number) {
  %pointer = inttoptr i32 %number to ptr addrspace(1)
  ret ptr addrspace(1) %pointer
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pointer = inttoptr i64 12 to ptr addrspace(1)
  %short = call spir_func i16 @same(ptr addrspace(1) %pointer)
  %word = zext i16 %short to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}
