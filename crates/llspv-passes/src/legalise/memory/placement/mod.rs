//! Moves data to address spaces where SPIR-V can have it. Front ends other than OpenCL C leave globals in the
//! private or generic address space, give `printf` a format in any, and cast constant pointers to generic ones.
//!
//! ```text
//! @table = constant [2 x i32] …     @table = addrspace(2) constant [2 x i32] …
//! @count = global i32 0             @count = addrspace(1) global i32 0
//! %x = load i32, ptr @table         %x = load i32, ptr(2) @table
//! store %x, ptr @count              store %x, ptr(1) @count
//! ```
//!
//! Reads of constant data go straight to constant memory. Any other misplaced global moves to global memory. If
//! private pointers then still hold addresses in other memory, they all become generic (see `flatten.rs`).

pub(crate) mod flatten;
mod trace;

use llspv_grammar::{Extension, OpenClStd};
use llspv_ir::{
    AddressSpace, Body, CastOp, Const, ConstKind, Error, Flags, FuncId, Global, GlobalId, Inst, Kinds,
    Module, Op, Remedy, Result, Value,
};
use rustc_hash::FxHashMap;

pub(crate) use self::trace::redirect;
use crate::legalise::context::{Rules, Shared};
use crate::legalise::used_constants::used_constants;
use crate::legalise::{constant_expressions, structure};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "placement",
    needs: Invariants::all_of(&[
        Invariants::EXTENSIONS_CHOSEN,
        Invariants::NO_ALIASES,
        Invariants::PLAIN_VARIABLES,
        Invariants::NO_NULL_HANDLES,
    ]),
    leaves: Invariants::DATA_PLACED,
    run,
};

const ADDRESS_SPACE_CAST: Op = Op::Cast(CastOp::AddrSpaceCast);
const PRINTF: Op = Op::OpenCl(OpenClStd::Printf);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let shared = Shared::new(module, session);
    let rules = &Rules::new(&shared);
    let misplaced: Vec<GlobalId> =
        (module.live_globals()).filter(|(_, global)| is_misplaced(global)).map(|(id, _)| id).collect();
    let mut casts = (0..module.constant_count()).filter_map(|index| constant_cast(module, index.into()));
    let anywhere = !misplaced.is_empty() || casts.any(Cast::is_suspect);
    let concerned = module.functions_where(|body| {
        let may_be_suspect =
            || body.may_have(Kinds::OPENCL | Kinds::CAST, |op| matches!(op, PRINTF | ADDRESS_SPACE_CAST));
        anywhere
            || (may_be_suspect()
                && (0..body.inst_count()).any(|index| is_suspect(module, body, index.into())))
    });
    if !anywhere && concerned.is_empty() {
        return Ok(Changed::No);
    }
    let mut copies = Copies::default();
    for &id in &concerned {
        module.with_body(id, |module, body| {
            expand_constants(module, rules, id, body)?;
            read_from_constant_memory(module, rules, body, &mut copies)?;
            check_formats(module, rules, body)
        })?;
    }
    move_globals(module, &misplaced, &copies);
    for &id in &concerned {
        module.with_body(id, |module, body| {
            expand_constants(module, rules, id, body)?;
            redirect(module, body, AddressSpace::GLOBAL, accessed_or_any_cast, |_| false, |global| global)?;
            redirect(module, body, AddressSpace::LOCAL, accessed_or_cast, |_| false, |global| global)
        })?;
    }
    let in_body = |body: &Body| body.insts().filter_map(|inst| cast(module, body, inst)).any(Cast::is_flat);
    let is_flat = module.bodies().any(|(_, body)| in_body(body))
        || used_constants(module).into_iter().filter_map(|it| constant_cast(module, it)).any(Cast::is_flat);
    if is_flat {
        flatten::run(module)?;
    }
    Ok(Changed::Yes)
}

fn is_misplaced(global: &Global) -> bool {
    match global.space() {
        AddressSpace::PRIVATE | AddressSpace::GENERIC => !global.is_in_registers(),
        // A driver may fold any load from constant memory.
        AddressSpace::CONSTANT => global.externally_initialized,
        _ => false,
    }
}

/// Moves each global to global memory, unless a copy in constant memory has taken all its uses. Its old
/// address becomes a cast of the new.
fn move_globals(module: &mut Module, misplaced: &[GlobalId], copies: &Copies) {
    let (used, mut moved) = (used_constants(module), FxHashMap::default());
    // What a library exports must be where its importers look for it, and they cannot know how it is used here.
    let is_library = !module.live_functions().any(|(_, function)| function.is_kernel());
    for &id in misplaced {
        let address = module.globals[id].address();
        let old_type = module.constant(address).ty;
        let new = match copies.0.get(&(id, AddressSpace::CONSTANT)) {
            Some(&copy)
                if !used.contains(&address) && (module.globals[id].linkage.is_local() || !is_library) =>
            {
                take_over(module, copy, id)
            }
            _ => {
                module.retype_global(id, module.globals[id].ty(), AddressSpace::GLOBAL);
                address
            }
        };
        moved.insert(address, module.expr(ADDRESS_SPACE_CAST, Flags::empty(), old_type, &[new]));
    }
    module.map_constants(|_, constant| moved.get(&constant).copied());
}

fn expand_constants(module: &Module, rules: &Rules, id: FuncId, body: &mut Body) -> Result<()> {
    structure::run(body);
    rules.within_budget(module, id, body, constant_expressions::run)
}

