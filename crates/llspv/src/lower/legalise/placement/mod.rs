//! Puts data where SPIR-V can have it. Front ends other than OpenCL C leave globals in the private or
//! generic address space, give `printf` a format in any, and cast constant pointers to generic ones.
//!
//! Reads of constant data go straight to constant memory. Any other misplaced global moves to global
//! memory; and if its address then still mixes with private pointers, [those all become generic](flatten).

mod flatten;
mod trace;

use llspv_ir::{
    AddressSpace, Body, CastOp, Const, ConstKind, Error, Flags, FuncId, GlobalId, GlobalKind, Inst, Module,
    Op, Result, Value,
};
use llspv_spirv::{Extension, OpenClStd};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Rules;
use super::{constant_expressions, structure};
use trace::redirect;

const ADDRESS_SPACE_CAST: Op = Op::Cast(CastOp::AddrSpaceCast);
const PRINTF: Op = Op::OpenCl(OpenClStd::Printf);

pub fn run(module: &mut Module, rules: &Rules) -> Result<()> {
    let misplaced: Vec<GlobalId> = (module.live_globals())
        .filter(|(_, global)| matches!(global.space(), AddressSpace::PRIVATE | AddressSpace::GENERIC))
        .map(|(id, _)| id)
        .collect();
    let anywhere = !misplaced.is_empty()
        || (0..module.constant_count()).any(|index| casts_constant(module, index.into()));
    let concerned: Vec<FuncId> = (module.bodies())
        .filter(|(_, body)| anywhere || body.insts().any(|inst| is_suspect(module, body, inst)))
        .map(|(id, _)| id)
        .collect();
    let mut copies = Copies::default();
    for &id in &concerned {
        module.with_body(id, |module, body| {
            expand_constants(module, rules, id, body)?;
            read_from_constant_memory(module, rules, body, &mut copies)?;
            check_formats(module, rules, body)
        })?;
    }
    if misplaced.is_empty() {
        return Ok(());
    }
    let used = used_globals(module);
    let mut moved = FxHashMap::default();
    for id in misplaced {
        let address = module.globals[id].address();
        let old_type = module.constant(address).ty;
        let new = match copies.0.get(&(id, AddressSpace::CONSTANT)) {
            Some(&copy) if !used.contains(&id) => take_over(module, copy, id),
            _ => {
                module.retype_global(id, module.globals[id].ty(), AddressSpace::GLOBAL);
                address
            }
        };
        moved.insert(address, module.expr(ADDRESS_SPACE_CAST, Flags::empty(), old_type, &[new]));
    }
    module.map_constants(|_, constant| moved.get(&constant).copied());
    module.for_each_body(|module, id, body| {
        expand_constants(module, rules, id, body)?;
        redirect(module, body, AddressSpace::GLOBAL, accessed_or_cast, |_| false, |global| global)
    })?;
    flatten::if_needed(module, moved.values().copied().collect())
}

fn expand_constants(module: &Module, rules: &Rules, id: FuncId, body: &mut Body) -> Result<()> {
    structure::run(body);
    rules.within_budget(module, id, body, constant_expressions::run)
}

fn space_of(module: &Module, body: &Body, value: Value) -> Option<AddressSpace> {
    module.types.space(body.type_of(module, value))
}

fn casts_constant(module: &Module, constant: Const) -> bool {
    let ConstKind::Expr(expr) = &module.constant(constant).kind else { return false };
    let is_constant =
        |it: &Const| module.types.space(module.constant(*it).ty) == Some(AddressSpace::CONSTANT);
    expr.op == ADDRESS_SPACE_CAST && expr.operands.iter().chain([&constant]).any(is_constant)
}

#[inline]
fn is_suspect(module: &Module, body: &Body, inst: Inst) -> bool {
    let spaces = || body.operands(inst).iter().filter_map(|&operand| space_of(module, body, operand));
    match body[inst].op {
        PRINTF => spaces().any(|space| space != AddressSpace::CONSTANT),
        ADDRESS_SPACE_CAST => {
            spaces().chain(module.types.space(body[inst].ty)).any(|it| it == AddressSpace::CONSTANT)
        }
        _ => false,
    }
}

/// The copies made of constant globals, by original and address space.
#[derive(Default)]
struct Copies(FxHashMap<(GlobalId, AddressSpace), GlobalId>);

impl Copies {
    fn of(&mut self, module: &Module, id: GlobalId, space: AddressSpace) -> GlobalId {
        *self.0.entry((id, space)).or_insert_with(|| {
            let global = &module.globals[id];
            let value = global.initializer.unwrap_or_else(|| module.undef(global.ty()));
            module.add_constant_global(
                global.name,
                value,
                space,
                global.align.unwrap_or(module.align_of(global.ty())),
            )
        })
    }
}

