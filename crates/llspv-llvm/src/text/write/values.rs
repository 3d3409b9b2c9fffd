//! Types and constants.

use std::fmt::{self, Display, Formatter};

use llspv_ir::{
    AddressSpace, Const, ConstExpr, ConstKind, Flags, FloatKind, Op, Struct, Symbol, Type, TypeKind,
};

use super::globals::space_unless;
use super::instructions::{flag_words, keyword};
use super::{Printer, commas, name, quoted, when};
use crate::prepare::{without_no_op_casts, written_flags};

impl Printer<'_> {
    pub(super) fn ty(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| self.write_type(f, ty))
    }

    fn types(&self, types: &[Type]) -> impl Display {
        commas(types.iter().map(|&ty| self.ty(ty)))
    }

    fn write_type(&self, f: &mut Formatter, ty: Type) -> fmt::Result {
        let module = self.module;
        match &module.types[ty] {
            _ if self.prepared.is_none() => module.show(ty).fmt(f),
            TypeKind::Pointer { space, pointee } if module.typed_pointers => {
                write!(f, "{}{}*", self.ty(*pointee), space_unless(*space, AddressSpace::PRIVATE))
            }
            TypeKind::Vector { element, len } => write!(f, "<{len} x {}>", self.ty(*element)),
            TypeKind::Array { element, len } => write!(f, "[{len} x {}]", self.ty(*element)),
            TypeKind::Struct(made) => match made.name {
                Some(Symbol::EMPTY) => write!(f, "%{}", self.structs.of(ty)),
                Some(own) => write!(f, "%{}", name(&module.strings[own])),
                None => self.members(made).fmt(f),
            },
            TypeKind::Function(signature) => {
                let dots =
                    when(signature.variadic, if signature.params.is_empty() { "..." } else { ", ..." });
                write!(f, "{} ({}{dots})", self.ty(signature.result), self.types(&signature.params))
            }
            TypeKind::Target(target) => {
                write!(f, "target({}", quoted(&module.strings[target.name]))?;
                target.types.iter().try_for_each(|&part| write!(f, ", {}", self.ty(part)))?;
                target.ints.iter().try_for_each(|int| write!(f, ", {int}"))?;
                f.write_str(")")
            }
            _ => module.show(ty).fmt(f),
        }
    }

    pub(super) fn members(&self, made: &Struct) -> impl Display {
        fmt::from_fn(|f| {
            if made.is_opaque() { f.write_str("opaque") } else { braces(f, made, self.types(made.members())) }
        })
    }

    pub(super) fn typed_constant(&self, constant: Const) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{} {}", self.ty(self.module.constant(constant).ty), self.constant(constant))
        })
    }

    pub(super) fn constant(&self, constant: Const) -> impl Display {
        fmt::from_fn(move |f| {
            match self.constants_left.replace(self.constants_left.get().saturating_sub(1)) {
                0 => f.write_str("…"),
                _ => self.write_constant(f, without_no_op_casts(self.module, constant)),
            }
        })
    }

    fn write_constant(&self, f: &mut Formatter, constant: Const) -> fmt::Result {
        let module = self.module;
        let ty = module.constant(constant).ty;
        let address = |f: &mut Formatter, own: Symbol, removed: bool| match own {
            Symbol::EMPTY if !removed => write!(f, "@{}", self.addresses.of(constant)),
            _ => write!(f, "@{}", name(&module.strings[own])),
        };
        match &module.constant(constant).kind {
            ConstKind::Int(value) if ty == Type::BOOL => (*value != 0).fmt(f),
            ConstKind::Int(_) => module.as_signed(constant).unwrap_or(0).fmt(f),
            ConstKind::Float(bits) => narrow_float(f, module.types.float_kind(ty), *bits),
            ConstKind::Wide(words) => match (module.types.float_kind(ty), &words[..]) {
                (Some(FloatKind::X87), [low, high]) => write!(f, "0xK{high:04X}{low:016X}"),
                (Some(FloatKind::Quad), [low, high]) => write!(f, "0xL{low:016X}{high:016X}"),
                (Some(_), [first, second]) => write!(f, "0xM{first:016X}{second:016X}"),
                _ => f
                    .write_str("u0x")
                    .and_then(|()| words.iter().rev().try_for_each(|word| write!(f, "{word:016X}"))),
            },
            ConstKind::Null => f.write_str(match module.types[ty] {
                TypeKind::Pointer { .. } => "null",
                TypeKind::Token => "none",
                _ => "zeroinitializer",
            }),
            ConstKind::Undef => f.write_str("undef"),
            ConstKind::Poison => f.write_str("poison"),
            ConstKind::Aggregate(elements) => self.aggregate(f, ty, elements),
            ConstKind::Global(id) => address(f, module.globals[*id].name, module.globals[*id].removed),
            ConstKind::Function(id) => address(f, module.functions[*id].name, module.functions[*id].removed),
            ConstKind::Expr(expr) => self.expression(f, ty, expr),
            ConstKind::Metadata(node) => self.node(Some(*node)).fmt(f),
            ConstKind::InlineAsm(assembly) => {
                let [text, constraints] =
                    [assembly.text, assembly.constraints].map(|text| quoted(&module.strings[text]));
                write!(f, "asm {}{text}, {constraints}", when(assembly.has_side_effects, "sideeffect "))
            }
        }
    }

    fn typed_constants(&self, constants: &[Const]) -> impl Display {
        commas(
            constants
                .iter()
                .take(self.constants_left.get().max(1))
                .map(|&constant| self.typed_constant(constant)),
        )
    }

    fn aggregate(&self, f: &mut Formatter, ty: Type, elements: &[Const]) -> fmt::Result {
        let bytes = || -> Option<Vec<u8>> {
            self.prepared?;
            elements.iter().map(|&byte| self.module.as_int(byte).map(|byte| byte as u8)).collect()
        };
        match &self.module.types[ty] {
            TypeKind::Array { element: Type::I8, .. } if let Some(bytes) = bytes() => {
                write!(f, "c{}", quoted(&bytes))
            }
            TypeKind::Struct(made) => braces(f, made, self.typed_constants(elements)),
            TypeKind::Vector { .. } => write!(f, "<{}>", self.typed_constants(elements)),
            _ => write!(f, "[{}]", self.typed_constants(elements)),
        }
    }

    fn expression(&self, f: &mut Formatter, ty: Type, expr: &ConstExpr) -> fmt::Result {
        let flags = written_flags(self.release, expr.op, ty, expr.flags) - Flags::FAST;
        write!(f, "{} {}", keyword(expr.op), flag_words(flags))?;
        let operands = self.typed_constants(&expr.operands);
        match expr.op {
            Op::Gep { source } => write!(f, "({}, {operands})", self.ty(source)),
            Op::Cast(_) => write!(f, "({operands} to {})", self.ty(ty)),
            Op::ICmp(predicate) => write!(f, "{} ({operands})", predicate.keyword()),
            Op::FCmp(predicate) => write!(f, "{} ({operands})", predicate.keyword()),
            _ => write!(f, "({operands})"),
        }
    }
}

fn braces(f: &mut Formatter, made: &Struct, contents: impl Display) -> fmt::Result {
    let (packed, space) = (made.is_packed(), when(!made.members().is_empty(), " "));
    write!(f, "{}{{{space}{contents}{space}}}{}", when(packed, "<"), when(packed, ">"))
}

/// As LLVM up to 22 does, in decimal if seven digits are exact, and otherwise as the bits of a double.
fn narrow_float(f: &mut Formatter, kind: Option<FloatKind>, bits: u64) -> fmt::Result {
    let double = match kind {
        Some(FloatKind::Half) => return write!(f, "0xH{bits:04X}"),
        Some(FloatKind::BFloat) => return write!(f, "0xR{bits:04X}"),
        Some(FloatKind::Float) => match f32::from_bits(bits as u32) {
            // A conversion would quiet a signalling NaN.
            single if single.is_nan() => bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29,
            single => f64::from(single).to_bits(),
        },
        _ => bits,
    };
    let decimal = format!("{:.6e}", f64::from_bits(double));
    match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent)) if decimal.parse().map(f64::to_bits) == Ok(double) => {
            write!(f, "{digits}e{exponent:+03}")
        }
        _ => write!(f, "0x{double:016X}"),
    }
}
