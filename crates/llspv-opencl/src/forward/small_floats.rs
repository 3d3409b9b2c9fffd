//! `__builtin_spirv_ConvertE4M3ToFP16EXT` and its kin. LLVM has no floats of 4 or 8 bits, so these take
//! and give their bits in integers, perhaps packed. In between, a value has a target type that is named for
//! its SPIR-V type, as a handle's is.

use llspv_ir::{Decorated, FloatKind, Module, Type, TypeKind, Value};
use llspv_spirv::{Capability, Decoration, FpEncoding, Opcode};

use super::Call;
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
        (types.int_bits(carrier).is_some_and(|bits| bits > 1) || types.has_floats(carrier)).then_some(())?;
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
    pub(super) fn read(name: &str) -> Option<Self> {
        let unclamped = name.strip_prefix("Clamp");
        let name = unclamped.unwrap_or(name).strip_prefix("Convert")?;
        let (from, to) = name.strip_suffix("EXT").or_else(|| name.strip_suffix("INTEL"))?.split_once("To")?;
        let [from, to] = [from, to].map(|name| FORMATS.iter().find(|row| row.0 == name).map(|row| row.1));
        (from != to).then_some(Self { from: from?, to: to?, clamps: unclamped.is_some() })
    }

    pub(super) fn lower(&self, call: &mut Call) -> Option<Value> {
        let (&[value], module) = (call.args, call.b.module) else { return None };
        let (from, count) = self.from.held_in(module, call.b.type_of(value))?;
        let (to, _) = self.to.held_in(module, call.ty).filter(|to| to.1 == count)?;
        let has_bytes = [self.from, self.to].iter().any(|format| format.bits() == 8);
        match count {
            None if has_bytes => call.require(Capability::Float8CooperativeMatrixEXT),
            Some(8 | 16) => call.require(Capability::Vector16),
            _ => {}
        }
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
