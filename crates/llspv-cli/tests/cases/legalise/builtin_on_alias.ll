; The alias has the type that the builtin needs, and what it names has another.
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 4
target triple = "spir64"

@bytes = internal addrspace(1) global [8 x i8] zeroinitializer, align 4
@exponent = internal alias i32, getelementptr (i8, ptr addrspace(1) @bytes, i64 4)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call spir_func float @_Z5frexpfPU3AS1i(float 8.0, ptr addrspace(1) @exponent)
  %exponent = load i32, ptr addrspace(1) @exponent
  store i32 %exponent, ptr addrspace(1) %out
  ret void
}

declare spir_func float @_Z5frexpfPU3AS1i(float, ptr addrspace(1))
