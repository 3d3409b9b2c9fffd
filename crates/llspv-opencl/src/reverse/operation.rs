//! One operation that is to become a call, as a shape sees it.

use std::fmt::Display;

use bitflags::bitflags;
use llspv_grammar::{Decoration, Opcode};
use llspv_ir::{Builder, Flags, Inst, Op, Operands, TiVec, Type, Value};
use smallvec::SmallVec;

use super::Fate;
use super::library::{Effects, Library, Prototype};
use crate::builtins::table::{Class, Row};
use crate::values::TypesExt;
use crate::{BuiltinFormat, Environment};

bitflags! {
    /// What a parameter's C type says beyond its IR type.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(crate) struct Style: u16 {
        const UNSIGNED = 1;
        /// These four are of what a pointer points to.
        const CONST = 1 << 1;
        const VOLATILE = 1 << 2;
        const ATOMIC = 1 << 3;
        const VOID = 1 << 4;
        const MEMORY_ORDER = 1 << 5;
        const MEMORY_SCOPE = 1 << 6;
        /// An argument for the `...` of `printf`.
        const VARIADIC = 1 << 7;
    }
}

impl Style {
    pub fn unsigned_if(is_unsigned: bool) -> Self {
        if is_unsigned { Self::UNSIGNED } else { Self::empty() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Arg(pub Value, pub Style);

pub(crate) type Args = SmallVec<[Arg; 8]>;

impl From<Value> for Arg {
    fn from(value: Value) -> Self {
        Self(value, Style::empty())
    }
}

pub(crate) struct Operation<'a, 'b> {
    pub b: &'a mut Builder<'b>,
    pub inst: Inst,
    pub op: Op,
    pub ty: Type,
    pub operands: &'a [Value],
    pub(super) library: &'a mut Library,
    pub(super) fates: &'a mut TiVec<Inst, Fate>,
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

    /// The class of the type `t` for which this is the row's operation.
    pub fn class(&self, row: &Row, t: Type) -> Option<Class> {
        let is_float = self.b.module.types.has_floats(t);
        let classes: &[Class] = if is_float { &[Class::Float] } else { &[Class::Signed, Class::Unsigned] };
        classes.iter().copied().find(|&class| row.operation(class) == self.op)
    }

    /// The operands of the instruction that made `operand`, which goes if all its users take it in.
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
        let call = b.call(callee, &values).as_inst()?;
        if module.types.has_floats(result) {
            b.body[call].flags = b.body[self.inst].flags & Flags::FAST;
        }
        if b.body.has_decorations() {
            // The name has said these.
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
        Some(result_at.map_or(call.into(), |pointer| b.load_aligned(result, pointer)))
    }
}
