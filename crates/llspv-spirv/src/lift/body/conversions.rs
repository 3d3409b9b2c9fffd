//! Conversions between numbers and between pointers.

use llspv_grammar::{Decoration, Instruction, Opcode};
use llspv_ir::{AddressSpace, CastOp, FloatPredicate, Intrinsic, Op, Result, Type, Value};

use super::BodyLifter;

/// The least normal `half`, 2 to the power of -14.
const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;

impl BodyLifter<'_, '_> {
    /// `None` if the instruction has no plain form.
    #[inline]
    pub(super) fn conversion(&mut self, instruction: &Instruction, ty: Type) -> Result<Option<Value>> {
        use Opcode::*;
        let is_special = |kind| matches!(kind, Decoration::FPRoundingMode | Decoration::SaturatedConversion);
        let &[operand] = instruction.operands else { return Ok(None) };
        if self.source.decorations_of(instruction.result).iter().any(|decoration| is_special(decoration.kind))
        {
            return Ok(None);
        }
        let value = self.value(operand)?;
        let b = &mut self.b;
        let op = match instruction.opcode {
            _ if b.type_of(value).is_handle() && instruction.opcode != ConvertPtrToU => return Ok(None),
            UConvert => return Ok(Some(b.zext_or_trunc(value, ty))),
            SConvert => return Ok(Some(b.sext_or_trunc(value, ty))),
            FConvert => return Ok(Some(self.convert_float(value, ty))),
            QuantizeToF16 => return Ok(Some(self.quantize(value, ty))),
            PtrCastToGeneric
            | GenericCastToPtr
            | CrossWorkgroupCastToPtrALTERA
            | PtrCastToCrossWorkgroupALTERA
                if ty.has_pointers() =>
            {
                return Ok(Some(self.bitcast(value, ty)));
            }
            PtrCastToGeneric | GenericCastToPtr => CastOp::AddrSpaceCast,
            ConvertFToU => CastOp::FpToUi,
            ConvertFToS => CastOp::FpToSi,
            ConvertUToF => CastOp::UiToFp,
            ConvertSToF => CastOp::SiToFp,
            ConvertPtrToU => CastOp::PtrToInt,
            ConvertUToPtr => CastOp::IntToPtr,
            _ => return Ok(None),
        };
        Ok(Some(b.push(Op::Cast(op), ty, &[value])))
    }

    /// Whether a conversion is from or to floats of 8 bits or fewer, or between `SPV_INTEL_int4`'s integers and floats
    /// of 16 bits. Drivers have builtins for these.
    #[inline]
    pub(super) fn has_small_numbers(&mut self, instruction: &Instruction, ty: Type) -> bool {
        let (source, types) = (self.source, &self.b.module.types);
        let &[operand] = instruction.operands else { return false };
        let is_int4 = |ints, floats| {
            types.int_bits(ints) == Some(4) && types.float_kind(floats).is_some_and(|it| it.bits() == 16)
        };
        [operand, instruction.result].iter().any(|id| source.small_floats.contains_key(id))
            || source.environment.has_int4
                && self.value(operand).is_ok_and(|value| match instruction.opcode {
                    Opcode::ConvertSToF => is_int4(self.b.type_of(value), ty),
                    Opcode::ConvertFToS => is_int4(ty, self.b.type_of(value)),
                    _ => false,
                })
    }

    /// The conversion on integers that hold the bits, with the encodings from and to as further operands.
    pub(super) fn convert_small(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [value] = self.values(instruction)?;
        let [from, to] = [instruction.operands[0], instruction.result].map(|id| {
            self.source
                .small_floats
                .get(&id)
                .map_or(self.b.undef(Type::I32), |&encoding| self.b.i32(encoding as u32))
        });
        Ok(self.b.spirv(instruction.opcode, ty, &[value, from, to]))
    }

    fn convert_float(&mut self, mut value: Value, ty: Type) -> Value {
        let types = &self.b.module.types;
        let [from, to] = [self.b.type_of(value), ty].map(|ty| types.float_kind(ty));
        let [from_bits, to_bits] = [from, to].map(|kind| kind.map(llspv_ir::FloatKind::bits));
        // LLVM has no cast between `half` and `bfloat`, but `float` holds every value of both.
        if from != to && from_bits == to_bits {
            value = self.b.cast(CastOp::FpExt, value, types.shaped_like(ty, Type::FLOAT));
        }
        self.b.cast(if from_bits < to_bits { CastOp::FpExt } else { CastOp::FpTrunc }, value, ty)
    }

    /// Rounds to a `half`, with no subnormal numbers.
    fn quantize(&mut self, value: Value, ty: Type) -> Value {
        let b = &mut self.b;
        let narrow = b.cast(CastOp::FpTrunc, value, b.module.types.shaped_like(ty, Type::HALF));
        let rounded = b.cast(CastOp::FpExt, narrow, ty);
        let magnitude = b.intrinsic(Intrinsic::FAbs, ty, &[rounded]);
        let is_tiny = b.fcmp(FloatPredicate::Olt, magnitude, b.float(ty, LEAST_NORMAL_HALF));
        let zero = b.intrinsic(Intrinsic::CopySign, ty, &[b.null(ty), value]);
        b.select(is_tiny, zero, rounded)
    }

    /// `OpBitcast` also turns pointers into integers or vectors of them, and back.
    pub(super) fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        let b = &mut self.b;
        let (module, from) = (b.module, b.type_of(value));
        let types = &module.types;
        let address =
            |pointers: Type, space| types.shaped_like(pointers, types.int(module.layout.pointer_bits(space)));
        match (types.space(from), types.space(ty)) {
            _ if types.as_target(from).or(types.as_target(ty)).is_some() => b.bitcast(value, ty),
            // The copy of a built-in variable stays private, whatever storage class the variable has.
            (Some(AddressSpace::PRIVATE), Some(to))
                if to != AddressSpace::GENERIC
                    && let Some(pointee) = types.pointee(ty) =>
            {
                b.point_to(value, pointee)
            }
            (Some(from), Some(to)) if from != to => b.cast(CastOp::AddrSpaceCast, value, ty),
            (Some(space), None) => {
                let address = b.cast(CastOp::PtrToInt, value, address(from, space));
                b.bitcast(address, ty)
            }
            (None, Some(space)) => {
                let address = b.bitcast(value, address(ty, space));
                b.cast(CastOp::IntToPtr, address, ty)
            }
            _ => b.bitcast(value, ty),
        }
    }
}
