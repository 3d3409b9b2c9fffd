//! Internal to llspv: the conventions of OpenCL front ends and drivers.
//!
//! A front end says much through calls, struct names and metadata, each generation in its own way.
//! [`recognise`] turns all of that into the IR's one form, which is SPIR-V's: operations, handle types,
//! execution modes and decorations. [`spell`] turns that form into what a driver links against.

mod annotations;
mod builtins;
mod enqueue;
mod evidence;
mod forward;
mod friendly;
pub mod handles;
pub mod mangle;
mod metadata;
mod names;
mod reverse;
mod small_floats;
#[cfg(test)]
mod tests;
mod values;

use llspv_ir::{Module, Result};

use enqueue::CallForm;
pub use enqueue::is_block_function;

#[derive(Clone, Debug, Default)]
pub struct RecogniseOptions {
    /// Keep `kernel_arg_type` and `kernel_arg_type_qual` as `OpString`s, which [`spell`] reads.
    pub preserve_kernel_arg_types: bool,
}

#[derive(Clone, Debug)]
pub struct SpellOptions {
    pub environment: Environment,
    /// The LLVM release that the output is for. Those before 17 have no target types.
    pub llvm_release: u32,
    /// How built-in variables appear in [`Environment::SpirvFriendly`].
    pub builtin_format: BuiltinFormat,
    /// Write `kernel_arg_name`.
    pub kernel_arg_names: bool,
}

/// The set of builtins that a driver has.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Environment {
    #[default]
    OpenCl12,
    OpenCl20,
    /// OpenCL 2.0 with the mangling, handles and metadata of SPIR 2.0.
    Spir20,
    /// A `__spirv_*` function for each instruction.
    SpirvFriendly,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum BuiltinFormat {
    #[default]
    Function,
    Global,
}

/// Brings a verified module from any front end to the canonical form, which is the same for every target.
pub fn recognise(module: &mut Module, options: &RecogniseOptions) -> Result<()> {
    annotations::recognise(module)?;
    metadata::kernels::mark_listed(module);
    metadata::arguments::afford(module)?;
    handles::structs::to_target_types(module);
    handles::recover::run(module)?;
    handles::structs::settle_vague(module);
    handles::structs::check_uses(module)?;
    metadata::recognise(module, options)?;
    evidence::state_pointees(module);
    enqueue::recognise(module)?;
    forward::calls(module)?;
    forward::variables::run(module)
}

/// Turns a module in the canonical form into plain LLVM IR.
pub fn spell(module: &mut Module, options: &SpellOptions) -> Result<()> {
    enqueue::spell(
        module,
        if options.environment == Environment::Spir20 { CallForm::Spir2 } else { CallForm::Clang },
    )?;
    reverse::operations(module, options)?;
    metadata::spell(module, options);
    handles::structs::from_target_types(module, options);
    Ok(())
}
