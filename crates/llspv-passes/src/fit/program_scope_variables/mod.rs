//! Moves variables that are only read from global to constant memory, for a device without program-scope variables.
//!
//! ```text
//! @table = global [4 x i32] in global memory        @table = constant [4 x i32] in constant memory
//!   %p = getelementptr ptr global @table, %i          %p = getelementptr ptr constant @table, %i
//!   call @sum(ptr global %p)                          call @sum.spaces1(ptr constant %p)
//! ```
//!
//! A pointer that may be into a buffer as well gets a tag, as a generic one does: see `spaces`. The
//! variables whose addresses are stored or passed on share one *pool*, and a tagged pointer holds an offset in that. So a
//! table of pointers becomes one of plain numbers, which needs no relocation by the driver.
//!
//! No module that such a device takes can import a variable in global memory. So a moved variable is no longer exported,
//! and one that nothing uses is removed. One that may be written stays, and is reported later.

mod flow;

use llspv_grammar::{Capability, Features};
use llspv_ir::analysis::Holders;
use llspv_ir::{
    AddressSpace, Align, CastOp, Const, ConstKind, Error, Flags, FuncId, Global, GlobalId, GlobalKind, IdMap,
    Inst, Linkage, Module, Op, Result, TiVec, Type, Value,
};
use rustc_hash::FxHashMap;

use super::generic_pointers;
use super::spaces::tags::Tags;
use super::spaces::{self, Spaces, Uncertain};
use crate::legalise::context::{Rules, Shared};
use crate::legalise::memory::stored_form::stored_form;
use crate::legalise::used_constants::used_constants;
use crate::{Changed, Invariants, Pass, Session};
use flow::Flow;

pub const PASS: Pass =
    Pass { name: "program-scope-variables", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.has(Features::PROGRAM_SCOPE_VARIABLES) || variables(module).next().is_none() {
        return Ok(Changed::No);
    }
    remove_unused(module);
    move_read_only(module, session)?;
    // The driver's own generic pointers cannot reach constant memory, but tagged ones can.
    if variables(module).next().is_some()
        && !session.profile.forbidden.contains(Capability::GenericPointer)
        && generic_pointers::is_self_contained(module)
        && generic_pointers::is_replaceable(module)
    {
        generic_pointers::replace(module, session.profile.workarounds)?;
        move_read_only(module, session)?;
    }
    Ok(Changed::Yes)
}

fn variables(module: &Module) -> impl Iterator<Item = (GlobalId, &Global)> {
    module.live_globals().filter(|(_, global)| global.space() == AddressSpace::GLOBAL)
}

/// Removes the variables that no code reaches, directly or through the initialisers of others.
pub(crate) fn remove_unused(module: &mut Module) {
    let mut pending: Vec<Const> = Vec::new();
    pending.extend(
        module
            .live_globals()
            .filter(|(_, it)| it.space() != AddressSpace::GLOBAL)
            .map(|(_, it)| it.address()),
    );
    for (_, body) in module.bodies() {
        let code = body.insts().filter(|&inst| !body[inst].op.is_debug());
        pending.extend(code.flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_const()));
    }
    let mut is_used: TiVec<Const, bool> = vec![false; module.constant_count()].into();
    while let Some(constant) = pending.pop() {
        if !std::mem::replace(&mut is_used[constant], true) {
            pending.extend(module.constant_parts(constant));
            pending.extend(module.as_global(constant).and_then(|id| module.globals[id].initializer));
        }
    }
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        global.removed |= !is_used[global.address()];
    }
    forget_removed(module);
}

/// Debug information may still name a variable that was removed.
pub(crate) fn forget_removed(module: &mut Module) {
    module.map_constants(|module, constant| {
        module
            .as_global(constant)
            .filter(|&id| module.globals[id].removed)
            .map(|_| module.null(module.constant(constant).ty))
    });
}

/// The variables that can move to constant memory.
fn movable(module: &Module, flow: &Flow) -> Vec<GlobalId> {
    let (written, pinned) = (flow.written(), flow.pinned());
    let is_movable = |global: &Global| {
        // The host finds a decorated variable by its decoration.
        let host_writes = global.externally_initialized
            || (global.kind != GlobalKind::Constant && !global.decorations.is_empty());
        global.initializer.is_some()
            && !global.ty().is_handle()
            && !host_writes
            && !pinned.has(global.address())
            && (global.kind == GlobalKind::Constant || !written.has(global.address()))
    };
    variables(module).filter(|(_, it)| is_movable(it)).map(|(id, _)| id).collect()
}

