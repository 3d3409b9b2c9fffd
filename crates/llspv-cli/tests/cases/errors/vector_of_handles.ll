; ERROR: SPIR-V has no vector of handles: `<2 x target("spirv.Event")>`
target triple = "spir"

%opencl.event_t = type opaque

define <2 x i1> @are_set(<2 x %opencl.event_t*> %events) {
  %set = icmp ne <2 x %opencl.event_t*> %events, zeroinitializer
  ret <2 x i1> %set
}
