; A frozen value is one value, though it comes from a variable that was never written or from an undefined argument.
; Without that, a driver takes the branch on it for undefined behaviour.
; CHECK: OpFunctionCall %void %either %uint_0
; EXPECT: 1 1
target triple = "spir64"
define internal spir_func void @either(i32 %value, ptr addrspace(1) %to) {
  %frozen = freeze i32 %value
  %is_zero = icmp eq i32 %frozen, 0
  br i1 %is_zero, label %zero, label %other
zero:
  store volatile i32 1, ptr addrspace(1) %to
  ret void
other:
  store i32 1, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %variable = alloca i32
  %unknown = load i32, ptr %variable
  %frozen = freeze i32 %unknown
  %difference = sub i32 %frozen, %frozen
  %one = add i32 %difference, 1
  store i32 %one, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  call spir_func void @either(i32 poison, ptr addrspace(1) %second)
  ret void
}
