; ERROR: cannot choose between sampled images
target triple = "spir64"

define target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @choose(i1 %which, target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %first, target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %second) {
  %chosen = select i1 %which, target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %first, target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %second
  ret target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %chosen
}
