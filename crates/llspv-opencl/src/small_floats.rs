//! `__builtin_spirv_ConvertE4M3ToFP16EXT` and its kin. LLVM has no floats of 4 or 8 bits, so these take
//! and give their bits in integers, perhaps packed. In between, a value has a target type that is named for
//! its SPIR-V type, as a handle's is.
//!
//! In the reverse direction such floats are integers from the start, and a conversion of them has two more operands: the encodings
//! that it is from and to, or `undef` for an ordinary number.

use llspv_grammar::{Decoration, FpEncoding, Opcode};
use llspv_ir::{Decorated, Error, FloatKind, Module, Op, Result, Type, TypeKind, Value};

use crate::calls::{Call, Operation};
use crate::values::TypesExt;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Small(u32, FpEncoding),
    Native(FloatKind),
    Int4,
}

const FORMATS: [(&str, Format); 6] = [
    ("E4M3", Format::Small(8, FpEncoding::Float8E4M3EXT)),
    ("E5M2", Format::Small(8, FpEncoding::Float8E5M2EXT)),
    ("E2M1", Format::Small(4, FpEncoding::Float4E2M1EXT)),
    ("FP16", Format::Native(FloatKind::Half)),
    ("BF16", Format::Native(FloatKind::BFloat)),
    ("Int4", Format::Int4),
];

pub(crate) struct Conversion {
    from: Format,
    to: Format,
    clamps: bool,
}

impl Format {
    fn bits(self) -> u64 {
        match self {
            Self::Small(bits, _) => bits.into(),
            Self::Native(kind) => kind.bits().into(),
            Self::Int4 => 4,
        }
    }

    fn element(self, module: &Module) -> Type {
        match self {
            Self::Small(bits, encoding) => {
                module.types.target(module.strings.intern("spirv.Float"), &[], &[bits, encoding as u32])
            }
            Self::Native(kind) => module.types.intern(TypeKind::Float(kind)),
            Self::Int4 => module.types.int(4),
        }
    }

    /// The type whose bits a value of type `carrier` holds, and how many numbers that is; none for a matrix.
    fn held_in(self, module: &Module, carrier: Type) -> Option<(Type, Option<u32>)> {
        let (types, element) = (&module.types, self.element(module));
        if let Some(matrix) = types.as_target(carrier) {
            return Some((types.target(matrix.name, &[element], &matrix.ints), None));
        }
        let is_integer = types.int_bits(carrier).is_some_and(|bits| bits > 1);
        if !is_integer && !types.has_floats(carrier) {
            return None;
        }
        let bits = module.bits_of(carrier);
        let count = u32::try_from(bits / self.bits()).ok().filter(|_| bits.is_multiple_of(self.bits()))?;
        let ty = match self {
            _ if count == 1 => element,
            Self::Small(..) => types.target(module.strings.intern("spirv.Vector"), &[element], &[count]),
            _ => types.vector(element, count),
        };
        matches!(count, 1..=4 | 8 | 16).then_some((ty, Some(count)))
    }
}

impl Conversion {
    pub(crate) fn read(name: &str) -> Option<Self> {
        let unclamped = name.strip_prefix("Clamp");
        let name = unclamped.unwrap_or(name).strip_prefix("Convert")?;
        let (from, to) = name.strip_suffix("EXT").or_else(|| name.strip_suffix("INTEL"))?.split_once("To")?;
        let [from, to] = [from, to].map(|name| FORMATS.iter().find(|row| row.0 == name).map(|row| row.1));
        (from != to).then_some(Self { from: from?, to: to?, clamps: unclamped.is_some() })
    }

    pub(crate) fn lower(&self, call: &mut Call) -> Option<Value> {
        let (&[value], module) = (call.args, call.b.module) else { return None };
        let (from, count) = self.from.held_in(module, call.b.type_of(value))?;
        let (to, _) = self.to.held_in(module, call.ty).filter(|to| to.1 == count)?;
        let reinterpret = |call: &mut Call, value, ty| {
            if call.b.type_of(value) == ty { value } else { call.b.spirv(Opcode::Bitcast, ty, &[value]) }
        };
        let (opcode, clamp) = match (self.from, self.to) {
            (Format::Int4, _) => {
                (Opcode::ConvertSToF, Decoration::SaturatedToLargestFloat8NormalConversionEXT)
            }
            (_, Format::Int4) => (Opcode::ConvertFToS, Decoration::SaturatedConversion),
            _ => (Opcode::FConvert, Decoration::SaturatedToLargestFloat8NormalConversionEXT),
        };
        let value = reinterpret(call, value, from);
        let converted = call.spirv(opcode, to, &[value])?;
        if self.clamps {
            call.b.body.decorate(converted.as_inst()?, Decorated::new(clamp, &[]));
        }
        Some(reinterpret(call, converted, call.ty))
    }
}

/// The call for a conversion that has encodings; `None` for any other operation.
pub(crate) fn spell(operation: &mut Operation) -> Result<Option<Value>> {
    use Opcode::{ConvertFToS, ConvertFToU, ConvertSToF, ConvertUToF, FConvert};
    let (
        Op::Spirv(opcode @ (FConvert | ConvertSToF | ConvertFToS | ConvertUToF | ConvertFToU)),
        &[value, from, to],
    ) = (operation.op, operation.operands)
    else {
        return Ok(None);
    };
    let (b, ty) = (&mut *operation.b, operation.ty);
    let name_of = |ty: Type, encoding: Value| {
        let (types, encoding) = (&b.module.types, b.as_int(encoding));
        let element =
            types.as_target(ty).and_then(|matrix| matrix.types.first().copied()).unwrap_or(types.scalar(ty));
        let fits = |format: Format| match format {
            Format::Small(_, own) => encoding == Some(own as u64),
            Format::Int4 if matches!(opcode, ConvertUToF | ConvertFToU) => false,
            _ => encoding.is_none() && format.element(b.module) == element,
        };
        FORMATS.iter().find(|row| fits(row.1)).map(|row| row.0)
    };
    let (from, to) = (name_of(b.type_of(value), from), name_of(ty, to));
    let mut decorations = b.body.take_decorations(operation.inst);
    let is_clamp = |it: &mut Decorated| {
        matches!(
            it.kind,
            Decoration::SaturatedToLargestFloat8NormalConversionEXT | Decoration::SaturatedConversion
        )
    };
    let clamp = if decorations.extract_if(.., is_clamp).count() > 0 { "Clamp" } else { "" };
    decorations.into_iter().for_each(|decoration| b.body.decorate(operation.inst, decoration));
    // A `half` holds every smaller float, so a conversion to a wider type goes through it.
    let is_wide = matches!(b.module.types.scalar(ty), Type::FLOAT | Type::DOUBLE);
    let (to, result) =
        if is_wide { (Some("FP16"), b.module.types.shaped_like(ty, Type::HALF)) } else { (to, ty) };
    let is_rounded =
        b.body.decorations(operation.inst).iter().any(|it| it.kind == Decoration::FPRoundingMode);
    let converted = from.zip(to).filter(|_| !is_rounded).and_then(|(from, to)| {
        let vendor = if [from, to].contains(&"Int4") { "INTEL" } else { "EXT" };
        operation.call(
            format_args!("__builtin_spirv_{clamp}Convert{from}To{to}{vendor}"),
            result,
            &[value.into()],
        )
    });
    let converted = converted.ok_or_else(|| {
        Error::unsupported(format_args!("no builtin is known for this {opcode} of small floats"))
    })?;
    Ok(Some(operation.b.cast(llspv_ir::CastOp::FpExt, converted, ty)))
}
