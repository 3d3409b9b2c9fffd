//! The block of constants.

use llspv_ir::{Const, ConstExpr, ConstKind, Constant, Flags, FloatKind, Op, Type};

use super::Writer;
use crate::bitcode::codes::{
    FIRST_INT_PREDICATE, binary_op_number, block, constant, encode_signed, flag_bits,
};
use crate::prepare::written_flags;

/// The number of a comparison's predicate.
pub(super) fn predicate_number(op: Op) -> u64 {
    match op {
        Op::ICmp(predicate) => FIRST_INT_PREDICATE + predicate as u64,
        Op::FCmp(predicate) => predicate as u64,
        _ => 0,
    }
}

impl Writer<'_> {
    pub(super) fn constants(&mut self, constants: &[Const]) {
        let (mut current, mut numbers) = (None, Vec::new());
        self.out.begin_block(block::CONSTANTS);
        for &written in constants {
            let ty = self.ty(self.module.constant(written).ty);
            if current.replace(ty) != Some(ty) {
                self.out.record(constant::SET_TYPE, &[ty]);
            }
            numbers.clear();
            let code = self.constant_record(written, &mut numbers);
            self.out.record(code, &numbers);
        }
        self.out.end_block();
    }

    /// Returns the record's code.
    fn constant_record(&self, written: Const, numbers: &mut Vec<u64>) -> u64 {
        let module = self.module;
        let Constant { ty, kind } = module.constant(written);
        let (code, own): (u64, &[u64]) = match kind {
            ConstKind::Int(_) => {
                (constant::INTEGER, &[encode_signed(module.as_signed(written).unwrap_or(0))])
            }
            ConstKind::Float(bits) => (constant::FLOAT, &[*bits]),
            ConstKind::Wide(words) => match module.types.float_kind(*ty) {
                Some(FloatKind::X87) => {
                    (constant::FLOAT, &[words[1] << 48 | words[0] >> 16, words[0] & 0xffff])
                }
                Some(_) => (constant::FLOAT, words),
                None => {
                    numbers.extend(words.iter().map(|&word| encode_signed(word as i64)));
                    (constant::WIDE_INTEGER, &[])
                }
            },
            ConstKind::Null => (constant::NULL, &[]),
            ConstKind::Poison => (constant::POISON, &[]),
            ConstKind::Aggregate(elements) => {
                numbers.extend(elements.iter().map(|&element| self.constant(element)));
                (constant::AGGREGATE, &[])
            }
            ConstKind::Expr(expr) => return self.expression(expr, *ty, numbers),
            ConstKind::InlineAsm(assembly) => {
                numbers.extend(module.types.parts(*ty).map(|signature| self.ty(signature)));
                numbers.push(assembly.has_side_effects.into());
                for text in [assembly.text, assembly.constraints].map(|text| &module.strings[text]) {
                    numbers.push(text.len() as u64);
                    numbers.extend(text.iter().map(|&byte| u64::from(byte)));
                }
                (constant::ASSEMBLY, &[])
            }
            // Only `undef` gets here: globals, functions and metadata are not written in this block.
            ConstKind::Undef | ConstKind::Global(_) | ConstKind::Function(_) | ConstKind::Metadata(_) => {
                (constant::UNDEF, &[])
            }
        };
        numbers.extend(own);
        code
    }

    fn expression(&self, expr: &ConstExpr, ty: Type, numbers: &mut Vec<u64>) -> u64 {
        let value = |index: usize| self.constant(expr.operands[index]);
        let type_of = |index: usize| self.ty(self.module.constant(expr.operands[index]).ty);
        let flags = written_flags(self.prepared.release, expr.op, ty, expr.flags) - Flags::FAST;
        let (code, own): (u64, &[u64]) = match expr.op {
            Op::Gep { source } => {
                numbers.push(self.ty(source));
                numbers.extend((0..expr.operands.len()).flat_map(|index| [type_of(index), value(index)]));
                (if flags.is_empty() { constant::OLD_GEP } else { constant::IN_BOUNDS_GEP }, &[])
            }
            Op::Binary(op) => {
                (constant::BINARY, &[binary_op_number(op), value(0), value(1), flag_bits(flags)])
            }
            Op::Cast(op) => (constant::CAST, &[op as u64, type_of(0), value(0)]),
            Op::ICmp(_) | Op::FCmp(_) => {
                (constant::COMPARE, &[type_of(0), value(0), value(1), predicate_number(expr.op)])
            }
            Op::Select => (constant::SELECT, &[value(0), value(1), value(2)]),
            Op::ExtractElement => (constant::EXTRACT_ELEMENT, &[type_of(0), value(0), type_of(1), value(1)]),
            Op::InsertElement => (constant::INSERT_ELEMENT, &[value(0), value(1), type_of(2), value(2)]),
            Op::ShuffleVector => (constant::RESIZING_SHUFFLE, &[type_of(0), value(0), value(1), value(2)]),
            // `fneg`: every other operation has become instructions.
            _ => (constant::UNARY, &[0, value(0)]),
        };
        numbers.extend(own);
        code
    }
}
