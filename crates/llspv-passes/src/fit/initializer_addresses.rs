//! Takes the addresses of variables in global memory out of the arrays and structs that initialise others.
//!
//! PoCL moves all such variables into one buffer. It updates an initialiser that is one address, but not an aggregate
//! that holds one, nor that of a constant, and then crashes. So no variable that holds an address stays constant, and the
//! first work-item that needs them stores the addresses in aggregates.
//!
//! ```text
//! @table = global [2 x ptr] [@a, @b]        @table = global [2 x ptr] zeroinitializer
//!                                           define @store_addresses() { once: store @a, @table[0]; store @b, @table[1] }
//! define kernel @k() { … @table … }         define kernel @k() { call @store_addresses(); … @table … }
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::analysis::{CallGraph, Holders};
use llspv_ir::{
    Access, AddressSpace, Align, Builder, Const, ConstKind, FuncId, GlobalId, GlobalKind, IntPredicate,
    Linkage, Module, Op, Ordering, Result, SyncScope, Type, Value,
};

use super::address_tables;
use super::spaces::entries;
use crate::control::{at_start, if_then, repeat};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "initializer-addresses", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

/// The states of the variable that says whether the addresses are stored.
const NOT_BEGUN: u32 = 0;
const BEGUN: u32 = 1;
const DONE: u32 = 2;

/// A value that belongs at an offset in a variable.
pub(crate) struct Relocation {
    pub variable: GlobalId,
    pub offset: u64,
    pub value: Const,
}

impl Relocation {
    pub(crate) fn store(&self, b: &mut Builder) {
        let global = &b.module.globals[self.variable];
        let place = b.offset(global.address().into(), self.offset);
        let align: Align = global.align.unwrap_or(b.module.align_of(global.ty()));
        b.store(place, self.value.into(), align.at_offset(self.offset));
    }
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_POINTERS_IN_INITIALIZERS) {
        return Ok(Changed::No);
    }
    let holders = Holders::of_variables(module, |id| module.globals[id].space() == AddressSpace::GLOBAL);
    if holders.variables(module).next().is_none() {
        return Ok(Changed::No);
    }
    address_tables::move_to_global_memory(module, &holders, "in global memory, on which the driver crashes")?;
    let mut relocations = Vec::new();
    for variable in module.globals.ids() {
        let global = &module.globals[variable];
        let is_concerned = !global.removed && global.space() == AddressSpace::GLOBAL;
        let Some(mut value) = global.initializer.filter(|&value| is_concerned && holders.contains(value))
        else {
            continue;
        };
        if matches!(module.constant(value).kind, ConstKind::Aggregate(_)) {
            let whole = Relocation { variable, offset: 0, value };
            value = take_addresses(module, &holders, whole, &mut relocations)
                .map_err(|error| error.at(global.pos))?;
        }
        let global = &mut module.globals[variable];
        (global.kind, global.initializer) = (GlobalKind::Variable, Some(value));
    }
    if relocations.is_empty() {
        return Ok(Changed::Yes);
    }
    let users = entries_that_use_variables(module);
    let store_addresses = define_store_addresses(module, &relocations);
    for id in users {
        module.functions[id].attributes = module.without_purity(module.functions[id].attributes);
        module.with_body(id, |module, body| at_start(module, body, |b| _ = b.call(store_addresses, &[])))?;
    }
    Ok(Changed::Yes)
}

/// Gives the value with zeros in place of its addresses, which join `taken`.
pub(crate) fn take_addresses(
    module: &Module,
    holders: &Holders,
    whole: Relocation,
    taken: &mut Vec<Relocation>,
) -> Result<Const> {
    let (ty, parts) = (module.constant(whole.value).ty, module.constant_parts(whole.value));
    if !holders.contains(whole.value) {
        return Ok(whole.value);
    }
    if !module.types.is_aggregate(ty) || !matches!(module.constant(whole.value).kind, ConstKind::Aggregate(_))
    {
        taken.push(whole);
        return Ok(module.null(ty));
    }
    let mut rest = Vec::with_capacity(parts.len());
    for (index, &value) in parts.iter().enumerate() {
        let stride = module.size_of(module.constant(value).ty);
        let offset =
            whole.offset + module.member_offsets(ty).get(index).copied().unwrap_or(index as u64 * stride);
        rest.push(take_addresses(module, holders, Relocation { offset, value, ..whole }, taken)?);
    }
    module.check_expansion()?;
    Ok(module.aggregate(ty, rest))
}

/// The kernels and exported functions from which a variable that may hold an address can be reached.
fn entries_that_use_variables(module: &Module) -> Vec<FuncId> {
    let variables = Holders::of_variables(module, |id| module.globals[id].space() != AddressSpace::LOCAL);
    let (entries, calls) = (entries(module), CallGraph::new(module));
    let reaches =
        calls.reaching(module.functions_where(|body| body.may_have_constant(|it| variables.contains(it))));
    module.bodies().map(|(id, _)| id).filter(|&id| entries.contains(&id) && reaches[id]).collect()
}

fn define_store_addresses(module: &mut Module, relocations: &[Relocation]) -> FuncId {
    let name = module.strings.intern("addresses_stored");
    let state = module.add_global_with(name, Type::I32, AddressSpace::GLOBAL, |global| {
        (global.linkage, global.initializer) = (Linkage::Internal, Some(module.i32(NOT_BEGUN)));
        global.align = Some(module.align_of(Type::I32));
    });
    let state = module.globals[state].address().into();
    module.define_function(module.strings.intern("store_addresses"), &[], |b, _| {
        once(b, state, |b| relocations.iter().for_each(|relocation| relocation.store(b)));
        None
    })
}

/// Lets one work-item do `work`, and the others wait for it. It does so inside the loop in which they wait, so those
/// that run in step with it cannot hold it up.
fn once(b: &mut Builder, state: Value, work: impl FnOnce(&mut Builder)) {
    let atomic = |ordering| Access { align: None, ordering, scope: SyncScope::Device };
    repeat(b, [], |b, []| {
        let seen = b.push(Op::Load(atomic(Ordering::Acquire)), Type::I32, &[state]);
        let is_free = b.icmp_int(IntPredicate::Eq, seen, NOT_BEGUN.into());
        if_then(b, is_free, [], |b| {
            let claim = Op::CmpXchg { access: atomic(Ordering::Monotonic), failure: Ordering::Monotonic };
            let outcome = b.module.types.literal_struct(&[Type::I32, Type::BOOL], false);
            let outcome = b.push(claim, outcome, &[state, b.i32(NOT_BEGUN), b.i32(BEGUN)]);
            let is_claimed = b.extract(outcome, 1);
            if_then(b, is_claimed, [], |b| {
                work(b);
                b.push(Op::Store(atomic(Ordering::Release)), Type::VOID, &[state, b.i32(DONE)]);
                []
            })
        });
        ([], b.icmp_int(IntPredicate::Ne, seen, DONE.into()))
    });
}
