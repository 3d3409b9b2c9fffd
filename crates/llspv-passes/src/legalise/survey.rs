//! Collects the [passes that instructions need](super::legal). Most need none, which a few comparisons show.

use llspv_ir::{BinaryOp, Body, CastOp, FloatPredicate, Inst, Op, Type, Value};

use super::context::Context;
use super::legal::Needs;
use super::long_instructions;
use super::memory::addresses;
use super::types::lane_indices;

impl Context<'_> {
    /// The passes that any instruction in the blocks needs.
    pub fn survey(self, body: &Body) -> Needs {
        let has_plain_constants = !body.may_have_constant(|it| !self.constant_needs(it).is_empty());
        let mut needs = Needs::empty();
        for &block in &body.layout {
            for &inst in &body.blocks[block] {
                if !has_plain_constants {
                    needs |= self.needs_unless_plain(body, inst);
                } else if !self.is_plain_operation(body, inst) {
                    needs |= self.needs(body, inst);
                }
            }
        }
        needs
    }

    /// The passes that the instructions from the `first` on need, wherever they are.
    pub fn survey_since(self, body: &Body, first: usize) -> Needs {
        (first..body.inst_count()).map(|index| self.needs_unless_plain(body, Inst::new(index))).collect()
    }

    /// As [`needs`](Self::needs), and quicker for most legal instructions.
    #[inline(never)]
    pub fn needs_unless_plain(&self, body: &Body, inst: Inst) -> Needs {
        let is_plain = |it: &Value| it.as_const().is_none_or(|it| self.constant_needs(it).is_empty());
        if self.is_plain_operation(body, inst) && body.operands(inst).iter().all(is_plain) {
            Needs::empty()
        } else {
            self.needs(body, inst)
        }
    }

    /// True for most legal instructions, and never for one that needs a pass for anything but a constant operand.
    #[inline(always)]
    fn is_plain_operation(self, body: &Body, inst: Inst) -> bool {
        use CastOp::{AddrSpaceCast, Bitcast};
        let (module, instruction, operands) = (self.module, &body[inst], || body.operands(inst));
        let is_ordinary = |ty| self.is_known_ordinary(ty);
        match instruction.op {
            Op::Binary(BinaryOp::FRem) | Op::FCmp(FloatPredicate::True | FloatPredicate::False) => false,
            Op::Binary(_) | Op::FNeg | Op::ShuffleVector => is_ordinary(instruction.ty),
            Op::Alloca { ty, .. } => {
                operands().is_empty() && is_ordinary(ty) && !addresses::is_generic(self, body, inst)
            }
            Op::Gep { source } => {
                let is_index = |&index: &Value| matches!(body.type_of(module, index), Type::I32 | Type::I64);
                module.types.is_pointer(instruction.ty)
                    && is_ordinary(instruction.ty)
                    && self.facts(source).storable
                    && operands()[1..].iter().all(is_index)
            }
            Op::Return => operands().is_empty() || self.is_ordinary_value(body, operands()[0]),
            Op::Load(access) => !access.is_atomic() && is_ordinary(instruction.ty),
            Op::Store(access) => !access.is_atomic() && self.is_ordinary_value(body, operands()[1]),
            Op::ExtractElement | Op::InsertElement => {
                is_ordinary(instruction.ty) && lane_indices::is_legal(self, body, inst)
            }
            Op::ICmp(_) | Op::FCmp(_) => self.is_ordinary_value(body, operands()[0]),
            Op::Cast(Bitcast) => {
                module.types.is_pointer(instruction.ty)
                    && module.types.is_pointer(body.type_of(module, operands()[0]))
            }
            Op::Cast(op) => {
                op != AddrSpaceCast
                    && is_ordinary(instruction.ty)
                    && self.is_ordinary_value(body, operands()[0])
            }
            Op::Select => matches!(instruction.ty, Type::I32 | Type::I64 | Type::FLOAT | Type::DOUBLE),
            Op::Phi => is_ordinary(instruction.ty) && !long_instructions::is_long(operands()),
            Op::OpenCl(_) => {
                matches!(instruction.ty, Type::I32 | Type::I64 | Type::FLOAT | Type::DOUBLE)
                    && operands().iter().all(|&operand| self.is_ordinary_value(body, operand))
            }
            Op::Jump | Op::Branch | Op::DebugDeclare | Op::DebugValue => true,
            _ => false,
        }
    }

    #[inline(always)]
    fn is_ordinary_value(self, body: &Body, value: Value) -> bool {
        self.is_known_ordinary(body.type_of(self.module, value))
    }

    #[inline(always)]
    fn is_known_ordinary(self, ty: Type) -> bool {
        self.rules.shared.ordinary.get(ty.index()) == Some(&true)
    }
}
