//! What both writers do first: make a verified module one that the release could hold as it is, and list
//! its contents in an order that depends on nothing but those.

mod expressions;
mod instructions;
mod inventory;
mod mentions;
mod names;

pub(crate) use expressions::without_no_op_casts;
pub(crate) use instructions::{call_signature, written_flags};
pub(crate) use inventory::{Inventory, Numbering};
pub(crate) use names::UniqueNames;

use llspv_ir::{FuncId, Linkage, Module, Op, Result};

use crate::Release;
use crate::intrinsics::Speller;

/// A module that is ready to be written.
pub(crate) struct Prepared {
    pub module: Module,
    pub release: Release,
    pub inventory: Inventory,
    debug_functions: DebugFunctions,
}

/// `llvm.dbg.declare` and `llvm.dbg.value`, if the release and the module need them.
type DebugFunctions = [Option<FuncId>; 2];

impl Prepared {
    pub(crate) fn new(mut module: Module, release: Release) -> Result<Self> {
        module.typed_pointers = release.has_typed_pointers();
        names::link_globals(&mut module);
        if !release.has_nameless_debug_variables() {
            names::name_debug_variables(&mut module);
        }
        let removed = expressions::removed(&module, release)?;
        let mut speller = Speller::new(&module, release);
        let mut debug_functions = DebugFunctions::default();
        // Declaring a function changes the module, so that is done first, on one thread. The rest runs in parallel.
        for id in module.functions_where(|body| body.may_have_kind(instructions::become_calls(release))) {
            module.with_body(id, |module, body| {
                instructions::call_intrinsics(module, body, release, &mut speller, &mut debug_functions)
            })?;
        }
        module.for_each_body_in_parallel(
            || (),
            |(), module, _, body| {
                removed.compute_in(module, body);
                instructions::adapt(module, body, release)
            },
        )?;
        speller.finish(&mut module);
        make_declarations_external(&mut module);
        module.settle();
        let inventory = Inventory::new(&module, release)?;
        names::make_struct_names_unique(&mut module, &inventory.types.items);
        Ok(Self { module, release, inventory, debug_functions })
    }

    /// The function that a debug instruction calls; `None` if it is written as a record.
    pub(crate) fn debug_function(&self, op: Op) -> Option<FuncId> {
        self.debug_functions[usize::from(op == Op::DebugValue)]
    }
}

fn make_declarations_external(module: &mut Module) {
    let fix = |linkage: &mut Linkage, is_declaration| {
        if is_declaration && *linkage != Linkage::ExternWeak {
            *linkage = Linkage::External;
        }
    };
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        let is_declaration = function.is_declaration();
        fix(&mut function.linkage, is_declaration);
    }
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        fix(&mut global.linkage, global.initializer.is_none());
    }
}
