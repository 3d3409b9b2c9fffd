//! Checks the types of one instruction or constant expression.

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

/// The rules for the operations that make up most of a body; false for any other, and so for a phi or a terminator.
/// Where it is inlined with a known number of operands, each rule shrinks to a few comparisons.
#[inline(always)]
pub(super) fn is_sound_common(
    module: &Module,
    op: Op,
    result: Type,
    operands: &[Value],
    operand_types: &[Type],
) -> bool {
    let types = &module.types;
    let is_pointer = |ty| types.is_pointer(ty);
    match (op, operand_types) {
        (Op::Binary(op), &[left, right]) => {
            left == result
                && right == result
                && if op.is_float() { left.has_floats() } else { left.has_ints() }
        }
        (Op::ICmp(_), &[left, right]) => {
            let is_comparable = left.has_ints() || left.has_pointers() || left.is_handle();
            is_comparable && types.agree(left, right) && is_mask_for(module, result, left)
        }
        (Op::FCmp(_), &[left, right]) => {
            left == right && left.has_floats() && is_mask_for(module, result, left)
        }
        (Op::Cast(CastOp::Bitcast), &[from]) if is_pointer(from) && is_pointer(result) => {
            types.agree(from, result)
        }
        (Op::Cast(op), &[from]) => is_valid_cast(module, op, from, result),
        (Op::Select, &[condition, a, b]) => {
            (condition == Type::BOOL || is_mask_for(module, condition, result))
                && types.agree(a, result)
                && types.agree(b, result)
                && result.is_storable()
        }
        (Op::Alloca { ty, .. }, []) => is_pointer(result) && module.has_size(ty),
        (Op::Load(access), &[pointer]) => {
            !access.is_atomic() && is_pointer(pointer) && module.has_size(result)
        }
        (Op::Store(access), &[pointer, value]) => {
            !access.is_atomic() && result == Type::VOID && is_pointer(pointer) && module.has_size(value)
        }
        (Op::Gep { source }, &[base, ref indices @ ..]) => {
            is_pointer(base)
                && is_pointer(result)
                && types.agree(base, result)
                && indices.iter().all(|&index| index.is_scalar_int())
                && indices_fit(module, source, &operands[1..])
        }
        (Op::ExtractElement, &[vector, index]) => is_lane_of(module, result, vector) && index.is_scalar_int(),
        (Op::InsertElement, &[vector, lane, index]) => {
            types.agree(vector, result) && is_lane_of(module, lane, vector) && index.is_scalar_int()
        }
        (Op::Call { .. }, &[callee, ref arguments @ ..]) => is_pointer(callee) && are_values(arguments),
        (Op::Spirv(_) | Op::OpenCl(_), operands) => are_values(operands),
        _ => false,
    }
}

impl<'a> Operation<'a> {
    /// `returned` is the result type of the function that the operation is in.
    pub fn verify(self, returned: Type) -> Result<()> {
        let Self { module, op, result, operands, types } = self;
        if is_sound_common(module, op, result, operands, types) {
            return Ok(());
        }
        self.verify_uncommon(returned)
    }

    /// As [`verify`](Self::verify), where [`is_sound_common`] has said no.
    #[inline(always)]
    pub fn verify_uncommon(self, returned: Type) -> Result<()> {
        if self.is_sound_uncommon(returned) { Ok(()) } else { Err(self.mismatch()) }
    }

    #[cold]
    fn mismatch(self) -> Error {
        if let Some(ordering) = self.senseless_ordering() {
            let (name, ordering) = (self.op.name(), ordering.keyword());
            return Error::invalid(format_args!("`{name}` cannot be ordered `{ordering}` here"))
                .with_hint("what only reads cannot release, and what only writes cannot acquire");
        }
        let show = |&ty: &Type| format!("`{}`", self.module.show(ty));
        if let Some(ty) = self.measured_type().filter(|&ty| ty.is_storable() && !self.module.has_size(ty)) {
            let (name, ty) = (self.op.name(), show(&ty));
            return Error::invalid(format_args!(
                "`{name}` needs the size of {ty}, which is or holds an opaque struct"
            ));
        }
        let operands = self.types.iter().take(8).map(show).collect::<Vec<_>>().join(", ");
        let (name, result) = (self.op.name(), show(&self.result));
        Error::invalid(format_args!(
            "`{name}` cannot take operands of type ({operands}) and give {result} here"
        ))
    }

    /// The type whose size the operation depends on.
    fn measured_type(self) -> Option<Type> {
        match (self.op, self.types) {
            (Op::Alloca { ty, .. } | Op::Gep { source: ty }, _) | (Op::Store(_), &[_, ty]) => Some(ty),
            (Op::Load(_), _) => Some(self.result),
            _ => None,
        }
    }

