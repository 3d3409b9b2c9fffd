; ERROR: no constant that makes `ptr addrspace(4)` out of
target triple = "spir64"

@table = addrspace(2) constant i32 1
@start = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(2) @table to ptr addrspace(4))
