//! Checks the types of one instruction or constant expression.

use super::has_size;
use crate::{CastOp, ConstKind, Error, Module, Op, Ordering, Result, RmwOp, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Operation<'a> {
    pub module: &'a Module,
    pub op: Op,
    pub result: Type,
    pub operands: &'a [Value],
    /// The type of each operand.
    pub types: &'a [Type],
}

impl<'a> Operation<'a> {
    /// `returned` is the result type of the function that the operation is in.
    #[inline(always)]
    pub fn verify(self, returned: Type) -> Result<()> {
        if self.is_well_typed(returned) { Ok(()) } else { Err(self.mismatch()) }
    }

    #[cold]
    fn mismatch(self) -> Error {
        if let Some(ordering) = self.senseless_ordering() {
            let (name, ordering) = (self.op.name(), ordering.keyword());
            return Error::invalid(format_args!("`{name}` cannot be ordered `{ordering}` here"))
                .with_hint("what only reads cannot release, and what only writes cannot acquire");
        }
        let show = |&ty: &Type| format!("`{}`", self.module.show(ty));
        let operands = self.types.iter().take(8).map(show).collect::<Vec<_>>().join(", ");
        let (name, result) = (self.op.name(), show(&self.result));
        Error::invalid(format_args!(
            "`{name}` cannot take operands of type ({operands}) and give {result} here"
        ))
    }

    fn is_atomic_access(self, pointer: Type, value: Type) -> bool {
        let types = &self.module.types;
        types.is_pointer(pointer)
            && has_size(self.module, value)
            && !types.is_aggregate(value)
            && self.senseless_ordering().is_none()
    }

    fn senseless_ordering(self) -> Option<Ordering> {
        let (ordering, senseless) = match self.op {
            Op::Load(access) => (access.ordering, Ordering::Release),
            Op::CmpXchg { failure, .. } => (failure, Ordering::Release),
            Op::Store(access) => (access.ordering, Ordering::Acquire),
            _ => return None,
        };
        [senseless, Ordering::AcquireRelease].contains(&ordering).then_some(ordering)
    }

