//! Keeps SPIR-V's undefined values from becoming LLVM's poison.
//!
//! A shift by too much, a lane that does not exist or a float that its integer cannot hold gives some value in
//! SPIR-V, which a mask or a guard can then discard. In LLVM it gives poison, which spreads through both. So the
//! result is frozen, unless the operand is provably in range, and a shuffle's undefined lane repeats a defined one.
//!
//! ```text
//! %r = shl i32 %x, %n                    %0 = shl i32 %x, %n
//!                                        %r = freeze i32 %0
//! %s = shufflevector %a, %b, <1, undef>  %s = shufflevector %a, %b, <1, 1>
//! ```

use llspv_grammar::{Decoration, Opcode, OpenClStd};
use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Const, ConstKind, Edit, Flags, IdMap, Inst, Instruction, Kinds, Module,
    Op, Result, Type, Value, ValueKind,
};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "undefined-values", needs: Invariants::NONE, leaves: Invariants::NONE, run };

/// How many instructions a proof about one lane may look at, which keeps the time linear.
const PROOF_STEPS: u32 = 32;
/// The longest vector that is worth a proof for each lane.
const PROVED_LANES: u32 = 16;

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    module.for_each_body_in_parallel(IdMap::default, |defined_masks, module, _, body| {
        body.rewrite_where(
            module,
            Kinds::ARITHMETIC | Kinds::LANES | Kinds::CAST | Kinds::SPIRV,
            |body, inst| may_give_poison(module, body, inst),
            |b, inst| Ok(define(b, inst, defined_masks)),
        )
    })?;
    Ok(Changed::Yes)
}

fn may_give_poison(module: &Module, body: &Body, inst: Inst) -> bool {
    let instruction @ &Instruction { op, ty, .. } = &body[inst];
    let operand = |index: usize| body.operands_of(instruction)[index];
    let lanes_of_first = || module.types.lanes(body.type_of(module, operand(0))).unwrap_or(0);
    match op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
            !is_below(module, body, operand(1), module.types.int_bits(ty).unwrap_or(0))
        }
        Op::ExtractElement => !is_below(module, body, operand(1), lanes_of_first()),
        Op::InsertElement => !is_below(module, body, operand(2), lanes_of_first()),
        Op::ShuffleVector => mask(module, body, inst).iter().any(|&lane| module.is_undefined(lane)),
        Op::Cast(cast @ (CastOp::FpToSi | CastOp::FpToUi)) => {
            !fits_integer(module, body, operand(0), ty, cast == CastOp::FpToSi)
        }
        // These become calls, but a driver's library implements them with the same casts.
        Op::Spirv(Opcode::ConvertFToS | Opcode::ConvertFToU) => {
            ty.has_ints()
                && body.decorations(inst).iter().all(|it| it.kind != Decoration::SaturatedConversion)
        }
        _ => false,
    }
}

fn mask<'m>(module: &'m Module, body: &Body, shuffle: Inst) -> &'m [Const] {
    body.operands(shuffle)[2].as_const().map_or(&[], |mask| module.constant_parts(mask))
}

/// `defined_masks` has what each mask with an undefined lane has become.
fn define(b: &mut Builder, inst: Inst, defined_masks: &mut IdMap<Const, Const>) -> Edit {
    let (module, Instruction { op, ty, flags, .. }) = (b.module, b.body[inst]);
    if let (Op::ShuffleVector, &[_, _, old]) = (op, b.body.operands(inst))
        && let Some(old) = old.as_const()
    {
        let lanes =
            mask(module, b.body, inst).iter().map(|&lane| module.as_int(lane).map(|lane| lane as u32));
        let Some(defined) = lanes.clone().flatten().next() else { return Edit::Replace(b.null(ty)) };
        let new = || module.shuffle_mask(lanes.map(|lane| lane.or(Some(defined))));
        b.body.operands_mut(inst)[2] = (*defined_masks.slot(old).get_or_insert_with(new)).into();
        return Edit::Keep;
    }
    // The instruction becomes the `freeze` of its copy, so that its users need no change.
    let copy = b.add(op, flags, ty, &b.operands(inst));
    b.body.pass_annotations(inst, copy);
    b.body.set_op(inst, Op::Freeze);
    b.body[inst].flags = Flags::empty();
    b.body.set_operands(inst, &[copy.into()]);
    Edit::Keep
}

/// Whether a float is a constant in range, or was made from a narrower integer.
fn fits_integer(module: &Module, body: &Body, float: Value, ty: Type, is_signed: bool) -> bool {
    let bits = module.types.int_bits(ty).unwrap_or(0);
    let float_bits = module.bits_of(module.types.scalar(body.type_of(module, float)));
    match float.kind() {
        ValueKind::Inst(inst) => {
            let Op::Cast(cast @ (CastOp::SiToFp | CastOp::UiToFp)) = body[inst].op else { return false };
            let from = module.types.int_bits(body.type_of(module, body.operands(inst)[0])).unwrap_or(bits);
            // The float must not have overflowed, and may have been rounded up to a power of two.
            (is_signed || cast == CastOp::UiToFp) && from + 1 < bits && u64::from(from) < float_bits
        }
        ValueKind::Const(constant) => {
            let number = match module.as_splat(constant).map(|scalar| module.constant(scalar)) {
                Some(&llspv_ir::Constant { ty: Type::FLOAT, kind: ConstKind::Float(raw) }) => {
                    f32::from_bits(raw as u32).into()
                }
                Some(&llspv_ir::Constant { ty: Type::DOUBLE, kind: ConstKind::Float(raw) }) => {
                    f64::from_bits(raw)
                }
                _ => return false,
            };
            let end = f64::from(bits - u32::from(is_signed)).exp2();
            (if is_signed { -end } else { 0.0 }..end).contains(&number.trunc())
        }
        ValueKind::Block(_) => false,
    }
}

