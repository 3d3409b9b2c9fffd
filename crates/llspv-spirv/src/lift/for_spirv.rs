//! Finishes a module that will be written as SPIR-V again, so that it says what its input said.

use llspv_grammar::{Capability, Decoration};
use llspv_ir::{Decorated, Inst, Module};

use super::Lifter;

impl Lifter<'_> {
    pub(super) fn finish_for_spirv(&mut self) {
        let module = &mut self.module;
        // The kernels that forbid contraction have a mode that says so, and the others must not gain one.
        if !self.source.decorations.has(Decoration::NoContraction) {
            module.named_metadata.push((module.strings.intern(Module::ALLOWS_CONTRACTION), Vec::new()));
        }
        // Debug information writes its own strings, if it is kept.
        if module.named_md("llvm.dbg.cu").is_some() {
            module.spirv.strings.retain(|&text| module.strings[text].starts_with(b"kernel_arg_"));
        }
        remove_shader_decorations(module);
    }
}

/// Some producers put these in kernels, where they mean nothing. `NoContraction` has become an execution mode.
fn remove_shader_decorations(module: &mut Module) {
    let is_for_kernels =
        |decorated: &Decorated| decorated.kind.entry().capabilities() != [Capability::Shader];
    module.spirv.member_decorations.retain(|(_, _, it)| is_for_kernels(it));
    for id in module.globals.ids() {
        module.globals[id].decorations.retain(is_for_kernels);
    }
    for id in module.functions.ids() {
        module.functions[id].decorations.retain(is_for_kernels);
        module.functions[id].param_decorations.retain(|(_, it)| is_for_kernels(it));
        let Some(body) = module.body_mut(id).filter(|body| body.has_decorations()) else { continue };
        for inst in (0..body.inst_count()).map(Inst::new) {
            let kept = body.take_decorations(inst).into_iter().filter(is_for_kernels);
            kept.for_each(|decoration| body.decorate(inst, decoration));
        }
    }
}
