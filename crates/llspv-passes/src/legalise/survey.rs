//! Collects the [passes that instructions need](super::legal). Most need none, which a few comparisons show.

use llspv_ir::{Attrs, BinaryOp, Body, CastOp, FloatPredicate, Inst, Instruction, Module, Op, Type, Value};

use super::context::Context;
use super::functions::signatures;
use super::legal::Needs;
use super::long_instructions;
use super::memory::addresses;
use super::types::lane_indices;

impl Context<'_> {
    /// The passes that any instruction in the blocks needs.
    pub fn survey(self, body: &Body) -> Needs {
        if body.may_have_constant(|it| !self.constant_needs(it).is_empty()) {
            body.insts().map(|inst| self.needs_unless_plain(body, inst)).collect()
        } else {
            self.survey_operations(body)
        }
    }

    /// As [`survey`](Self::survey), for a body in which no constant needs a pass.
    #[inline(never)]
    pub fn survey_operations(self, body: &Body) -> Needs {
        let mut needs = Needs::empty();
        let ordinary = Ordinary(&self.rules.shared.ordinary);
        body.for_each(|inst, instruction| {
            if !self.is_plain_operation(ordinary, body, inst, instruction) {
                needs |= self.needs(body, inst);
            }
        });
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
        let ordinary = Ordinary(&self.rules.shared.ordinary);
        if self.is_plain_operation(ordinary, body, inst, &body[inst])
            && body.operands(inst).iter().all(is_plain)
        {
            Needs::empty()
        } else {
            self.needs(body, inst)
        }
    }

    /// True for most legal instructions, and never for one that needs a pass for anything but a constant operand.
    #[inline(always)]
    fn is_plain_operation(
        self,
        ordinary: Ordinary,
        body: &Body,
        inst: Inst,
        instruction: &Instruction,
    ) -> bool {
        use CastOp::{AddrSpaceCast, Bitcast};
        let (module, operands) = (self.module, || body.operands_of(instruction));
        let is_ordinary = |ty| ordinary.has(ty);
        match instruction.op {
            Op::Binary(BinaryOp::FRem) | Op::FCmp(FloatPredicate::True | FloatPredicate::False) => false,
            Op::Binary(_) | Op::FNeg | Op::ShuffleVector => is_ordinary(instruction.ty),
            Op::Alloca { ty, .. } => {
                operands().is_empty() && is_ordinary(ty) && !addresses::is_generic(self, body, inst)
            }
            Op::Gep { source } => {
                module.types.is_pointer(instruction.ty)
                    && is_ordinary(instruction.ty)
                    && (is_ordinary(source) || self.facts(source).storable)
                    && are_indices(module, body, &operands()[1..])
            }
            Op::Return => operands().is_empty() || ordinary.has_value(module, body, operands()[0]),
            Op::Load(access) => !access.is_atomic() && is_ordinary(instruction.ty),
            Op::Store(access) => !access.is_atomic() && ordinary.has_value(module, body, operands()[1]),
            Op::ExtractElement | Op::InsertElement => {
                is_ordinary(instruction.ty) && lane_indices::is_constant_in_range(module, body, operands())
            }
            Op::Call { attributes, .. } => {
                is_ordinary(instruction.ty) && self.is_plain_call(body, inst, attributes)
            }
            Op::Spirv(_) | Op::BuiltIn(_) => {
                !self.rules.shared.has_bfloat && (is_ordinary(instruction.ty) || instruction.ty.is_handle())
            }
            Op::ICmp(_) | Op::FCmp(_) => ordinary.has_value(module, body, operands()[0]),
            Op::Cast(Bitcast) => {
                module.types.is_pointer(instruction.ty)
                    && module.types.is_pointer(body.type_of(module, operands()[0]))
            }
            Op::Cast(op) => {
                op != AddrSpaceCast
                    && is_ordinary(instruction.ty)
                    && ordinary.has_value(module, body, operands()[0])
            }
            Op::Select => matches!(instruction.ty, Type::I32 | Type::I64 | Type::FLOAT | Type::DOUBLE),
            Op::Phi => is_ordinary(instruction.ty) && !long_instructions::is_long(operands()),
            Op::OpenCl(_) => {
                matches!(instruction.ty, Type::I32 | Type::I64 | Type::FLOAT | Type::DOUBLE)
                    && ordinary.has_values(module, body, operands())
            }
            Op::Jump | Op::Branch | Op::DebugDeclare | Op::DebugValue => true,
            _ => false,
        }
    }

    /// Whether it calls a function of the module with just the ordinary types that it takes.
    #[inline(never)]
    fn is_plain_call(&self, body: &Body, call: Inst, attributes: Attrs) -> bool {
        let (module, ordinary) = (self.module, Ordinary(&self.rules.shared.ordinary));
        let Some(callee) = body.callee(module, call).filter(|&id| !module.functions[id].is_declaration())
        else {
            return false;
        };
        let (signature, arguments) = (module.signature(callee), &body.operands(call)[1..]);
        let mut pairs = signature.params.iter().zip(arguments);
        signature.result == body[call].ty
            && signature.params.len() == arguments.len()
            && pairs.all(|(&param, &argument)| body.type_of(module, argument) == param && ordinary.has(param))
            && signatures::are_legal(*self, attributes)
    }
}

#[inline(always)]
fn are_indices(module: &Module, body: &Body, values: &[Value]) -> bool {
    values.iter().all(|&index| matches!(body.type_of(module, index), Type::I32 | Type::I64))
}

/// Which types are known to be [ordinary](super::type_facts::TypeFacts::ordinary).
#[derive(Clone, Copy)]
struct Ordinary<'a>(&'a [bool]);

impl Ordinary<'_> {
    #[inline(always)]
    fn has(self, ty: Type) -> bool {
        self.0.get(ty.index()) == Some(&true)
    }

    #[inline(always)]
    fn has_value(self, module: &Module, body: &Body, value: Value) -> bool {
        self.has(body.type_of(module, value))
    }

    #[inline(always)]
    fn has_values(self, module: &Module, body: &Body, values: &[Value]) -> bool {
        values.iter().all(|&value| self.has_value(module, body, value))
    }
}