/// Whether each lane of an integer is provably less than `limit`, as an unsigned number.
#[inline(always)]
fn is_below(module: &Module, body: &Body, value: Value, limit: u32) -> bool {
    match value.as_const().and_then(|constant| module.as_int(constant)) {
        Some(known) => known < limit.into(),
        None => is_bounded(module, body, value, limit),
    }
}

fn is_bounded(module: &Module, body: &Body, value: Value, limit: u32) -> bool {
    if let Some(known) = module.as_splat_int(value) {
        return known < limit.into();
    }
    let lanes = module.types.lanes(body.type_of(module, value)).unwrap_or(1);
    lanes <= PROVED_LANES
        && (0..lanes).all(|lane| {
            let bound = Bounds { module, body, steps: PROOF_STEPS }.greatest(value, lane.into());
            bound < limit.into()
        })
}

struct Bounds<'a> {
    module: &'a Module,
    body: &'a Body,
    steps: u32,
}

impl Bounds<'_> {
    /// A number that the lane cannot exceed, where `u64::MAX` stands for any. A scalar is its own lane 0.
    fn greatest(&mut self, value: Value, lane: u64) -> u64 {
        let bits = self.module.types.int_bits(self.body.type_of(self.module, value)).unwrap_or(u64::BITS);
        let all_ones = u64::MAX >> u64::BITS.saturating_sub(bits);
        let found = match value.as_inst() {
            Some(inst) if self.steps > 0 => {
                self.steps -= 1;
                self.of_instruction(inst, lane, bits)
            }
            _ => self.constant(value, lane),
        };
        // A bound past the type's range means that the value may have wrapped.
        found.map_or(all_ones, |found| found.min(all_ones))
    }

    fn constant(&self, value: Value, lane: u64) -> Option<u64> {
        let constant = value.as_const()?;
        self.module.as_int(self.module.element(constant, lane).unwrap_or(constant))
    }

    fn of_instruction(&mut self, inst: Inst, lane: u64, bits: u32) -> Option<u64> {
        use BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, UDiv, URem, Xor};
        let (module, body) = (self.module, self.body);
        Some(match (body[inst].op, body.operands(inst)) {
            (Op::Binary(And) | Op::OpenCl(OpenClStd::UMin), &[left, right]) => {
                self.greatest(right, lane).min(self.greatest(left, lane))
            }
            (Op::Binary(Or | Xor), &[left, right]) => {
                let either = self.greatest(left, lane) | self.greatest(right, lane);
                u64::MAX.unbounded_shr(either.leading_zeros())
            }
            (Op::Binary(Add), &[left, right]) => {
                self.greatest(left, lane).checked_add(self.greatest(right, lane))?
            }
            (Op::Binary(Mul), &[left, right]) => {
                self.greatest(left, lane).checked_mul(self.greatest(right, lane))?
            }
            (Op::Binary(Sub), &[left, right]) => {
                self.constant(left, lane).filter(|&left| self.greatest(right, lane) <= left)?
            }
            (Op::Binary(URem), &[_, divisor]) if bits <= u64::BITS => {
                self.greatest(divisor, lane).checked_sub(1)?
            }
            (Op::Binary(UDiv), &[left, right]) if bits <= u64::BITS => {
                self.greatest(left, lane).checked_div(self.constant(right, lane)?)?
            }
            (Op::Binary(op @ (Shl | LShr)), &[left, amount]) if bits <= u64::BITS => {
                let amount = self.constant(amount, lane).filter(|&amount| amount < bits.into())?;
                let left = self.greatest(left, lane);
                if op == Shl { left.checked_mul(1 << amount)? } else { left >> amount }
            }
            (Op::Cast(CastOp::ZExt | CastOp::Trunc), &[value]) => self.greatest(value, lane),
            (Op::Select, &[_, first, second]) | (Op::Phi, &[first, _, second, _]) => {
                self.greatest(first, lane).max(self.greatest(second, lane))
            }
            (Op::InsertElement, &[vector, scalar, index]) => match self.constant(index, 0)? {
                index if index == lane => self.greatest(scalar, 0),
                index if Some(index) < module.types.member_count(body[inst].ty) => {
                    self.greatest(vector, lane)
                }
                _ => return None,
            },
            (Op::ShuffleVector, &[first, second, mask]) => {
                let picked = self.constant(mask, lane)?;
                match picked.checked_sub(module.types.member_count(body.type_of(module, first))?) {
                    Some(lane) => self.greatest(second, lane),
                    None => self.greatest(first, picked),
                }
            }
            _ => return None,
        })
    }
}
