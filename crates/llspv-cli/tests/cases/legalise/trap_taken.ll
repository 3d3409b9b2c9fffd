; What follows a trap does not run, and what comes before it does.
; EXPECT: 1 0
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  %x = load i32, ptr addrspace(1) %in
  %bad = icmp ne i32 %x, 0
  br i1 %bad, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 2, ptr addrspace(1) %out1
  ret void
}

declare void @llvm.trap()