pub(crate) fn are_all_movable(module: &Module) -> bool {
    let count = variables(module).count();
    count == 0 || movable(module, &Flow::new(module, &used_constants(module))).len() == count
}

fn move_read_only(module: &mut Module, session: &mut Session) -> Result<()> {
    let flow = Flow::new(module, &used_constants(module));
    let moved = movable(module, &flow);
    if moved.is_empty() {
        return Ok(());
    }
    let holding = flow.holding(moved.iter().map(|&id| module.globals[id].address()));
    let sizes: IdMap<FuncId, usize> = module.bodies().map(|(id, body)| (id, body.inst_count())).collect();
    for (id, _) in sizes.iter().filter(|&(id, _)| flow.has_result(&holding, id)) {
        // Another module would not know what its result is an offset in.
        module.functions[id].linkage = Linkage::Internal;
    }
    let (pooled, apart): (Vec<GlobalId>, Vec<GlobalId>) = moved.iter().partition(|&&id| flow.is_exposed(id));
    let mut layout = Layout::new(module, &pooled)?;
    layout.relocate_initializers(module)?;
    let pool = layout.add_pool(module, session, &pooled)?;
    redirect(module, &apart, pool, &layout)?;
    let values = &|id, inst: Inst| Some(inst.index()) >= sizes.get(id) || flow.has_value(&holding, id, inst);
    let (anywhere, tags) = (Spaces::GLOBAL | Spaces::CONSTANT, Tags::new(module, pool));
    let (from_other_modules, workarounds) = (Spaces::GLOBAL, session.profile.workarounds);
    spaces::resolve(module, &Uncertain { values, anywhere, from_other_modules, tags, workarounds })
}

/// Where in the pool each variable is.
struct Layout {
    offsets: IdMap<GlobalId, u64>,
    align: Align,
    relocated: FxHashMap<Const, Const>,
}

impl Layout {
    fn new(module: &Module, pooled: &[GlobalId]) -> Result<Self> {
        let (mut offsets, mut end, mut greatest) = (IdMap::default(), 0, Align::ONE);
        let most = Tags::new(module, None).pool_bytes();
        for &id in pooled {
            let global = &module.globals[id];
            let align = global.align.unwrap_or(Align::ONE).max(module.align_of(global.ty()));
            offsets.insert(id, align.round_up(end));
            (end, greatest) = (align.round_up(end) + module.size_of(global.ty()), greatest.max(align));
            if end >= most {
                return Err(Error::limit("the size of the variables that move to constant memory", most)
                    .at(global.pos));
            }
        }
        Ok(Self { offsets, align: greatest, relocated: FxHashMap::default() })
    }

    /// Replaces each address of a pooled variable in an initialiser with the bits of its tagged pointer.
    fn relocate_initializers(&mut self, module: &mut Module) -> Result<()> {
        for id in module.globals.ids() {
            let global = &module.globals[id];
            let Some(old) = global.initializer.filter(|_| !global.removed) else { continue };
            let new = self.relocate(module, old).map_err(|error| error.at(global.pos))?;
            if new != old {
                let (space, align) = (global.space(), module.align_of(global.ty()));
                module.retype_global(id, module.constant(new).ty, space);
                module.globals[id].align.get_or_insert(align);
                module.globals[id].initializer = Some(new);
            }
        }
        Ok(())
    }

    fn relocate(&mut self, module: &Module, old: Const) -> Result<Const> {
        if let Some(&new) = self.relocated.get(&old) {
            return Ok(new);
        }
        let (ty, old_parts) = (module.constant(old).ty, module.constant_parts(old));
        let new = if let Some(offset) = self.offset_of(module, old) {
            let bits = Tags::new(module, None).bits_of(AddressSpace::CONSTANT).wrapping_add(offset);
            module.int(if ty.has_ints() { ty } else { module.size_type() }, bits)
        } else {
            let parts =
                old_parts.iter().map(|&part| self.relocate(module, part)).collect::<Result<Vec<_>>>()?;
            match &module.constant(old).kind {
                _ if parts == old_parts => old,
                ConstKind::Aggregate(_) if !ty.is_vector() => with_members(module, ty, parts),
                ConstKind::Expr(expr) if matches!(expr.op, Op::Binary(_) | Op::Cast(CastOp::Trunc)) => {
                    module.expr(expr.op, expr.flags, ty, &parts)
                }
                _ => {
                    let message = "this initialiser computes with the address of a variable that moves to constant memory";
                    return Err(Error::unsupported(message).with_hint("compute the value at run time"));
                }
            }
        };
        self.relocated.insert(old, new);
        Ok(new)
    }

