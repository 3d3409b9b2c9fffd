typedef struct {
  const global uint *words;
  uint count;
} span;

constant uint constant_table[] = {2, 3, 5, 7};
global uint global_table[] = {2, 3, 5, 7};

static uint stir(uint hash, uint word) { return (hash ^ hash >> 15) * 0x2c1b3c6du + word; }

static uint stir_span(uint hash, span seen) {
  for (uint i = 0; i < seen.count; i++) hash = stir(hash, seen.words[i]);
  return hash;
}

__attribute__((noinline)) static uint stir_span_apart(uint hash, span seen) { return stir_span(hash, seen); }

static uint group_number(void) {
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}

static uint next_in_group(void) {
  uint next = get_local_linear_id() + 1;
  return next < get_local_size(0) * get_local_size(1) * get_local_size(2) ? next : 0;
}
