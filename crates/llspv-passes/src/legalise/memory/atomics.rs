//! LLVM's atomic instructions as SPIR-V's. OpenCL has them for 32 and 64 bits only, and not for every
//! operation; the rest become compare-and-swap loops on the word that holds the value.
//!
//! ```text
//! %a = atomicrmw add %p, 1       %a = OpAtomicIAdd %p, %scope, %semantics, 1
//!
//! %b = atomicrmw nand %p, %x     %first = OpAtomicLoad %p, …
//!                                loop:
//!                                  %old = phi %first, %b
//!                                  %b = OpAtomicCompareExchange %p, …, not (and %old, %x), %old
//!                                  br (icmp ne %b, %old), %loop, %done
//! ```

use llspv_grammar::{Extension, MemorySemantics, Opcode, Scope};
use llspv_ir::{
    Access, AddressSpace, BinaryOp, Builder, CastOp, Edit, Error, Flags, Inst, IntPredicate, Intrinsic, Op,
    Ordering, Result, RmwOp, SyncScope, Type, Value,
};

use crate::control::repeat;
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::intrinsics::combine;
use crate::legalise::types::bitcasts::reinterpret;
use crate::legalise::types::vectors::lanes_of;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (op, operands) = (b.body[inst].op, b.operands(inst));
    let access = match op {
        Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => access,
        Op::CmpXchg { access, failure } => Access { ordering: covering(access.ordering, failure), ..access },
        Op::Fence(ordering, scope) => {
            b.spirv(Opcode::MemoryBarrier, Type::VOID, &[scope_operand(b, scope), semantics(b, ordering)]);
            return Ok(Edit::Remove);
        }
        _ => return Ok(Edit::Keep),
    };
    let ty = operands.get(1).map_or(b.body[inst].ty, |&value| b.type_of(value));
    if let Op::AtomicRmw(op, _) = op
        && b.body[inst].flags.contains(Flags::ELEMENTWISE)
        && ty.is_vector()
        && cx.module.bits_of(cx.module.types.scalar(ty)).is_multiple_of(8)
    {
        return modify_each_lane(cx, b, inst, op, access).map(Edit::Replace);
    }
    let cell = Cell::new(b, inst, operands[0], ty, access)?;
    let result = match op {
        Op::Load(_) => cell.load(b),
        Op::Store(_) => {
            cell.store(b, operands[1]);
            return Ok(Edit::Remove);
        }
        Op::AtomicRmw(op, _) => cell.modify(cx, b, op, operands[1]),
        Op::CmpXchg { failure, .. } => {
            let old = cell.compare_exchange(b, operands[1], operands[2], failure);
            let succeeded = b.icmp(IntPredicate::Eq, old, operands[1]);
            b.compose(b.body[inst].ty, &[old, succeeded])
        }
        _ => return Ok(Edit::Keep),
    };
    Ok(Edit::Replace(result))
}

/// An `elementwise` operation is one scalar operation for each lane, each with the ordering of the whole.
fn modify_each_lane(cx: Context, b: &mut Builder, inst: Inst, op: RmwOp, access: Access) -> Result<Value> {
    let (ty, operands) = (b.body[inst].ty, b.operands(inst));
    let lane_type = cx.module.types.scalar(ty);
    let offsets = (0..).step_by(cx.module.store_size_of(lane_type) as usize);
    let mut old = Vec::new();
    for (offset, lane) in offsets.zip(lanes_of(b, operands[1])) {
        let pointer = b.offset(operands[0], offset);
        let access = Access { align: access.align.map(|align| align.at_offset(offset)), ..access };
        old.push(Cell::new(b, inst, pointer, lane_type, access)?.modify(cx, b, op, lane));
    }
    Ok(b.compose(ty, &old))
}

fn scope_operand(b: &Builder, scope: SyncScope) -> Value {
    b.i32(match scope {
        SyncScope::SingleThread => Scope::Invocation,
        SyncScope::SubGroup => Scope::Subgroup,
        SyncScope::WorkGroup => Scope::Workgroup,
        SyncScope::Device => Scope::Device,
        SyncScope::System => Scope::CrossDevice,
    } as u32)
}