fn space_of(module: &Module, body: &Body, value: Value) -> Option<AddressSpace> {
    module.types.space(body.type_of(module, value))
}

/// The address spaces of an `addrspacecast`.
#[derive(Clone, Copy)]
struct Cast {
    from: AddressSpace,
    to: AddressSpace,
}

impl Cast {
    /// Whether it makes a private pointer to global or local memory, as if address space 0 were flat.
    fn is_flat(self) -> bool {
        self.to == AddressSpace::PRIVATE && matches!(self.from, AddressSpace::GLOBAL | AddressSpace::LOCAL)
    }

    /// Whether SPIR-V lacks it, so that this pass has to look at the pointer.
    fn is_suspect(self) -> bool {
        self.is_flat() || self.from == AddressSpace::CONSTANT || self.to == AddressSpace::CONSTANT
    }
}

fn cast(module: &Module, body: &Body, inst: Inst) -> Option<Cast> {
    let operand = *body.operands(inst).first().filter(|_| body[inst].op == ADDRESS_SPACE_CAST)?;
    Some(Cast { from: space_of(module, body, operand)?, to: module.types.space(body[inst].ty)? })
}

fn constant_cast(module: &Module, constant: Const) -> Option<Cast> {
    let ConstKind::Expr(expr) = &module.constant(constant).kind else { return None };
    let space = |constant| module.types.space(module.constant(constant).ty);
    let operand = *expr.operands.first().filter(|_| expr.op == ADDRESS_SPACE_CAST)?;
    Some(Cast { from: space(operand)?, to: space(constant)? })
}

#[inline(always)]
fn is_suspect(module: &Module, body: &Body, inst: Inst) -> bool {
    let spaces = || body.operands(inst).iter().filter_map(|&operand| space_of(module, body, operand));
    match body[inst].op {
        PRINTF => spaces().any(|space| space != AddressSpace::CONSTANT),
        ADDRESS_SPACE_CAST => cast(module, body, inst).is_some_and(Cast::is_suspect),
        _ => false,
    }
}

/// The copies made of constant globals, by original and address space.
#[derive(Default)]
pub(crate) struct Copies(FxHashMap<(GlobalId, AddressSpace), GlobalId>);

impl Copies {
    pub(crate) fn of(&mut self, module: &Module, id: GlobalId, space: AddressSpace) -> GlobalId {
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
    let is_fixed = |id| module.globals[id].fixed_value().is_some();
    let is_table = |id| is_fixed(id) && module.globals[id].space() == Space::PRIVATE;
    let reads = |body: &Body, inst: Inst, operand| body[inst].op == PRINTF || is_read(body, inst, operand);
    redirect(module, body, Space::CONSTANT, reads, is_table, |id| copies.of(module, id, Space::CONSTANT))?;
    let is_relaxed = rules.allows(Extension::ExtRelaxedPrintfStringAddressSpace);
    let must_be_constant = |body: &Body, inst: Inst, _| match body[inst].op {
        PRINTF => !is_relaxed,
        _ => cast(module, body, inst).is_some_and(|cast| cast.to == Space::CONSTANT),
    };
    redirect(module, body, Space::CONSTANT, must_be_constant, is_fixed, |id| {
        copies.of(module, id, Space::CONSTANT)
    })?;
    let leaves_constant = |body: &Body, inst: Inst, _| {
        cast(module, body, inst).is_some_and(|cast| cast.from == Space::CONSTANT)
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
        if !rules.shared.profile.permits(RELAXED) {
            let error =
                Error::unsupported("the format of this `printf` is not known to be in constant memory");
            return Err(error.with_remedy(Remedy::AllowExtension(RELAXED)).at(body[inst].pos));
        }
        if !module.spirv.extensions.contains(&RELAXED) {
            module.spirv.extensions.push(RELAXED);
        }
    }
    Ok(())
}

/// The operands for which a copy of constant data will do.
pub(crate) fn is_read(body: &Body, inst: Inst, operand: usize) -> bool {
    match body[inst].op {
        Op::Load(_) | Op::ICmp(_) => true,
        op => operand == 1 && matches!(op, Op::MemCopy { .. } | Op::MemMove { .. }),
    }
}

/// The operands that work the same on a pointer in any address space.
fn accessed_or_cast(body: &Body, inst: Inst, operand: usize) -> bool {
    match body[inst].op {
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::MemSet(_) => operand == 0,
        Op::MemCopy { .. } | Op::MemMove { .. } | Op::ICmp(_) => true,
        op => op == ADDRESS_SPACE_CAST,
    }
}

/// Only an address in global memory has the same bits in a generic pointer, into which the integer may be turned.
fn accessed_or_any_cast(body: &Body, inst: Inst, operand: usize) -> bool {
    body[inst].op == Op::Cast(CastOp::PtrToInt) || accessed_or_cast(body, inst, operand)
}

/// Removes `original`, which nothing uses any more, and gives its linkage and metadata to `copy`. Returns the address
/// of the copy.
fn take_over(module: &mut Module, copy: GlobalId, original: GlobalId) -> Const {
    let old = &mut module.globals[original];
    old.removed = true;
    let kept =
        (old.linkage, old.pos, std::mem::take(&mut old.attachments), std::mem::take(&mut old.decorations));
    let new = &mut module.globals[copy];
    (new.linkage, new.pos, new.attachments, new.decorations) = kept;
    new.address()
}
