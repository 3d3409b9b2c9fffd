; Formats and strings outside constant memory are copied there, unless the extension lets them stay.
; RUN:
; CHECK-NOT: OpExtension
; ON: intel-cpu (the others take no format chosen at run time)
; STDOUT: odd word
; STDOUT: flat 7
; RUN: --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space
; CHECK: OpExtension "SPV_EXT_relaxed_printf_string_address_space"
target triple = "spir64"

@odd = private addrspace(1) constant [8 x i8] c"odd %s\0A\00"
@even = private addrspace(1) constant [9 x i8] c"even %s\0A\00"
@word = private addrspace(1) constant [5 x i8] c"word\00"
@flat = private constant [9 x i8] c"flat %d\0A\00"
declare spir_func i32 @printf(ptr addrspace(4), ...)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %is_odd = trunc i32 %x to i1
  %chosen = select i1 %is_odd, ptr addrspace(1) @odd, ptr addrspace(1) @even
  %format = addrspacecast ptr addrspace(1) %chosen to ptr addrspace(4)
  call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %format, ptr addrspace(1) @word)
  call spir_func i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr @flat to ptr addrspace(4)), i32 7)
  ret void
}
