kernel void plain(global uint *out, uint count) { atomic_inc(out); }
