//! One call of a builtin, on its way to becoming an operation.

use llspv_grammar::Opcode;
use llspv_ir::{AddressSpace, Builder, CastOp, Flags, Inst, Op, Type, Value};

use super::atomic_order::{drop_impossible_order, name_ordered_memory};
use super::style::Class;
use crate::mangle::Param;
use crate::values::TypesExt;

pub(crate) struct Call<'a, 'b> {
    pub b: &'a mut Builder<'b>,
    pub inst: Inst,
    /// The result's type, even if the result goes through a pointer.
    pub ty: Type,
    /// The arguments, less any pointer for the result.
    pub args: &'a [Value],
    /// What the mangled name says of the parameters and, in a template, of the result.
    pub params: &'a [Param<'a>],
    pub result: Option<Param<'a>>,
}

impl<'a, 'b> Call<'a, 'b> {
    pub fn param(&self, index: usize) -> Option<Param<'a>> {
        self.params.get(index).copied()
    }

    /// The same call, with another result and other arguments.
    pub fn with<'c>(&'c mut self, ty: Type, args: &'c [Value]) -> Call<'c, 'b> {
        let Self { inst, params, result, .. } = *self;
        Call { b: self.b, inst, ty, args, params, result }
    }

    pub fn is_unsigned(&self, index: usize) -> bool {
        self.param(index).is_some_and(Param::is_unsigned)
    }

    /// The class of `ty`, whose signedness is that of a parameter.
    pub fn class(&self, index: usize, ty: Type) -> Class {
        match self.is_unsigned(index) {
            _ if self.b.module.types.has_floats(ty) => Class::Float,
            true => Class::Unsigned,
            false => Class::Signed,
        }
    }

    /// What an argument points to, by its type if that says, or else by the mangled name.
    pub fn pointee(&self, index: usize) -> Option<Type> {
        let module = self.b.module;
        let declared = module.types.pointee(self.b.type_of(*self.args.get(index)?))?;
        if module.typed_pointers { Some(declared) } else { self.param(index)?.number_type(module) }
    }

    pub fn spirv(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
        self.emit(Op::Spirv(opcode), ty, operands)
    }

    /// Builds the operation that the call stands for, which takes over its flags and metadata.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let flags = self.b.body[self.inst].flags & Flags::FAST;
        let mut operands = llspv_ir::Operands::from_slice(operands);
        if let (Op::Spirv(opcode), [pointer, ..]) = (op, &mut operands[..])
            && opcode.class() == llspv_grammar::Class::Atomic
        {
            let space = self.b.space_of(*pointer);
            *pointer = self.before_generic(*pointer);
            drop_impossible_order(self.b, opcode, &mut operands);
            name_ordered_memory(self.b, opcode, space, &mut operands);
        }
        let inst = self.b.add(op, flags, ty, &operands);
        self.b.body.pass_annotations(self.inst, inst);
        Some(inst.into())
    }

    /// The global or local pointer that a generic one was just made from. Unless a module says that it is from
    /// OpenCL C 2.0, Intel's runtime has no atomics on generic pointers.
    fn before_generic(&mut self, pointer: Value) -> Value {
        let b = &mut *self.b;
        let before = |value: Value, op| {
            value
                .as_inst()
                .filter(|&inst| b.body[inst].op == Op::Cast(op))
                .map(|cast| b.body.operands(cast)[0])
        };
        let untyped = before(pointer, CastOp::Bitcast).unwrap_or(pointer);
        match (before(untyped, CastOp::AddrSpaceCast), b.module.types.pointee(b.type_of(pointer))) {
            (Some(named), Some(pointee))
                if matches!(b.space_of(named), AddressSpace::GLOBAL | AddressSpace::LOCAL) =>
            {
                b.point_to(named, pointee)
            }
            _ => pointer,
        }
    }
}
