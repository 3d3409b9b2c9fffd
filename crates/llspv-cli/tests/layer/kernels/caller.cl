__attribute__((overloadable)) int __spirv_SpecConstant(int id, int otherwise);
void store(global uint *out, uint value);

kernel void call(global uint *out) { store(out, __spirv_SpecConstant(3, 5)); }