    fn is_atomic_access(self, pointer: Type, value: Type) -> bool {
        let types = &self.module.types;
        types.is_pointer(pointer)
            && self.module.has_size(value)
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
    fn is_sound_uncommon(self, returned: Type) -> bool {
        let Self { module, result, .. } = self;
        let types = &module.types;
        let is_void = result == Type::VOID;
        let is_pointer = |ty| types.is_pointer(ty);
        match (self.op, self.types) {
            (Op::FNeg, &[value]) => value == result && value.has_floats(),
            (Op::Freeze, &[value]) => types.agree(value, result) && value.is_storable(),
            (Op::Phi, pairs) => {
                let fits =
                    |pair: &[Type]| matches!(*pair, [value, Type::LABEL] if types.agree(value, result));
                pairs.chunks(2).all(fits) && result.is_storable()
            }
            (Op::Alloca { ty, .. }, &[count]) => {
                is_pointer(result) && module.has_size(ty) && count.is_scalar_int()
            }
            (Op::Load(access), &[pointer]) if access.is_atomic() => self.is_atomic_access(pointer, result),
            (Op::Store(access), &[pointer, value]) if access.is_atomic() => {
                is_void && self.is_atomic_access(pointer, value)
            }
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
                    && (new.is_scalar_int() || is_pointer(new))
                    && types.agree(expected, new)
                    && self.senseless_ordering().is_none()
                    && matches!(*self.result_members(), [old, Type::BOOL] if types.agree(old, new))
            }
            (Op::Gep { source }, &[base, ref indices @ ..]) if result.is_vector() => {
                let mut vectors = self.types.iter().filter(|ty| ty.is_vector());
                is_in_same_space(module, base, result)
                    && indices.iter().all(|&index| index.has_ints())
                    && vectors.clone().next().is_some()
                    && vectors.all(|&ty| types.lanes(ty) == types.lanes(result))
                    && indices_fit(module, source, &self.operands[1..])
            }
            (Op::MemCopy { .. } | Op::MemMove { .. }, &[target, source, bytes]) => {
                is_void && is_pointer(target) && is_pointer(source) && bytes.is_scalar_int()
            }
            (Op::MemSet(_), &[target, Type::I8, bytes]) => {
                is_void && is_pointer(target) && bytes.is_scalar_int()
            }
            (Op::ExtractValue, &[whole, _, ..]) => {
                self.member_at(whole, 1).is_some_and(|ty| types.agree(ty, result))
            }
            (Op::InsertValue, &[whole, part, _, ..]) => {
                whole == result && self.member_at(whole, 2).is_some_and(|ty| types.agree(ty, part))
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                types.agree(first, second)
                    && is_lane_of(module, types.scalar(result), first)
                    && types.lanes(mask).is_some_and(|len| types.lanes(result) == Some(len))
                    && types.scalar(mask) == Type::I32
                    && self.is_shuffle_mask(self.operands[2], 2 * types.lanes(first).unwrap_or(0))
            }
            (Op::Intrinsic(intrinsic), operands) => {
                operands.len() == intrinsic.operand_count() && are_values(operands) && self.fits(intrinsic)
            }
            (Op::BuiltIn(_), []) => result.is_storable(),
            (Op::DebugDeclare | Op::DebugValue, [Type::METADATA, Type::METADATA, values @ ..]) => {
                is_void && are_values(values)
            }
            (Op::Fence(..) | Op::Unreachable, []) => is_void,
            (Op::Jump, [Type::LABEL]) | (Op::Branch, [Type::BOOL, Type::LABEL, Type::LABEL]) => is_void,
            (Op::Switch, &[value, Type::LABEL, ref cases @ ..]) => {
                is_void
                    && value.is_scalar_int()
                    && cases.chunks(2).all(|case| *case == [value, Type::LABEL])
                    && self.has_distinct_cases()
            }
            (Op::Return, []) => returned == Type::VOID,
            (Op::Return, &[value]) => types.agree(value, returned) && returned != Type::VOID,
            _ => false,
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
}

#[inline(never)]
fn is_valid_cast(module: &Module, op: CastOp, from: Type, to: Type) -> bool {
    let types = &module.types;
    let width = |ty| module.bits_of(types.scalar(ty));
    let (ints, floats) = (Type::has_ints, Type::has_floats);
    let lanes_match = types.lanes(from) == types.lanes(to);
    if from.is_handle() || to.is_handle() {
        return types.casts_with_handles(from) && types.casts_with_handles(to);
    }
    match op {
        CastOp::Bitcast if types.space(from).or(types.space(to)).is_some() => {
            types.space(from) == types.space(to) && module.bits_of(from) == module.bits_of(to)
        }
        CastOp::Bitcast => {
            [from, to].iter().all(|&ty| ints(ty) || floats(ty)) && module.bits_of(from) == module.bits_of(to)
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

#[inline(always)]
fn is_in_same_space(module: &Module, first: Type, second: Type) -> bool {
    module.types.space(first).is_some_and(|space| module.types.space(second) == Some(space))
}

#[inline(always)]
fn indices_fit(module: &Module, source: Type, indices: &[Value]) -> bool {
    module.has_size(source) && module.gep_pointee(source, indices).is_some()
}

#[inline(always)]
fn are_values(types: &[Type]) -> bool {
    !types.iter().any(|&ty| ty == Type::VOID || ty == Type::LABEL)
}

/// Whether `mask` is `i1` with the shape of `value`.
#[inline(always)]
pub(super) fn is_mask_for(module: &Module, mask: Type, value: Type) -> bool {
    let types = &module.types;
    types.scalar(mask) == Type::BOOL && types.lanes(mask) == types.lanes(value)
}

#[inline(always)]
pub(super) fn is_lane_of(module: &Module, lane: Type, vector: Type) -> bool {
    vector.is_vector() && module.types.agree(module.types.scalar(vector), lane)
}
