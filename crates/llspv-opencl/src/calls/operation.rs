//! One operation, on its way to becoming a call of a builtin.

use std::fmt::Display;

use llspv_grammar::{Decoration, Opcode};
use llspv_ir::{Builder, Flags, FuncId, Inst, Op, Operands, TiVec, Type, Value};
use smallvec::SmallVec;

use super::library::{Effects, Library, Prototype};
use super::style::{Arg, Style};
use crate::options::{BuiltinFormat, Environment};
use crate::values::TypesExt;

/// What becomes of an instruction that its users may fold into their own calls, as `read_imagef` does an `OpSampledImage`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// It is not such an instruction.
    Ordinary,
    /// It is spelled after its users.
    Waiting,
    /// A user has folded it, so it is deleted unless another user still needs it.
    Folded,
}

pub(crate) struct Operation<'a, 'b> {
    pub b: &'a mut Builder<'b>,
    pub inst: Inst,
    pub op: Op,
    pub ty: Type,
    pub operands: &'a [Value],
    pub library: &'a mut Library,
    pub fates: &'a mut TiVec<Inst, Fate>,
}

impl Operation<'_, '_> {
    pub fn environment(&self) -> Environment {
        self.library.options.environment
    }

    pub fn is_opencl(&self) -> bool {
        self.environment() != Environment::SpirvFriendly
    }

    pub fn has_global_variables(&self) -> bool {
        !self.is_opencl() && self.library.options.builtin_format == BuiltinFormat::Global
    }

    /// The operands of the instruction that made `operand`, which is deleted if all its users fold it.
    pub fn fold(&mut self, operand: Value, opcode: Opcode) -> Option<Operands> {
        let inst = operand.as_inst().filter(|&inst| self.b.body[inst].op == Op::Spirv(opcode))?;
        self.fates[inst] = Fate::Folded;
        Some(self.b.operands(inst))
    }

    pub fn load_variable(&mut self, name: &str) -> Value {
        let address = self.library.variable(self.b.module, name, self.ty);
        self.b.load_aligned(self.ty, address.into())
    }

    /// Calls a builtin, which takes over the operation's flags and metadata. `None` if the module is a
    /// library that exports a function of that name.
    pub fn call(&mut self, name: impl Display, result: Type, args: &[Arg]) -> Option<Value> {
        let (module, b) = (self.b.module, &mut *self.b);
        let mut values = Operands::new();
        let mut params = SmallVec::<[_; 8]>::new();
        for &Arg(value, style) in args {
            let value = if style.contains(Style::VOID) {
                b.is_pointer(value).then(|| b.point_to(value, Type::I8))?
            } else {
                value
            };
            values.push(value);
            params.push((b.type_of(value), style));
        }
        let effects = || Effects::of(self.op, params.iter().any(|param| module.types.is_pointer(param.0)));
        let callee = self.library.declare(module, name, Prototype { result, params: &params }, effects)?;
        let result_at = module.types.is_aggregate(result).then(|| b.local(result, module.align_of(result)));
        result_at.into_iter().for_each(|pointer| values.insert(0, pointer));
        let call = self.call_declared(callee, result, &values)?;
        Some(result_at.map_or(call, |pointer| self.b.load_aligned(result, pointer)))
    }

    /// The last step of [`call`](Self::call).
    pub fn call_declared(&mut self, callee: FuncId, result: Type, arguments: &[Value]) -> Option<Value> {
        let b = &mut *self.b;
        let call = b.call(callee, arguments).as_inst()?;
        if b.module.types.has_floats(result) {
            b.body[call].flags = b.body[self.inst].flags & Flags::FAST;
        }
        if b.body.has_decorations() {
            // A conversion's name already states its saturation and rounding.
            let mut decorations = b.body.take_decorations(self.inst);
            let is_conversion =
                matches!(self.op, Op::Spirv(opcode) if opcode.class() == llspv_grammar::Class::Conversion);
            decorations.retain(|it| {
                !is_conversion
                    || !matches!(it.kind, Decoration::SaturatedConversion | Decoration::FPRoundingMode)
            });
            decorations.into_iter().for_each(|decoration| b.body.decorate(call, decoration));
        }
        b.body.pass_annotations(self.inst, call);
        Some(call.into())
    }
}
