__attribute__((overloadable)) int __spirv_SpecConstant(int id, int otherwise);

kernel void put(global uint *out) { out[0] = __spirv_SpecConstant(3, 5); }
