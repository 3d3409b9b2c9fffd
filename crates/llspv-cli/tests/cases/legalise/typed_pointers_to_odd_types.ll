; Odd types under typed pointers, in a struct that points to itself, by value and in an initialiser's address.
; ON: intel-cpu pocl+layer rusticl+layer
; EXPECT: 0x123456 0x1 0x18 0xabcdef
target triple = "spir64"

%node = type { i24, i1, %node addrspace(1)*, [0 x i64], <3 x i9> }
@last = internal addrspace(1) global %node { i24 1193046, i1 true, %node addrspace(1)* null, [0 x i64] zeroinitializer, <3 x i9> zeroinitializer }
@first = internal addrspace(1) global %node { i24 7, i1 false, %node addrspace(1)* @last, [0 x i64] zeroinitializer, <3 x i9> zeroinitializer }
@flag = internal addrspace(1) global i1 addrspace(1)* getelementptr (%node, %node addrspace(1)* @last, i32 0, i32 1)

define internal spir_func i24 @value(%node* byval(%node) %n) noinline {
  %p = getelementptr %node, %node* %n, i32 0, i32 0
  %x = load i24, i24* %p
  store i24 0, i24* %p
  ret i24 %x
}

define spir_kernel void @test(i32 addrspace(1)* %in, i32 addrspace(1)* %out) {
  %next = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* getelementptr (%node, %node addrspace(1)* @first, i32 0, i32 2)
  %whole = load %node, %node addrspace(1)* %next
  %x = extractvalue %node %whole, 0
  %xw = zext i24 %x to i32
  store i32 %xw, i32 addrspace(1)* %out
  %p = load i1 addrspace(1)*, i1 addrspace(1)* addrspace(1)* @flag
  %f = load i1, i1 addrspace(1)* %p
  %fw = zext i1 %f to i32
  %out1 = getelementptr i32, i32 addrspace(1)* %out, i32 1
  store i32 %fw, i32 addrspace(1)* %out1
  %out2 = getelementptr i32, i32 addrspace(1)* %out, i32 2
  store i32 ptrtoint (%node* getelementptr (%node, %node* null, i32 1) to i32), i32 addrspace(1)* %out2
  %copy = alloca %node
  %changed = insertvalue %node %whole, i24 11259375, 0
  store %node %changed, %node* %copy
  call spir_func i24 @value(%node* byval(%node) %copy)
  %y = call spir_func i24 @value(%node* byval(%node) %copy)
  %yw = zext i24 %y to i32
  %out3 = getelementptr i32, i32 addrspace(1)* %out, i32 3
  store i32 %yw, i32 addrspace(1)* %out3
  ret void
}
