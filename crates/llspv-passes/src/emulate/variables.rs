//! Moves program-scope variables into a buffer that the layer allocates, for a device that has none.
//!
//! ```text
//! @count = global i32 7 in global memory        @count.first = constant i32 7 in constant memory
//!                                               define kernel @__llspv_variables_0(%variables) { copy @count.first to %variables }
//! define kernel @k() { load @count }            define kernel @k(%variables) { load %variables }
//! ```
//!
//! If no variable is written, they all [move to constant memory](crate::fit::program_scope_variables) instead, which needs
//! no help. Otherwise all come here, since one that is only read may hold the address of one that is written.

use llspv_grammar::Features;
use llspv_ir::analysis::Holders;
use llspv_ir::{
    AddressSpace, Align, Body, Builder, Const, Error, Global, GlobalId, IdMap, Inst, Module, Op, Result, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hidden::{self, Hidden};
use super::layout::INBOX_ALIGN;
use super::record::{Parameter, Role};
use crate::fit::initializer_addresses::{Relocation, take_addresses};
use crate::fit::{address_tables, program_scope_variables};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "emulate-variables", needs: Invariants::LEGAL_BODIES, leaves: Invariants::EMULATED, run };

const VARIABLES: Hidden = Hidden { kind: Parameter::Variables, name: "variables" };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.options.for_layer || session.profile.has(Features::PROGRAM_SCOPE_VARIABLES) {
        return Ok(Changed::No);
    }
    program_scope_variables::remove_unused(module);
    if program_scope_variables::are_all_movable(module) {
        return Ok(Changed::Yes);
    }
    // The address of the buffer is known only at run time, when nothing can write constant memory.
    let holders = Holders::of_variables(module, |id| is_moved(&module.globals[id]));
    let why = "that moves to the layer's buffer";
    address_tables::move_to_global_memory(module, &holders, why)?;
    let (offsets, size) = lay_out(module)?;
    session.kernels.record.variable_bytes = size;
    define_first_values(module, session, &offsets)?;

    let computed = Holders::of_variables(module, |id| offsets.get(id).is_some());
    let uses_one = |body: &Body| body.any(|inst| is_user(body, inst, &computed));
    // A child that uses no variable by name may have captured a pointer to one.
    let children = session.kernels.with_role(|role| matches!(role, Role::Child | Role::Delivery));
    let users = [module.functions_where(uses_one), children].concat();
    let purpose = "uses a program-scope variable";
    for id in hidden::add(module, &mut session.kernels, users, &[VARIABLES], purpose)? {
        module.with_body(id, |module, body| {
            redirect(module, body, &offsets, &computed);
            Ok(())
        })?;
    }
    offsets.iter().for_each(|(id, _)| module.globals[id].removed = true);
    program_scope_variables::forget_removed(module);
    Ok(Changed::Yes)
}

fn is_moved(global: &Global) -> bool {
    global.space() == AddressSpace::GLOBAL && global.initializer.is_some()
}

fn align_of(module: &Module, id: GlobalId) -> Align {
    module.globals[id].align.unwrap_or(Align::ONE).max(module.align_of(module.globals[id].ty()))
}

/// Gives the offset of each variable that the module defines, and the size of them all.
fn lay_out(module: &Module) -> Result<(IdMap<GlobalId, u64>, u64)> {
    let (mut offsets, mut end) = (IdMap::default(), 0_u64);
    for (id, global) in module.live_globals().filter(|(_, global)| is_moved(global)) {
        let align = align_of(module, id);
        if align.bytes() > INBOX_ALIGN.into() {
            return Err(
                Error::limit("the alignment of a variable in the layer's buffer", INBOX_ALIGN).at(global.pos)
            );
        }
        offsets.insert(id, align.round_up(end));
        end = align.round_up(end).saturating_add(module.size_of(global.ty()).max(1));
        if end > u32::MAX.into() {
            return Err(
                Error::limit("the size of the variables in the layer's buffer", u32::MAX).at(global.pos)
            );
        }
    }
    Ok((offsets, end))
}

/// Adds the kernel that fills the buffer. It copies plain data from constant memory, and then stores the addresses.
fn define_first_values(
    module: &mut Module,
    session: &mut Session,
    offsets: &IdMap<GlobalId, u64>,
) -> Result<()> {
    let holders = Holders::of_variables(module, |_| true);
    let (mut copies, mut relocations) = (Vec::new(), Vec::new());
    for (variable, _) in offsets.iter() {
        let global = &module.globals[variable];
        let whole = Relocation { variable, offset: 0, value: global.initializer.expect("it is defined") };
        let data =
            take_addresses(module, &holders, whole, &mut relocations).map_err(|it| it.at(global.pos))?;
        if !module.is_null(data) && !module.is_undefined(data) {
            let name = module.strings.intern([module.global_name(variable), &b".first"[..]].concat());
            let align = align_of(module, variable);
            copies.push((variable, module.add_constant_global(name, data, AddressSpace::CONSTANT, align)));
        }
    }
    if !copies.is_empty() || !relocations.is_empty() {
        session.kernels.define(module, Role::Variables, &[], |b, _| {
            copies.into_iter().for_each(|(variable, first)| copy(b, variable, first));
            relocations.into_iter().for_each(|relocation| relocation.store(b));
        });
    }
    Ok(())
}

fn copy(b: &mut Builder, variable: GlobalId, first: GlobalId) {
    let (module, align) = (b.module, align_of(b.module, variable));
    let [target, source] = [variable, first].map(|id| module.globals[id].address().into());
    let size = b.int(module.size_type(), module.size_of(module.globals[variable].ty()));
    b.push(Op::MemCopy { target: align, source: align }, Type::VOID, &[target, source, size]);
}

fn constants(body: &Body, inst: Inst) -> impl Iterator<Item = Const> {
    body.operands(inst).iter().filter_map(|operand| operand.as_const())
}

fn is_user(body: &Body, inst: Inst, computed: &Holders) -> bool {
    !body[inst].op.is_debug() && constants(body, inst).any(|it| computed.contains(it))
}

/// Computes in the entry block each constant that holds the address of a variable.
fn redirect(module: &Module, body: &mut Body, offsets: &IdMap<GlobalId, u64>, computed: &Holders) {
    let is_computed = |constant| computed.contains(constant);
    let users: Vec<Inst> = body.insts().filter(|&inst| is_user(body, inst, computed)).collect();
    let mut pending: Vec<Const> = users.iter().flat_map(|&inst| constants(body, inst)).collect();
    let [variables] = hidden::last(body);
    body.at_entry(module, |b| {
        let (mut seen, mut made) = (FxHashSet::default(), FxHashMap::default());
        while let Some(constant) = pending.pop() {
            if !is_computed(constant) || !seen.insert(constant) {
                continue;
            }
            pending.extend(module.constant_parts(constant));
            if let Some((id, offset)) = module.as_global(constant).and_then(|id| Some((id, offsets.get(id)?)))
            {
                let place = b.offset(variables, offset);
                made.insert(constant, b.point_to(place, module.globals[id].ty()));
            }
        }
        users.into_iter().for_each(|user| b.compute_operands(user, is_computed, &mut made));
    });
}
