//! Internal to llspv: the conventions of OpenCL front ends and drivers.
//!
//! A front end says much through calls, struct names and metadata, each generation in its own way.
//! [`recognise`] turns all of that into the IR's one form, which is SPIR-V's: operations, handle types,
//! execution modes and decorations. [`spell`] turns that form into what a driver links against.
//!
//! A module imports only from the layers below its own:
//!
//! | Layer | Modules |
//! |---|---|
//! | Steps that need another's knowledge | `recovery`, which finds the handles among plain pointers |
//! | Steps | `annotations`, `enqueue`, `evidence`, `forward`, `handle_structs`, `reverse` |
//! | Conventions, each in both directions | `friendly` and `small_floats`, above `builtins`; `groups`, `metadata` |
//! | What a convention works with | `calls`: one call, one operation, and the declarations of builtins |
//! | Names and types | `handle_names` above `mangle` above `handles`; `names`, `options`, `values` |

mod annotations;
mod builtins;
mod calls;
mod enqueue;
mod evidence;
mod forward;
mod friendly;
pub mod groups;
mod handle_names;
mod handle_structs;
pub mod handles;
pub mod mangle;
mod metadata;
mod names;
mod options;
mod recovery;
mod reverse;
mod small_floats;
#[cfg(test)]
mod tests;
mod values;

use llspv_ir::{Module, Result};

use enqueue::CallForm;
pub use enqueue::is_block_function;
pub use metadata::constructors::recognise as recognise_constructors;
pub use options::{BuiltinFormat, Environment, RecogniseOptions, SpellOptions};

/// Brings a verified module from any front end to the canonical form, which is the same for every target.
pub fn recognise(module: &mut Module, options: &RecogniseOptions) -> Result<()> {
    annotations::recognise(module)?;
    metadata::kernels::mark_listed(module);
    metadata::arguments::check_size(module)?;
    forward::refuse_defined_intrinsics(module)?;
    handle_structs::to_target_types(module);
    recovery::run(module)?;
    handle_structs::default_to_read_only(module);
    handle_structs::check_uses(module)?;
    metadata::recognise(module, options)?;
    evidence::state_pointees(module);
    enqueue::recognise(module)?;
    forward::calls(module)?;
    forward::variables::run(module)
}

/// As [`recognise`], for a module that was lifted from SPIR-V. Some producers leave builtins as imports.
pub fn recognise_lifted(module: &mut Module, options: &RecogniseOptions) -> Result<()> {
    friendly::lifted::check(module)?;
    enqueue::check_lifted(module)?;
    if options.keep_constructor_lists {
        metadata::constructors::put_in_lists(module);
    }
    forward::calls(module)
}

/// Whether what follows `__spirv_` in a function's name is an instruction or a built-in variable.
pub fn names_instruction(name: &str) -> bool {
    friendly::Name::read(name).is_some()
}

/// Turns a module in the canonical form into plain LLVM IR.
pub fn spell(module: &mut Module, options: &SpellOptions) -> Result<()> {
    enqueue::spell(
        module,
        if options.environment == Environment::Spir20 { CallForm::Spir2 } else { CallForm::Clang },
    )?;
    reverse::operations(module, options)?;
    metadata::spell(module, options);
    handle_structs::from_target_types(module, options);
    Ok(())
}
