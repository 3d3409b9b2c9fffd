; LLVM 23's byte types hold pointers, in lanes of any size.
; EXPECT: 0x9e3779b1 0x3c6ef362
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %bytes = bitcast ptr addrspace(1) %in to <8 x b8>
  %same = bitcast <8 x b8> %bytes to ptr addrspace(1)
  %first = load b32, ptr addrspace(1) %same
  store b32 %first, ptr addrspace(1) %out

  %pair = getelementptr i32, ptr addrspace(1) %in, <2 x i32> <i32 0, i32 1>
  %whole = bitcast <2 x ptr addrspace(1)> %pair to b128
  %halves = bitcast b128 %whole to <2 x b64>
  %high = extractelement <2 x b64> %halves, i32 1
  %next = bitcast b64 %high to ptr addrspace(1)
  %second = load i32, ptr addrspace(1) %next
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %second, ptr addrspace(1) %out1
  ret void
}
