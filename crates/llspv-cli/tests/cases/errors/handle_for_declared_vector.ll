; The call fits neither the builtin nor its declaration, and no cast makes a vector of a handle.
; ERROR: the call does not match its callee
target triple = "spir64"

declare spir_func float @__spirv_ocl_sincos(<2 x i32>, ptr)

define spir_func void @user(target("spirv.Event") %angle, ptr %cosine) {
  call spir_func float @__spirv_ocl_sincos(target("spirv.Event") %angle, ptr %cosine)
  ret void
}
