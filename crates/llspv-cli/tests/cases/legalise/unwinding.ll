; Unoptimised Rust keeps its landing pads, and Zig's stack traces ask for return addresses. Nothing unwinds on a device.
; EXPECT: 42 1
target triple = "spir64"

declare i32 @rust_eh_personality(...)
declare ptr @llvm.returnaddress(i32)

define internal i32 @twice(i32 %x) {
  %y = mul i32 %x, 2
  ret i32 %y
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) personality ptr @rust_eh_personality {
entry:
  %value = invoke i32 @twice(i32 21) to label %normal unwind label %pad
normal:
  store i32 %value, ptr addrspace(1) %out
  %caller = call ptr @llvm.returnaddress(i32 0)
  %is_unknown = icmp eq ptr %caller, null
  %word = zext i1 %is_unknown to i32
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  invoke void @llvm.donothing() to label %last unwind label %pad
last:
  store i32 %word, ptr addrspace(1) %second
  ret void
pad:
  %from = phi i32 [ 1, %entry ], [ 2, %normal ]
  %thrown = landingpad { ptr, i32 } cleanup
  store i32 %from, ptr addrspace(1) %out
  resume { ptr, i32 } %thrown
}