    #[inline(always)]
    fn is_well_typed(self, returned: Type) -> bool {
        let Self { module, result, .. } = self;
        let types = &module.types;
        let is_void = result == Type::VOID;
        let is_pointer = |ty| types.is_pointer(ty);
        match (self.op, self.types) {
            (Op::Binary(op), &[left, right]) => {
                left == result
                    && right == result
                    && if op.is_float() { left.has_floats() } else { left.has_ints() }
            }
            (Op::FNeg, &[value]) => value == result && value.has_floats(),
            (Op::Freeze, &[value]) => types.agree(value, result) && value.is_storable(),
            (Op::ICmp(_), &[left, right]) => {
                let is_comparable = left.has_ints() || left.has_pointers() || left.is_handle();
                is_comparable && types.agree(left, right) && self.is_mask_for(result, left)
            }
            (Op::FCmp(_), &[left, right]) => {
                left == right && left.has_floats() && self.is_mask_for(result, left)
            }
            (Op::Cast(CastOp::Bitcast), &[from]) if is_pointer(from) && is_pointer(result) => {
                types.agree(from, result)
            }
            (Op::Cast(op), &[from]) => self.is_valid_cast(op, from),
            (Op::Select, &[condition, a, b]) => {
                (condition == Type::BOOL || self.is_mask_for(condition, result))
                    && types.agree(a, result)
                    && types.agree(b, result)
                    && result.is_storable()
            }
            (Op::Phi, pairs) => {
                let fits =
                    |pair: &[Type]| matches!(*pair, [value, Type::LABEL] if types.agree(value, result));
                pairs.chunks(2).all(fits) && result.is_storable()
            }
            (Op::Alloca { ty, .. }, [] | [_]) => {
                is_pointer(result)
                    && has_size(module, ty)
                    && self.types.iter().all(|&count| self.is_int(count))
            }
            (Op::Load(access), &[pointer]) if access.is_atomic() => self.is_atomic_access(pointer, result),
            (Op::Store(access), &[pointer, value]) if access.is_atomic() => {
                is_void && self.is_atomic_access(pointer, value)
            }
            (Op::Load(_), &[pointer]) => is_pointer(pointer) && has_size(module, result),
            (Op::Store(_), &[pointer, value]) => is_void && is_pointer(pointer) && has_size(module, value),
            (Op::AtomicRmw(op, _), &[pointer, value]) => {
                use RmwOp::{FAdd, FMax, FMaximum, FMaximumNum, FMin, FMinimum, FMinimumNum, FSub, Xchg};
                let takes_value = match op {
                    Xchg => value.has_ints() || value.has_floats() || value.has_pointers(),
                    FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => {
                        value.has_floats()
                    }
                    _ => value.has_ints(),
                };
                is_pointer(pointer) && takes_value && types.agree(value, result)
            }
            (Op::CmpXchg { .. }, &[pointer, expected, new]) => {
                is_pointer(pointer)
                    && (self.is_int(new) || is_pointer(new))
                    && types.agree(expected, new)
                    && self.senseless_ordering().is_none()
                    && matches!(*self.result_members(), [old, Type::BOOL] if types.agree(old, new))
            }
            (Op::Gep { source }, &[base, ref indices @ ..]) => {
                let mut vectors = self.types.iter().filter(|ty| ty.is_vector());
                types.space(base).is_some_and(|space| types.space(result) == Some(space))
                    && indices.iter().all(|&index| index.has_ints())
                    && vectors.clone().next().is_some() == result.is_vector()
                    && vectors.all(|&ty| types.lanes(ty) == types.lanes(result))
                    && source.is_storable()
                    && module.gep_pointee(source, &self.operands[1..]).is_some()
            }
            (Op::MemCopy { .. } | Op::MemMove { .. }, &[target, source, bytes]) => {
                is_void && is_pointer(target) && is_pointer(source) && self.is_int(bytes)
            }
            (Op::MemSet(_), &[target, Type::I8, bytes]) => {
                is_void && is_pointer(target) && self.is_int(bytes)
            }
            (Op::ExtractValue, &[whole, _, ..]) => {
                self.member_at(whole, 1).is_some_and(|ty| types.agree(ty, result))
            }
            (Op::InsertValue, &[whole, part, _, ..]) => {
                whole == result && self.member_at(whole, 2).is_some_and(|ty| types.agree(ty, part))
            }
            (Op::ExtractElement, &[vector, index]) => self.is_lane_of(result, vector) && self.is_int(index),
            (Op::InsertElement, &[vector, lane, index]) => {
                types.agree(vector, result) && self.is_lane_of(lane, vector) && self.is_int(index)
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                types.agree(first, second)
                    && self.is_lane_of(types.scalar(result), first)
                    && types.lanes(mask).is_some_and(|len| types.lanes(result) == Some(len))
                    && types.scalar(mask) == Type::I32
                    && self.is_shuffle_mask(self.operands[2], 2 * types.lanes(first).unwrap_or(0))
            }
            (Op::Call { .. }, &[callee, ref arguments @ ..]) => {
                is_pointer(callee) && self.are_values(arguments)
            }
            (Op::Intrinsic(intrinsic), operands) => {
                operands.len() == intrinsic.operand_count()
                    && self.are_values(operands)
                    && self.fits(intrinsic)
            }
            (Op::Spirv(_) | Op::OpenCl(_), operands) => self.are_values(operands),
            (Op::BuiltIn(_), []) => result.is_storable(),
            (Op::DebugDeclare | Op::DebugValue, [Type::METADATA, Type::METADATA, values @ ..]) => {
                is_void && self.are_values(values)
            }
            (Op::Fence(..) | Op::Unreachable, []) => is_void,
            (Op::Jump, [Type::LABEL]) | (Op::Branch, [Type::BOOL, Type::LABEL, Type::LABEL]) => is_void,
            (Op::Switch, &[value, Type::LABEL, ref cases @ ..]) => {
                is_void
                    && self.is_int(value)
                    && cases.chunks(2).all(|case| *case == [value, Type::LABEL])
                    && self.has_distinct_cases()
            }
            (Op::Return, []) => returned == Type::VOID,
            (Op::Return, &[value]) => types.agree(value, returned) && returned != Type::VOID,
            _ => false,
        }
    }

