; ERROR: size_of_opaque_member.ll:9:3
; ERROR: `getelementptr` needs the size of `%outer`, which is or holds an opaque struct
target triple = "spir64"

%unknown = type opaque
%outer = type { i32, [2 x %unknown], i32 }

define spir_kernel void @test(ptr addrspace(1) %records) {
  %last = getelementptr %outer, ptr addrspace(1) %records, i64 0, i32 2
  store i32 0, ptr addrspace(1) %last
  ret void
}
