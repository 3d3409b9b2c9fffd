//! The mangler.

use std::io::Write;

use llspv_ir::{AddressSpace, FloatKind};
use smallvec::SmallVec;

use super::param::{Base, Param, Qualifiers};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Dialect {
    /// Today's clang: `PU3AS4Kv`.
    Clang,
    /// SPIR 1.2 and 2.0: `PKU3AS4v`, and a handle is never a substitution.
    Spir,
}

/// The symbol of the function `name(params…)`.
pub fn mangle(name: &str, params: &[Param], dialect: Dialect) -> Vec<u8> {
    let mut writer = Writer { text: Vec::with_capacity(name.len() + 48), seen: SmallVec::new(), dialect };
    writer.text.extend_from_slice(b"_Z");
    writer.source_name(name.as_bytes());
    for &param in if params.is_empty() { &[Param::VOID] } else { params } {
        writer.param(param);
    }
    writer.text
}

/// A type that may be written as a substitution, with its own qualifiers.
type Candidate<'a> = (Param<'a>, Qualifiers);

struct Writer<'a> {
    text: Vec<u8>,
    seen: SmallVec<[Candidate<'a>; 12]>,
    dialect: Dialect,
}

impl<'a> Writer<'a> {
    fn put(&mut self, text: impl std::fmt::Display) {
        write!(self.text, "{text}").expect("a vector takes any bytes");
    }

    fn source_name(&mut self, name: &[u8]) {
        self.put(name.len());
        self.text.extend_from_slice(name);
    }

    /// Refers back to `candidate` if it has been written, and otherwise writes it.
    fn substitute(&mut self, candidate: Candidate<'a>, write: impl FnOnce(&mut Self)) {
        let Some(index) = self.seen.iter().position(|&seen| seen == candidate) else {
            write(self);
            return self.seen.push(candidate);
        };
        self.text.push(b'S');
        if let Some(number) = index.checked_sub(1) {
            self.base_36(number);
        }
        self.text.push(b'_');
    }

    fn base_36(&mut self, number: usize) {
        if number >= 36 {
            self.base_36(number / 36);
        }
        self.text.push(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]);
    }

    fn param(&mut self, param: Param<'a>) {
        let whole = (param, Qualifiers::default());
        if let Some(qualifiers) = param.pointer {
            self.substitute(whole, |writer| writer.pointer(Param { pointer: None, ..param }, qualifiers));
        } else if param.is_atomic {
            self.substitute(whole, |writer| {
                writer.put("U7_Atomic");
                writer.param(Param { is_atomic: false, ..param });
            });
        } else if let Some(lanes) = param.lanes {
            self.substitute(whole, |writer| {
                writer.put(format_args!("Dv{lanes}_"));
                writer.base(param.base);
            });
        } else {
            self.base(param.base);
        }
    }

    fn pointer(&mut self, pointee: Param<'a>, qualifiers: Qualifiers) {
        self.text.push(b'P');
        if qualifiers == Qualifiers::default() {
            return self.param(pointee);
        }
        self.substitute((pointee, qualifiers), |writer| {
            if writer.dialect == Dialect::Clang {
                writer.space(qualifiers.space);
            }
            writer.text.extend(qualifiers.is_volatile.then_some(b'V'));
            writer.text.extend(qualifiers.is_const.then_some(b'K'));
            if writer.dialect == Dialect::Spir {
                writer.space(qualifiers.space);
            }
            writer.param(pointee);
        });
    }

    fn space(&mut self, space: AddressSpace) {
        if space != AddressSpace::PRIVATE {
            self.text.push(b'U');
            self.source_name(format!("AS{}", space.0).as_bytes());
        }
    }

    fn base(&mut self, base: Base<'a>) {
        let whole = (Param::new(base), Qualifiers::default());
        let code = match base {
            Base::Void | Base::Other => "v",
            Base::Bool => "b",
            Base::Int { bits: bits @ (8 | 16 | 32 | 64), signed } => {
                let codes = if signed { ["c", "s", "i", "l"] } else { ["h", "t", "j", "m"] };
                codes[bits.ilog2() as usize - 3]
            }
            Base::Int { bits, signed } => {
                let sign = if signed { 'B' } else { 'U' };
                return self.substitute(whole, |writer| writer.put(format_args!("D{sign}{bits}_")));
            }
            Base::Float(FloatKind::Half) => "Dh",
            Base::Float(FloatKind::BFloat) => "DF16b",
            Base::Float(FloatKind::Float) => "f",
            Base::Float(FloatKind::Double) => "d",
            Base::Float(FloatKind::Quad) => "g",
            Base::Float(FloatKind::X87 | FloatKind::DoubleDouble) => "e",
            Base::Ellipsis => "z",
            Base::Block { takes_local_pointers: false } => "U13block_pointerFvvE",
            Base::Block { takes_local_pointers: true } => "U13block_pointerFvPU3AS3vzE",
            Base::Opaque(name, space) => {
                let qualifiers = Qualifiers { space, ..Qualifiers::default() };
                return self
                    .substitute(whole, |writer| writer.pointer(Param::new(Base::Named(name)), qualifiers));
            }
            Base::Named(name) if self.dialect == Dialect::Spir && name.starts_with(b"ocl_") => {
                return self.source_name(name);
            }
            Base::Named(name) => return self.substitute(whole, |writer| writer.source_name(name)),
        };
        self.text.extend_from_slice(code.as_bytes());
    }
}