/// LLVM's orderings order all memory, where SPIR-V's order only the kinds that they name.
fn semantics(b: &Builder, ordering: Ordering) -> Value {
    let order = match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => return b.i32(0),
        Ordering::Acquire => MemorySemantics::ACQUIRE,
        Ordering::Release => MemorySemantics::RELEASE,
        Ordering::AcquireRelease => MemorySemantics::ACQUIRE_RELEASE,
        Ordering::SequentiallyConsistent => MemorySemantics::SEQUENTIALLY_CONSISTENT,
    };
    b.i32((order | MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY).bits())
}

/// SPIR-V wants a success to be ordered at least as strongly as a failure.
fn covering(success: Ordering, failure: Ordering) -> Ordering {
    match (success, failure) {
        (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
        _ => success.max(failure),
    }
}

/// The memory that an atomic instruction works on.
struct Cell {
    inst: Inst,
    ty: Type,
    access: Access,
    pointer: Value,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// All of an integer of this type.
    Word(Type),
    /// Part of an aligned 32-bit word.
    Part,
    /// Memory that no other work-item writes, where there may be no whole word to work on.
    Unshared,
}

impl Cell {
    fn new(b: &Builder, inst: Inst, pointer: Value, ty: Type, access: Access) -> Result<Self> {
        let bits = b.module.bits_of(ty);
        let is_aligned = access.align.is_none_or(|align| 8 * align.bytes() >= bits);
        let kind = match (b.space_of(pointer), bits) {
            (AddressSpace::CONSTANT | AddressSpace::PRIVATE, _) => Kind::Unshared,
            (_, 32 | 64) => Kind::Word(b.module.types.int(bits as u32)),
            (_, 8 | 16) if is_aligned => Kind::Part,
            _ => {
                let what = if is_aligned { "an" } else { "an unaligned" };
                return Err(Error::unsupported(format_args!(
                    "SPIR-V cannot express {what} atomic access to {bits} bits"
                ))
                .with_hint("use aligned atomics of 8, 16, 32 or 64 bits"));
            }
        };
        Ok(Self { inst, ty, access, pointer, kind })
    }

    /// One SPIR-V instruction on `pointer` as a pointer to `ty`.
    fn atomic(&self, b: &mut Builder, opcode: Opcode, ty: Type, pointer: Value, rest: &[Value]) -> Value {
        let head = [b.point_to(pointer, ty), scope_operand(b, self.access.scope)];
        let result = if opcode == Opcode::AtomicStore { Type::VOID } else { ty };
        b.spirv(opcode, result, &[&head, rest].concat())
    }

    /// The type in which the cell is loaded, stored or exchanged whole.
    fn whole_type(&self, word: Type) -> Type {
        if matches!(self.ty, Type::FLOAT | Type::DOUBLE) { self.ty } else { word }
    }

    fn load(&self, b: &mut Builder) -> Value {
        let order = [semantics(b, self.access.ordering)];
        match self.kind {
            Kind::Word(word) => {
                let value = self.atomic(b, Opcode::AtomicLoad, self.whole_type(word), self.pointer, &order);
                reinterpret(b, value, self.ty)
            }
            Kind::Part => {
                let (pointer, place) = enclosing_word(b, self.pointer);
                let word = self.atomic(b, Opcode::AtomicLoad, Type::I32, pointer, &order);
                self.part_of(b, word, place)
            }
            Kind::Unshared => in_place_of(
                b,
                self.inst,
                Op::Load(Access::plain(self.access.align)),
                self.ty,
                &[self.pointer],
            ),
        }
    }

    fn store(&self, b: &mut Builder, value: Value) {
        if let Kind::Word(word) = self.kind {
            let operands = [semantics(b, self.access.ordering), reinterpret(b, value, self.whole_type(word))];
            self.atomic(b, Opcode::AtomicStore, self.whole_type(word), self.pointer, &operands);
        } else {
            self.update(b, |_, _| value);
        }
    }

    fn compare_exchange(&self, b: &mut Builder, expected: Value, new: Value, failure: Ordering) -> Value {
        let Kind::Word(word) = self.kind else {
            return self.update(b, |b, old| {
                let matches = b.icmp(IntPredicate::Eq, old, expected);
                b.select(matches, new, old)
            });
        };
        let [new, expected] = [new, expected].map(|value| reinterpret(b, value, word));
        let operands = [semantics(b, self.access.ordering), semantics(b, failure), new, expected];
        let old = self.atomic(b, Opcode::AtomicCompareExchange, word, self.pointer, &operands);
        reinterpret(b, old, self.ty)
    }

    fn modify(&self, cx: Context, b: &mut Builder, op: RmwOp, value: Value) -> Value {
        let Some((opcode, ty)) = self.opcode_for(cx, op) else {
            return self.update(b, |b, old| apply(b, op, old, value));
        };
        let value =
            if op == RmwOp::FSub { b.push(Op::FNeg, ty, &[value]) } else { reinterpret(b, value, ty) };
        let old = self.atomic(b, opcode, ty, self.pointer, &[semantics(b, self.access.ordering), value]);
        reinterpret(b, old, self.ty)
    }

    /// The instruction that does `op` on this cell, and the type that it works in.
    fn opcode_for(&self, cx: Context, op: RmwOp) -> Option<(Opcode, Type)> {
        use Extension::{ExtShaderAtomicFloat16Add, ExtShaderAtomicFloatAdd, ExtShaderAtomicFloatMinMax};
        let on_floats = |opcode, extension| {
            let is_float = matches!(self.ty, Type::HALF | Type::FLOAT | Type::DOUBLE);
            (is_float && cx.allows(extension)).then_some((opcode, self.ty))
        };
        let opcode = match op {
            RmwOp::FAdd | RmwOp::FSub if self.ty == Type::HALF => {
                return on_floats(Opcode::AtomicFAddEXT, ExtShaderAtomicFloat16Add);
            }
            RmwOp::FAdd | RmwOp::FSub => return on_floats(Opcode::AtomicFAddEXT, ExtShaderAtomicFloatAdd),
            RmwOp::FMax => return on_floats(Opcode::AtomicFMaxEXT, ExtShaderAtomicFloatMinMax),
            RmwOp::FMin => return on_floats(Opcode::AtomicFMinEXT, ExtShaderAtomicFloatMinMax),
            RmwOp::Xchg => Opcode::AtomicExchange,
            _ if cx.module.types.lanes(self.ty).is_some() => return None,
            RmwOp::Add => Opcode::AtomicIAdd,
            RmwOp::Sub => Opcode::AtomicISub,
            RmwOp::And => Opcode::AtomicAnd,
            RmwOp::Or => Opcode::AtomicOr,
            RmwOp::Xor => Opcode::AtomicXor,
            RmwOp::Max => Opcode::AtomicSMax,
            RmwOp::Min => Opcode::AtomicSMin,
            RmwOp::UMax => Opcode::AtomicUMax,
            RmwOp::UMin => Opcode::AtomicUMin,
            _ => return None,
        };
        let Kind::Word(word) = self.kind else { return None };
        Some((opcode, self.whole_type(word)))
    }

    /// Replaces the value by `change` of it, and gives the old one.
    fn update(&self, b: &mut Builder, change: impl FnOnce(&mut Builder, Value) -> Value) -> Value {
        match self.kind {
            Kind::Word(word) => {
                let old = self.swap_loop(b, word, self.pointer, |b, old| {
                    let old = reinterpret(b, old, self.ty);
                    let new = change(b, old);
                    reinterpret(b, new, word)
                });
                reinterpret(b, old, self.ty)
            }
            Kind::Part => {
                let (pointer, place) = enclosing_word(b, self.pointer);
                let old = self.swap_loop(b, Type::I32, pointer, |b, word| {
                    let old = self.part_of(b, word, place);
                    let [old, new] =
                        [old, change(b, old)].map(|value| reinterpret(b, value, self.bits_type(b)));
                    let flipped = b.binary(BinaryOp::Xor, old, new);
                    let flipped = b.cast(CastOp::ZExt, flipped, Type::I32);
                    let flipped = b.binary(BinaryOp::Shl, flipped, place);
                    b.binary(BinaryOp::Xor, word, flipped)
                });
                self.part_of(b, old, place)
            }
            Kind::Unshared => {
                let old = self.load(b);
                let operands = [self.pointer, change(b, old)];
                in_place_of(b, self.inst, Op::Store(Access::plain(self.access.align)), Type::VOID, &operands);
                old
            }
        }
    }

    /// Only the swap that succeeds is ordered. Comparing bits, not floats, lets the loop end on a NaN.
    fn swap_loop(
        &self,
        b: &mut Builder,
        word: Type,
        pointer: Value,
        change: impl FnOnce(&mut Builder, Value) -> Value,
    ) -> Value {
        let relaxed = semantics(b, Ordering::Monotonic);
        let first = self.atomic(b, Opcode::AtomicLoad, word, pointer, &[relaxed]);
        let [old] = repeat(b, [first], |b, [expected]| {
            let operands = [semantics(b, self.access.ordering), relaxed, change(b, expected), expected];
            let found = self.atomic(b, Opcode::AtomicCompareExchange, word, pointer, &operands);
            ([found], b.icmp(IntPredicate::Ne, found, expected))
        });
        old
    }

    fn bits_type(&self, b: &Builder) -> Type {
        b.module.types.int(b.module.bits_of(self.ty) as u32)
    }

    fn part_of(&self, b: &mut Builder, word: Value, place: Value) -> Value {
        let low = b.binary(BinaryOp::LShr, word, place);
        let bits = b.cast(CastOp::Trunc, low, self.bits_type(b));
        reinterpret(b, bits, self.ty)
    }
}

/// The aligned 32-bit word that `pointer` points into, and how many of its bits come before.
fn enclosing_word(b: &mut Builder, pointer: Value) -> (Value, Value) {
    let address = b.cast(CastOp::PtrToInt, pointer, b.module.size_type());
    let bytes = b.binary_int(BinaryOp::And, address, 3);
    let back = b.binary(BinaryOp::Sub, b.null(b.type_of(bytes)), bytes);
    let bytes = b.zext_or_trunc(bytes, Type::I32);
    (b.gep(Type::I8, pointer, &[back]), b.binary_int(BinaryOp::Shl, bytes, 3))
}

/// The value that an `atomicrmw` stores.
fn apply(b: &mut Builder, op: RmwOp, old: Value, value: Value) -> Value {
    use BinaryOp::{Add, And, Or, Sub};
    let how = match op {
        RmwOp::Xchg => return value,
        RmwOp::Add => Op::Binary(Add),
        RmwOp::Sub => Op::Binary(Sub),
        RmwOp::And => Op::Binary(And),
        RmwOp::Or => Op::Binary(Or),
        RmwOp::Xor => Op::Binary(BinaryOp::Xor),
        RmwOp::FAdd => Op::Binary(BinaryOp::FAdd),
        RmwOp::FSub => Op::Binary(BinaryOp::FSub),
        RmwOp::Max => Op::Intrinsic(Intrinsic::SMax),
        RmwOp::Min => Op::Intrinsic(Intrinsic::SMin),
        RmwOp::UMax => Op::Intrinsic(Intrinsic::UMax),
        RmwOp::UMin => Op::Intrinsic(Intrinsic::UMin),
        RmwOp::USubSat => Op::Intrinsic(Intrinsic::USubSat),
        RmwOp::FMax => Op::Intrinsic(Intrinsic::MaxNum),
        RmwOp::FMin => Op::Intrinsic(Intrinsic::MinNum),
        RmwOp::FMaximum => Op::Intrinsic(Intrinsic::Maximum),
        RmwOp::FMinimum => Op::Intrinsic(Intrinsic::Minimum),
        RmwOp::FMaximumNum => Op::Intrinsic(Intrinsic::MaximumNum),
        RmwOp::FMinimumNum => Op::Intrinsic(Intrinsic::MinimumNum),
        RmwOp::Nand => {
            let both = b.binary(And, old, value);
            return b.not(both);
        }
        RmwOp::UIncWrap => {
            let (wraps, next) = (b.icmp(IntPredicate::Uge, old, value), b.binary_int(Add, old, 1));
            return b.select(wraps, b.null(b.type_of(old)), next);
        }
        RmwOp::UDecWrap => {
            // Zero wraps round to the greatest value, so the minimum is then the limit, as it should be.
            let next = b.binary_int(Sub, old, 1);
            return combine(b, Op::Intrinsic(Intrinsic::UMin), next, value);
        }
        RmwOp::USubCond => {
            let (fits, less) = (b.icmp(IntPredicate::Uge, old, value), b.binary(Sub, old, value));
            return b.select(fits, less, old);
        }
    };
    combine(b, how, old, value)
}
