//! Joins modules that are in the canonical form into one, by LLVM's rules for linkage.
//!
//! ```text
//! a:  declare i32 @f(i32)                        define internal void @step() { … }
//!     define internal void @step() { … }         define i32 @f(i32) { … }
//! b:  define i32 @f(i32) { … }                   define internal void @step.1() { … }
//!     define internal void @step() { … }
//! ```
//!
//! `resolve` picks the symbol that each name will stand for, and `matching` checks the others against it. `import` copies
//! types, constants and metadata into the new module, to which the bodies move. `calls` then adapts each call that was
//! written for another declaration. [`Provenance`] leads later errors back to their inputs.

mod calls;
mod facts;
mod import;
mod matching;
mod provenance;
mod resolve;
mod symbols;

use llspv_ir::{AddressSpace, Error, Linkage, Module, Result};

use import::{Importer, Structs};
pub use provenance::Provenance;
use resolve::Resolution;
pub use resolve::note_definitions;

/// `names` are what errors call the `inputs`, of which there is at least one. An error's place is in terms of `provenance`.
pub fn link(mut inputs: Vec<Module>, names: &[&str], provenance: &mut Provenance) -> Result<Module> {
    inputs.iter_mut().for_each(|input| provenance.add_input(input));
    let mut bodies: Vec<_> = inputs.iter_mut().map(Module::take_bodies).collect();
    for (index, input) in inputs.iter().enumerate() {
        check_machine([&inputs[0], input], [names[0], names[index]])
            .map_err(|error| error.at(provenance.somewhere_in(index)))?;
    }
    let resolution = Resolution::of(&inputs, names)?;

    let mut linked = Module::default();
    (linked.triple, linked.layout) = (inputs[0].triple.clone(), inputs[0].layout.clone());
    linked.typed_pointers = inputs.iter().all(|input| input.typed_pointers);
    linked.input_bytes = inputs.iter().map(|input| input.input_bytes).sum();
    let structs = Structs::default();
    let mut importers: Vec<Importer> = inputs.iter().map(|input| Importer::new(input, &structs)).collect();

    symbols::declare(&mut linked, &mut importers, &resolution, names, provenance)?;
    for (index, (importer, bodies)) in importers.iter_mut().zip(&mut bodies).enumerate() {
        importer.import_metadata(&linked);
        symbols::define(&mut linked, importer, &resolution, index, bodies);
    }
    symbols::append_lists(&mut linked, &mut importers, &resolution, names)?;
    facts::merge(&mut linked, &mut importers);
    calls::adapt(&mut linked)?;
    remove_discardable_functions(&mut linked);
    Ok(linked)
}

/// Code is compiled for one layout of data, and cannot be moved to another.
fn check_machine(modules @ [first, other]: [&Module; 2], [first_name, name]: [&str; 2]) -> Result<()> {
    let [first_bits, bits] = modules.map(|module| module.layout.pointer_bits(AddressSpace::GLOBAL));
    if first_bits != bits {
        let message = format!("pointers have {first_bits} bits in {first_name}, but {bits} in {name}");
        return Err(Error::invalid(message).with_hint("compile every input for the same target"));
    }
    let structs = Structs::default();
    let mut importer = Importer::new(other, &structs);
    for ty in other.types.ids().filter(|ty| ty.has_ints() || ty.has_floats()) {
        if first.align_of(importer.ty(first, ty)) != other.align_of(ty) {
            let message = format!("{first_name} and {name} align `{}` differently", other.show(ty));
            return Err(Error::invalid(message).with_hint("compile every input for the same target"));
        }
    }
    Ok(())
}

/// As LLVM does, this takes from a library of inline functions only those that are used: the rest may have imports that
/// nothing defines. Without a kernel the result is itself a library, and keeps them all.
fn remove_discardable_functions(module: &mut Module) {
    use Linkage::{AvailableExternally, Internal, LinkOnce, LinkOnceOdr, Private};
    if !module.live_functions().any(|(_, function)| function.is_kernel()) {
        return;
    }
    let functions = module.live_functions().filter(|(_, function)| {
        !matches!(function.linkage, AvailableExternally | Internal | LinkOnce | LinkOnceOdr | Private)
            || function.is_kernel()
            || module.string_attribute(function.attributes, "referenced-indirectly").is_some()
    });
    let globals = module.live_globals().map(|(_, global)| global.address());
    let roots = functions.map(|(_, function)| function.address()).chain(globals).collect();
    module.remove_unreachable(roots);
}
