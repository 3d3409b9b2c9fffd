; On Rusticl the first variable of a space has the address zero, and is no null pointer.
; RUN: --device=rusticl
; EXPECT: 1 1
; ON: rusticl (the profile is its own)
target triple = "spir64"

@shared = internal addrspace(3) global i32 undef

define internal spir_func i32 @is_local(ptr addrspace(3) %pointer) noinline {
  %address = ptrtoint ptr addrspace(3) %pointer to i64
  %null = ptrtoint ptr addrspace(3) null to i64
  %differs = icmp ne i64 %address, %null
  %word = zext i1 %differs to i32
  ret i32 %word
}

define internal spir_func i32 @is_private(ptr addrspace(4) %pointer) noinline {
  %private = call spir_func ptr @__to_private(ptr addrspace(4) %pointer)
  %differs = icmp ne ptr %private, null
  %word = zext i1 %differs to i32
  ret i32 %word
}

declare spir_func ptr @__to_private(ptr addrspace(4))

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %own = alloca i32
  %local = call spir_func i32 @is_local(ptr addrspace(3) @shared)
  store i32 %local, ptr addrspace(1) %out
  %generic = addrspacecast ptr %own to ptr addrspace(4)
  %private = call spir_func i32 @is_private(ptr addrspace(4) %generic)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %private, ptr addrspace(1) %second
  ret void
}
