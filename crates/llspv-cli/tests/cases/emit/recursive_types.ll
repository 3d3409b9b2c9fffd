; Typed input can point to a struct from inside it, in each of these ways.
; CHECK: OpTypeForwardPointer
; EXPECT: 5
target triple = "spir64-unknown-unknown"

%node = type { i32, %node*, %node**, %holder* }
%holder = type { [2 x %node] }

define spir_kernel void @test(i32 addrspace(1)* %in, i32 addrspace(1)* %out) {
  %first = alloca %node
  %value = getelementptr %node, %node* %first, i32 0, i32 0
  store i32 5, i32* %value
  %link = getelementptr %node, %node* %first, i32 0, i32 1
  store %node* %first, %node** %link
  %next = load %node*, %node** %link
  %again = getelementptr %node, %node* %next, i32 0, i32 0
  %result = load i32, i32* %again
  store i32 %result, i32 addrspace(1)* %out
  ret void
}
