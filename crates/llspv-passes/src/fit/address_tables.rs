//! Takes tables of addresses out of constant memory, for the passes that must store those addresses at run time.
//!
//! Clang makes such a table of its own accord, from which to copy a function's array of pointers.
//!
//! ```text
//! @table = constant [2 x ptr] [@a, @b] in constant memory        the same in global memory
//!   memcpy %array, ptr constant @table                             memcpy %array, ptr global @table
//! ```

use llspv_ir::analysis::Holders;
use llspv_ir::{AddressSpace, Body, Error, GlobalId, Inst, Module, Result};

use super::program_scope_variables::forget_removed;
use crate::legalise::memory::placement::{Copies, is_read, redirect};
use crate::legalise::used_constants::used_constants;

/// Leaves no variable in constant memory whose value is among `holders`. `why` says more of the variable that this is
/// the address of, for the error if the table cannot move.
pub(crate) fn move_to_global_memory(module: &mut Module, holders: &Holders, why: &str) -> Result<()> {
    let is_table = |module: &Module, id: GlobalId| {
        let global = &module.globals[id];
        global.space() == AddressSpace::CONSTANT
            && global.initializer.is_some_and(|value| holders.contains(value))
    };
    let tables: Vec<GlobalId> =
        module.live_globals().map(|(id, _)| id).filter(|&id| is_table(module, id)).collect();
    if tables.is_empty() {
        return Ok(());
    }
    let mut copies = Copies::default();
    for id in module.functions_where(|_| true) {
        module.with_body(id, |module, body| {
            let reads_constant = |body: &Body, inst: Inst, operand: usize| {
                let space = module.types.space(body.type_of(module, body.operands(inst)[operand]));
                is_read(body, inst, operand) && space == Some(AddressSpace::CONSTANT)
            };
            let copy = |id| copies.of(module, id, AddressSpace::GLOBAL);
            redirect(module, body, AddressSpace::GLOBAL, reads_constant, |id| is_table(module, id), copy)
        })?;
    }
    let used = used_constants(module);
    for id in tables {
        let table = &module.globals[id];
        if used.contains(&table.address()) || !table.linkage.is_local() {
            let name = module.global_name(id);
            let message =
                format_args!("`{name}` is in constant memory, and holds the address of a variable {why}");
            return Err(Error::unsupported(message)
                .with_note("only a static one that is read where it is named can move to global memory")
                .with_hint("put it in global memory, or assign its addresses in a kernel")
                .at(table.pos));
        }
        module.globals[id].removed = true;
    }
    forget_removed(module);
    Ok(())
}
