//! Each execution of an `alloca` gives new memory, but a SPIR-V variable exists once in a call.
//!
//! That makes no difference unless the `alloca` is in a cycle and an earlier instance can still be reached when it runs
//! again. Such an `alloca` gets a count that is not constant, which makes it a variable-length array:
//!
//! ```text
//! loop:                                  loop:
//!   %node = alloca %Node                   %count = add 1, %spare       ; 0 or 1
//!   store %node, %list                     %node = alloca %Node, %count
//! ```

use llspv_grammar::{Extension, Opcode};
use llspv_ir::analysis::{Cycles, PointerTracer};
use llspv_ir::{
    AddressSpace, Align, BinaryOp, Block, Body, Builder, CastOp, Edit, Error, Inst, Intrinsic, Kinds, Module,
    Op, Remedy, Result, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::legalise::context::Context;

const ARRAYS: Extension = Extension::IntelVariableLengthArray;
const SAVE: Op = Op::Intrinsic(Intrinsic::StackSave);
const RESTORE: Op = Op::Intrinsic(Intrinsic::StackRestore);

/// Whether an `alloca` is outside the entry block, the only block that is sure to run just once.
pub fn has_late_alloca(body: &Body) -> bool {
    let mut late = body.layout[1..].iter().flat_map(|&block| &body.blocks[block]);
    body.may_have_kind(Kinds::ALLOCA) && late.any(|&inst| matches!(body[inst].op, Op::Alloca { .. }))
}

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let (module, profile) = (cx.module, &cx.rules.shared.profile);
    let repeated = coexisting_allocas(module, body)?;
    if let Some(&alloca) = repeated.iter().min().filter(|_| !profile.permits(ARRAYS)) {
        let message = format!(
            "an `alloca` in a loop, whose earlier instances may still be in use, needs the extension {ARRAYS}"
        );
        return Err(Error::unsupported(message)
            .with_remedy(Remedy::AllowExtension(ARRAYS))
            .with_hint("allocate an array before the loop")
            .at(body[alloca].pos));
    }
    if repeated.is_empty() && !body.may_have(Kinds::INTRINSIC, |op| matches!(op, SAVE | RESTORE)) {
        return Ok(());
    }
    // Without variable-length arrays, the stack never moves.
    let moves =
        profile.allows(ARRAYS) || !repeated.is_empty() || body.any(|inst| has_varying_count(body, inst));
    body.rewrite(module, |b, inst| {
        let operands = b.operands(inst);
        Ok(match b.body[inst].op {
            SAVE if moves && profile.permits(ARRAYS) => {
                let saved =
                    b.spirv(Opcode::SaveMemoryINTEL, module.types.pointer(AddressSpace::PRIVATE), &[]);
                Edit::Replace(b.move_to_space(saved, b.space_of(inst.into())))
            }
            RESTORE if moves && profile.permits(ARRAYS) => {
                let bytes = b.point_to(operands[0], Type::I8);
                let saved = b.move_to_space(bytes, AddressSpace::PRIVATE);
                b.spirv(Opcode::RestoreMemoryINTEL, Type::VOID, &[saved]);
                Edit::Remove
            }
            SAVE => Edit::Replace(b.null(b.body[inst].ty)),
            RESTORE => Edit::Remove,
            _ if repeated.contains(&inst) => {
                let count = unknown_but_at_least(b, operands.first().copied().unwrap_or_else(|| b.i32(1)));
                b.body.set_operands(inst, &[count]);
                Edit::Keep
            }
            _ => Edit::Keep,
        })
    })
}

/// `count` or one more, in a way that cannot be folded.
///
/// PoCL moves an array to the entry block if it can fold the count, but no optimiser knows the bits of an address.
fn unknown_but_at_least(b: &mut Builder, count: Value) -> Value {
    let (size, variable) = (b.module.size_type(), b.local(Type::I8, Align::ONE));
    let address = b.cast(CastOp::PtrToInt, variable, size);
    let page = b.binary_int(BinaryOp::LShr, address, 12);
    let (spare, count) = (b.binary_int(BinaryOp::And, page, 1), b.zext_or_trunc(count, size));
    b.binary(BinaryOp::Add, count, spare)
}

fn has_varying_count(body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, Op::Alloca { .. })
        && body.operands(inst).iter().any(|count| count.as_inst().is_some())
}

/// The `alloca`s of a fixed size that may have two live instances at once.
fn coexisting_allocas(module: &Module, body: &Body) -> Result<FxHashSet<Inst>> {
    let is_fixed =
        |&inst: &Inst| matches!(body[inst].op, Op::Alloca { .. }) && !has_varying_count(body, inst);
    let mut found = FxHashSet::default();
    if !has_late_alloca(body) {
        return Ok(found);
    }
    let (cycles, pointers) = (Cycles::new(body), PointerTracer::new(module, body));
    for &block in body.layout.iter().filter(|&&block| cycles.repeats(block)) {
        let mut save = None;
        for (position, &inst) in body.blocks[block].iter().enumerate() {
            if body[inst].op == SAVE {
                save = Some(inst);
            }
            // Unless the address escapes, every value that holds it is computed afresh after the `alloca` runs again.
            if is_fixed(&inst) && pointers.escapes(inst) {
                let frees = |other: Inst| match (body[other].op, body.operands(other)) {
                    (RESTORE, &[saved]) => {
                        save.is_some_and(|save| pointers.only_source(saved) == Some(save.into()))
                    }
                    (Op::Intrinsic(Intrinsic::LifetimeEnd), &[ended]) => {
                        pointers.place(ended).base == inst.into()
                    }
                    _ => false,
                };
                if runs_again_unfreed(module, body, &cycles, (block, position), frees)? {
                    found.insert(inst);
                }
            }
        }
    }
    Ok(found)
}

/// Whether a path leads from an instruction back to it, with nothing on it that `frees` what it allocated.
fn runs_again_unfreed(
    module: &Module,
    body: &Body,
    cycles: &Cycles,
    (home, position): (Block, usize),
    frees: impl Fn(Inst) -> bool,
) -> Result<bool> {
    let (mut pending, mut seen, mut steps) = (vec![(home, position + 1)], FxHashSet::default(), 0);
    let mut comes_back = false;
    while let Some((block, first)) = pending.pop().filter(|_| !comes_back) {
        let insts = &body.blocks[block][first..];
        let freed_at = insts.iter().position(|&inst| frees(inst));
        steps += freed_at.unwrap_or(insts.len());
        for next in body.successors(block).filter(|&next| freed_at.is_none() && cycles.share_one(home, next))
        {
            comes_back |= next == home;
            if seen.insert(next) {
                pending.push((next, 0));
            }
        }
    }
    // Many such searches in one long loop would take quadratic time.
    module.afford_expansion(steps).map(|()| comes_back)
}