    #[inline(never)]
    fn is_valid_cast(self, op: CastOp, from: Type) -> bool {
        let (module, to) = (self.module, self.result);
        let types = &module.types;
        let width = |ty| module.bits_of(types.scalar(ty));
        let (ints, floats) = (Type::has_ints, Type::has_floats);
        let lanes_match = types.lanes(from) == types.lanes(to);
        // Handles stand where a front end had pointers, with whatever casts it gave those.
        if from.is_handle() || to.is_handle() {
            return [from, to].iter().all(|&ty| ty.is_handle() || self.is_int(ty) || types.is_pointer(ty));
        }
        match op {
            CastOp::Bitcast if types.space(from).or(types.space(to)).is_some() => {
                types.space(from) == types.space(to) && module.bits_of(from) == module.bits_of(to)
            }
            CastOp::Bitcast => {
                [from, to].iter().all(|&ty| ints(ty) || floats(ty))
                    && module.bits_of(from) == module.bits_of(to)
            }
            _ if !lanes_match => false,
            CastOp::Trunc => ints(from) && ints(to) && width(from) > width(to),
            CastOp::ZExt | CastOp::SExt => ints(from) && ints(to) && width(from) < width(to),
            CastOp::FpTrunc => floats(from) && floats(to) && width(from) > width(to),
            CastOp::FpExt => floats(from) && floats(to) && width(from) < width(to),
            CastOp::FpToUi | CastOp::FpToSi => floats(from) && ints(to),
            CastOp::UiToFp | CastOp::SiToFp => ints(from) && floats(to),
            CastOp::PtrToInt => from.has_pointers() && ints(to),
            CastOp::IntToPtr => ints(from) && to.has_pointers(),
            CastOp::AddrSpaceCast => from.has_pointers() && to.has_pointers(),
        }
    }

    /// The member of `whole` that the operands from `first` on lead to.
    #[inline(never)]
    fn member_at(self, whole: Type, first: usize) -> Option<Type> {
        let types = &self.module.types;
        self.operands[first..].iter().try_fold(whole, |ty, index| {
            let index = self.module.as_int(index.as_const()?).filter(|&index| index <= u32::MAX.into())?;
            types.member(ty, index).filter(|_| types.is_aggregate(ty) && Some(index) < types.member_count(ty))
        })
    }

    #[inline(never)]
    fn is_shuffle_mask(self, mask: Value, lanes: u32) -> bool {
        let module = self.module;
        let is_lane =
            |&lane| module.is_undefined(lane) || module.as_int(lane).is_some_and(|lane| lane < lanes.into());
        mask.as_const().is_some_and(|mask| {
            !matches!(module.constant(mask).kind, ConstKind::Expr(_))
                && module.constant_parts(mask).iter().all(is_lane)
        })
    }

    #[inline(never)]
    fn has_distinct_cases(self) -> bool {
        let is_number =
            |&case: &_| matches!(self.module.constant(case).kind, ConstKind::Int(_) | ConstKind::Wide(_));
        let mut seen = rustc_hash::FxHashSet::default();
        self.operands[2..]
            .iter()
            .step_by(2)
            .all(|case| case.as_const().filter(is_number).is_some_and(|case| seen.insert(case)))
    }

    pub fn result_members(self) -> &'a [Type] {
        self.module.types.as_struct(self.result).map_or(&[], |made| made.members())
    }

    #[inline(always)]
    fn are_values(self, types: &[Type]) -> bool {
        !types.iter().any(|&ty| ty == Type::VOID || ty == Type::LABEL)
    }

    #[inline(always)]
    pub fn is_int(self, ty: Type) -> bool {
        ty.has_ints() && !ty.is_vector()
    }

    /// Whether `mask` is `i1` with the shape of `value`.
    #[inline(always)]
    pub fn is_mask_for(self, mask: Type, value: Type) -> bool {
        let types = &self.module.types;
        types.scalar(mask) == Type::BOOL && types.lanes(mask) == types.lanes(value)
    }

    #[inline(always)]
    pub fn is_lane_of(self, lane: Type, vector: Type) -> bool {
        let types = &self.module.types;
        vector.is_vector() && types.agree(types.scalar(vector), lane)
    }
}
