; ERROR: no constant that makes `target("spirv.Sampler")`
target triple = "spir64"

@state = addrspace(1) global { target("spirv.Sampler"), i32 } zeroinitializer
