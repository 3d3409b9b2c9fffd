; ERROR: the module is for `x86_64-pc-linux-gnu`, not for an OpenCL device
; ERROR: --target=spir64
target triple = "x86_64-pc-linux-gnu"
