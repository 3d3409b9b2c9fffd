uint value;

__attribute__((constructor)) void start(void) { value = 10; }
__attribute__((destructor)) void stop(void) { printf("stopped at %u\n", value); }

kernel void step(global uint *out) { out[0] = ++value; }
