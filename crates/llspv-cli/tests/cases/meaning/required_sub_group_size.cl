// A capability that another implies is not declared: Rusticl refuses a module that declares DeviceEnqueue.
// ON: intel-cpu rusticl (PoCL has no sub-groups of this size in a group of one)
// CHECK: OpCapability SubgroupDispatch
// CHECK-NOT: OpCapability DeviceEnqueue
// EXPECT: 0x9e3779b1
__attribute__((intel_reqd_sub_group_size(8)))
kernel void test(global uint *in, global uint *out) { out[0] = in[0]; }