fn read_from_constant_memory(
    module: &Module,
    rules: &Rules,
    body: &mut Body,
    copies: &mut Copies,
) -> Result<()> {
    use AddressSpace as Space;
    let is_fixed =
        |id| module.globals[id].kind == GlobalKind::Constant && module.globals[id].initializer.is_some();
    let is_table = |id| is_fixed(id) && module.globals[id].space() == Space::PRIVATE;
    let is_read = |body: &Body, inst: Inst, operand: usize| match body[inst].op {
        Op::Load(_) | Op::ICmp(_) | PRINTF => true,
        op => operand == 1 && matches!(op, Op::MemCopy { .. } | Op::MemMove { .. }),
    };
    redirect(module, body, Space::CONSTANT, is_read, is_table, |id| copies.of(module, id, Space::CONSTANT))?;
    let is_relaxed = rules.options.target.allows(Extension::ExtRelaxedPrintfStringAddressSpace);
    let must_be_constant = |body: &Body, inst: Inst, _| match body[inst].op {
        PRINTF => !is_relaxed,
        op => op == ADDRESS_SPACE_CAST && module.types.space(body[inst].ty) == Some(Space::CONSTANT),
    };
    redirect(module, body, Space::CONSTANT, must_be_constant, is_fixed, |id| {
        copies.of(module, id, Space::CONSTANT)
    })?;
    let leaves_constant = |body: &Body, inst: Inst, _| {
        body[inst].op == ADDRESS_SPACE_CAST
            && space_of(module, body, body.operands(inst)[0]) == Some(Space::CONSTANT)
    };
    redirect(module, body, Space::GLOBAL, leaves_constant, is_fixed, |id| {
        copies.of(module, id, Space::GLOBAL)
    })
}

fn check_formats(module: &mut Module, rules: &Rules, body: &Body) -> Result<()> {
    const RELAXED: Extension = Extension::ExtRelaxedPrintfStringAddressSpace;
    for inst in body.insts().filter(|&inst| body[inst].op == PRINTF) {
        if body
            .operands(inst)
            .first()
            .is_none_or(|&it| space_of(module, body, it) == Some(AddressSpace::CONSTANT))
        {
            continue;
        }
        if !rules.options.target.allows(RELAXED) {
            let error =
                Error::unsupported("the format of this `printf` is not known to be in constant memory");
            return Err(error.with_hint(format_args!("pass --spirv-ext=+{RELAXED}")).at(body[inst].pos));
        }
        if !module.spirv.extensions.contains(&RELAXED) {
            module.spirv.extensions.push(RELAXED);
        }
    }
    Ok(())
}

/// The operands that work the same on a pointer in any address space.
fn accessed_or_cast(body: &Body, inst: Inst, operand: usize) -> bool {
    match body[inst].op {
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::MemSet(_) => operand == 0,
        Op::MemCopy { .. } | Op::MemMove { .. } | Op::ICmp(_) => true,
        op => op == Op::Cast(CastOp::PtrToInt) || op == ADDRESS_SPACE_CAST,
    }
}

/// Every constant that a body or an initialiser uses, at any depth. Debug instructions use nothing.
fn used_constants(module: &Module) -> FxHashSet<Const> {
    let mut pending: Vec<Const> =
        module.live_globals().filter_map(|(_, global)| global.initializer).collect();
    for (_, body) in module.bodies() {
        let operands =
            body.insts().filter(|&inst| !body[inst].op.is_debug()).flat_map(|inst| body.operands(inst));
        pending.extend(operands.filter_map(|operand| operand.as_const()));
    }
    let mut used = FxHashSet::default();
    while let Some(constant) = pending.pop() {
        if used.insert(constant) {
            pending.extend(module.constant_parts(constant));
        }
    }
    used
}

fn used_globals(module: &Module) -> FxHashSet<GlobalId> {
    used_constants(module).into_iter().filter_map(|constant| module.as_global(constant)).collect()
}

/// Lets `copy` stand for `original`, which nothing uses any more. Gives its address.
fn take_over(module: &mut Module, copy: GlobalId, original: GlobalId) -> Const {
    let old = &mut module.globals[original];
    old.removed = true;
    let kept =
        (old.linkage, old.pos, std::mem::take(&mut old.attachments), std::mem::take(&mut old.decorations));
    let new = &mut module.globals[copy];
    (new.linkage, new.pos, new.attachments, new.decorations) = kept;
    new.address()
}
