; A constant pointer cast to a generic one: a read goes round the cast, and a function gets a copy of the data.
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 6 6
target triple = "spir64"

@table = internal addrspace(2) constant [2 x i32] [i32 5, i32 6]

define internal spir_func i32 @read(ptr addrspace(4) %p) noinline {
  %x = load i32, ptr addrspace(4) %p
  ret i32 %x
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %word = load i32, ptr addrspace(1) %in
  %one = and i32 %word, 1
  %p = getelementptr i32, ptr addrspace(4) addrspacecast (ptr addrspace(2) @table to ptr addrspace(4)), i32 %one
  %x = load i32, ptr addrspace(4) %p
  %y = call spir_func i32 @read(ptr addrspace(4) %p)
  store i32 %x, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %y, ptr addrspace(1) %out1
  ret void
}
