; ERROR: SPIR-V has no way to run `setup`
target triple = "spir64"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @setup, ptr null }]

define internal spir_func void @setup() {
  ret void
}
