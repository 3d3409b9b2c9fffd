; Each format that suits the arguments gets a call of its own.
; RUN: --run-pass=printf-formats --device=rusticl
; CHECK: icmp eq*@yes
; CHECK: printf
; CHECK: icmp eq*@no
; CHECK: printf
; CHECK: phi i32*-1
; CHECK-NOT: icmp eq*@unsuitable
target triple = "spir64"

@yes = private addrspace(2) constant [7 x i8] c"yes %d\00"
@no = private addrspace(2) constant [3 x i8] c"no\00"
@unsuitable = private addrspace(2) constant [3 x i8] c"%s\00"
@table = private addrspace(2) constant [3 x ptr addrspace(2)] [ptr addrspace(2) @yes, ptr addrspace(2) @no, ptr addrspace(2) @unsuitable]
declare spir_func i32 @printf(ptr addrspace(2), ...)

define spir_func i32 @f(i32 %n) {
  %entry = getelementptr ptr addrspace(2), ptr addrspace(2) @table, i32 %n
  %format = load ptr addrspace(2), ptr addrspace(2) %entry
  %status = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 %n)
  ret i32 %status
}
