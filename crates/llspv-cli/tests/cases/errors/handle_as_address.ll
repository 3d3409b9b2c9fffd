; ERROR: handle_as_address.ll:8:3
; ERROR: is the handle, and no address
target triple = "spir"

%opencl.event_t = type opaque

define void @wipe(%opencl.event_t* %event) {
  call void @llvm.memset.p0s_opencl.event_ts.i32(%opencl.event_t* %event, i8 0, i32 4, i1 false)
  ret void
}

declare void @llvm.memset.p0s_opencl.event_ts.i32(%opencl.event_t*, i8, i32, i1)
