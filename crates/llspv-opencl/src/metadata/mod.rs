//! Metadata, to and from execution modes, decorations and what a module says of its source.

pub(crate) mod arguments;
pub(crate) mod constructors;
mod decorations;
mod explicit_simd;
pub(crate) mod kernels;
mod nodes;
mod operands;
mod source;

use llspv_ir::{Module, Result};

use crate::options::{RecogniseOptions, SpellOptions};

pub(crate) fn recognise(module: &mut Module, options: &RecogniseOptions) -> Result<()> {
    source::recognise(module)?;
    kernels::recognise_listed_modes(module)?;
    explicit_simd::recognise(module)?;
    if !options.keep_constructor_lists {
        constructors::recognise(module)?;
    }
    for id in module.functions.ids() {
        if module.functions[id].is_kernel() {
            kernels::recognise_modes(module, id).map_err(|error| module.blame(id, error))?;
            operands::check_modes(module, &module.functions[id].modes)
                .map_err(|error| module.blame(id, error))?;
            arguments::recognise(module, id, options);
        }
    }
    decorations::recognise(module)
}

pub(crate) fn spell(module: &mut Module, options: &SpellOptions) {
    let kernels: Vec<_> =
        module.live_functions().filter(|(_, function)| function.is_kernel()).map(|(id, _)| id).collect();
    explicit_simd::spell(module);
    source::spell(module, &kernels);
    arguments::spell(module, &kernels, options);
    constructors::spell(module, &kernels);
    kernels::spell(module, &kernels, options.environment);
    decorations::spell(module);
}