    /// The offset in the pool that a constant is the address of.
    fn offset_of(&self, module: &Module, address: Const) -> Option<u64> {
        let ConstKind::Expr(expr) = &module.constant(address).kind else {
            return self.offsets.get(module.as_global(address)?);
        };
        let added = match expr.op {
            Op::Cast(CastOp::Bitcast | CastOp::PtrToInt | CastOp::IntToPtr) => 0,
            Op::Gep { source } => {
                let indices: Vec<Value> = expr.operands[1..].iter().map(|&index| index.into()).collect();
                let (fixed, varying) = module.offset_terms(source, &indices);
                Some(fixed).filter(|_| varying.is_empty())?
            }
            _ => return None,
        };
        Some(self.offset_of(module, expr.operands[0])?.wrapping_add(added))
    }

    fn add_pool(
        &self,
        module: &mut Module,
        session: &mut Session,
        pooled: &[GlobalId],
    ) -> Result<Option<GlobalId>> {
        if pooled.is_empty() {
            return Ok(None);
        }
        let (mut members, mut end) = (Vec::new(), 0);
        for (id, &offset) in self.offsets.iter() {
            if offset > end {
                members.push(module.null(module.types.array(Type::I8, offset - end)));
            }
            members.push(contents(module, id));
            end = offset + module.size_of(module.globals[id].ty());
        }
        let types: Vec<Type> = members.iter().map(|&member| module.constant(member).ty).collect();
        let value = module.aggregate(module.types.literal_struct(&types, true), members);
        let shared = Shared::new(module, session);
        let value = stored_form(Rules::new(&shared).on(module), value)?;
        let name = module.strings.intern("read_only_variables");
        Ok(Some(module.add_constant_global(name, value, AddressSpace::CONSTANT, self.align)))
    }
}

/// An aggregate with the layout of `ty`, some of whose pointers have become integers.
fn with_members(module: &Module, ty: Type, members: Vec<Const>) -> Const {
    let types: Vec<Type> = members.iter().map(|&member| module.constant(member).ty).collect();
    let ty = match module.types.as_struct(ty) {
        None if types.iter().all(|&member| member == types[0]) => {
            module.types.array(types[0], types.len() as u64)
        }
        made => module.types.literal_struct(&types, made.is_some_and(|made| made.is_packed())),
    };
    module.aggregate(ty, members)
}

/// A variable in constant memory must have a value.
fn contents(module: &Module, id: GlobalId) -> Const {
    let global = &module.globals[id];
    global
        .initializer
        .filter(|&value| !module.is_undefined(value))
        .unwrap_or_else(|| module.null(global.ty()))
}

/// Moves the variables. Each old address becomes an instruction that casts the new one.
fn redirect(module: &mut Module, apart: &[GlobalId], pool: Option<GlobalId>, layout: &Layout) -> Result<()> {
    let cast = |module: &Module, address: Const, id: GlobalId| {
        let ty = module.types.pointer_to(module.globals[id].ty(), AddressSpace::GLOBAL);
        (
            module.globals[id].address(),
            module.expr(Op::Cast(CastOp::AddrSpaceCast), Flags::empty(), ty, &[address]),
        )
    };
    let mut casts: FxHashMap<Const, Const> = FxHashMap::default();
    for &id in apart {
        let value = contents(module, id);
        module.retype_global(id, module.globals[id].ty(), AddressSpace::CONSTANT);
        let global = &mut module.globals[id];
        (global.kind, global.linkage, global.initializer) =
            (GlobalKind::Constant, Linkage::Internal, Some(value));
        casts.extend([cast(module, module.globals[id].address(), id)]);
    }
    for ((id, &offset), pool) in layout.offsets.iter().zip(std::iter::repeat(pool).flatten()) {
        let operands = [module.globals[pool].address(), module.int(module.size_type(), offset)];
        let ty = module.types.pointer(AddressSpace::CONSTANT);
        casts.extend([cast(
            module,
            module.expr(Op::Gep { source: Type::I8 }, Flags::empty(), ty, &operands),
            id,
        )]);
        module.globals[id].removed = true;
    }
    module.map_constants(|_, constant| casts.get(&constant).copied());
    let expressions = Holders::new(
        module,
        |constant| matches!(&module.constant(constant).kind, ConstKind::Expr(expr) if !matches!(expr.op, Op::Spirv(_))),
    );
    module.for_each_body(|module, _, body| {
        expressions.compute_in(module, body);
        Ok(())
    })
}
