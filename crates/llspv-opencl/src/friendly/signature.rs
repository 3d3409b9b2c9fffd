//! The questions that the [rules on types](super::types) ask of a call.

use llspv_grammar::Opcode;
use llspv_ir::{AddressSpace, Builder, Module, Type, Types, Value};

use crate::handles::Handle;

/// A call's result and operands.
pub(super) struct Signature<'a> {
    pub b: &'a Builder<'a>,
    pub module: &'a Module,
    pub types: &'a Types,
    pub opcode: Opcode,
    pub result: Type,
    pub values: &'a [Value],
}

/// Kinds of type. A name in the plural stands for a scalar, a vector or a cooperative matrix.
impl Signature<'_> {
    pub fn is_matrix(&self, ty: Type) -> bool {
        let name = self.types.as_target(ty).map(|target| &self.module.strings[target.name]);
        name.is_some_and(|name| name == "spirv.CooperativeMatrixKHR")
    }

    pub fn element(&self, ty: Type) -> Type {
        let component = self.types.parts(ty).next().filter(|_| self.is_matrix(ty));
        component.unwrap_or(self.types.scalar(ty))
    }

    pub fn ints(&self, ty: Type) -> bool {
        self.types.int_bits(self.element(ty)) > Some(1)
    }

    pub fn floats(&self, ty: Type) -> bool {
        self.types.float_kind(self.element(ty)).is_some()
    }

    pub fn numbers(&self, ty: Type) -> bool {
        self.ints(ty) || self.floats(ty)
    }

    pub fn bools(&self, ty: Type) -> bool {
        self.types.scalar(ty) == Type::BOOL
    }

    pub fn int(&self, ty: Type) -> bool {
        self.ints(ty) && self.element(ty) == ty
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        self.types.lanes(ty).is_some()
    }

    pub fn is(&self, ty: Type, handle: Handle) -> bool {
        Handle::of(self.module, ty) == Some(handle)
    }

    pub fn is_pipe(&self, ty: Type) -> bool {
        matches!(Handle::of(self.module, ty), Some(Handle::Pipe(_)))
    }

    pub fn space(&self, pointer: Type) -> Option<AddressSpace> {
        self.types.space(pointer).filter(|_| self.types.is_pointer(pointer))
    }

    pub fn is_writable(&self, pointer: Type) -> bool {
        self.space(pointer).is_some_and(|space| !space.is_read_only())
    }

    pub fn width(&self, ty: Type) -> u64 {
        self.module.bits_of(self.element(ty))
    }

    pub fn is_shaped_like_result(&self, ty: Type) -> bool {
        let shape = |ty| (self.types.lanes(ty), self.types.as_target(ty).map(|matrix| &matrix.ints));
        shape(ty) == shape(self.result)
    }

    pub fn constant(&self, operand: usize) -> Option<u64> {
        self.b.as_int(*self.values.get(operand)?)
    }

    /// The type of the part of `whole` that the literals from operand `first` on lead to.
    pub fn part(&self, whole: Type, first: usize) -> Option<Type> {
        if self.is_matrix(whole) {
            return (self.values.len() == first + 1).then(|| self.element(whole));
        }
        (first..self.values.len().max(first + 1)).try_fold(whole, |ty, operand| {
            let index = self.constant(operand).filter(|&index| Some(index) < self.types.member_count(ty))?;
            self.types.member(ty, index)
        })
    }
}
