//! Every module that uses an inline function or a template has its own `linkonce_odr` copy. Without
//! `SPV_KHR_linkonce_odr` two exports of one name cannot be linked, so a module with kernels keeps its copies to itself.
//! A library exports them, since libclc and its like have that linkage on all that they offer.

use llspv_ir::{Linkage, Module};
use llspv_spirv::{Extension, Target};

pub fn internalise(module: &mut Module, target: &Target) {
    if target.allows(Extension::KhrLinkonceOdr)
        || !module.live_functions().any(|(_, function)| function.is_kernel())
    {
        return;
    }
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if function.linkage == Linkage::LinkOnceOdr {
            function.linkage = Linkage::Internal;
        }
    }
}
