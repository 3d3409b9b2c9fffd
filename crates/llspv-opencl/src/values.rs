//! Questions about types, and small conversions of values, that many builtins share.

use llspv_ir::{
    AddressSpace, BinaryOp, Builder, CastOp, FloatKind, IntPredicate, Type, TypeKind, Types, Value,
};

pub(crate) trait TypesExt {
    /// A scalar or a vector of integers of a width that OpenCL has.
    fn has_ints(&self, ty: Type) -> bool;
    fn has_floats(&self, ty: Type) -> bool;
    fn has_numbers(&self, ty: Type) -> bool;
    /// Whether OpenCL C has this scalar or vector.
    fn is_opencl_number(&self, ty: Type) -> bool;
    /// Whether a pointer of type `ty` is in `space`, or may always be cast to it.
    fn reaches(&self, ty: Type, space: AddressSpace) -> bool;
    /// Whether one pointer is global and the other local, as the two ends of an asynchronous copy are.
    fn are_ends_of_copy(&self, pointers: [Type; 2]) -> bool;
}

impl TypesExt for Types {
    fn has_ints(&self, ty: Type) -> bool {
        self.is_int(self.scalar(ty))
    }

    fn has_floats(&self, ty: Type) -> bool {
        self.float_kind(ty).is_some_and(|kind| kind.bits() <= 64)
    }

    fn has_numbers(&self, ty: Type) -> bool {
        self.has_ints(ty) || self.has_floats(ty)
    }

    fn is_opencl_number(&self, ty: Type) -> bool {
        self.has_numbers(ty)
            && self[self.scalar(ty)] != TypeKind::Float(FloatKind::BFloat)
            && matches!(self.lanes(ty), None | Some(2 | 3 | 4 | 8 | 16))
    }

    fn reaches(&self, ty: Type, space: AddressSpace) -> bool {
        self.space(ty).is_some_and(|own| {
            own == space || (space == AddressSpace::GENERIC && own != AddressSpace::CONSTANT)
        })
    }

    fn are_ends_of_copy(&self, pointers: [Type; 2]) -> bool {
        let has = |space| pointers.iter().any(|&ty| self.is_pointer(ty) && self.space(ty) == Some(space));
        has(AddressSpace::GLOBAL) && has(AddressSpace::LOCAL)
    }
}

pub(crate) trait BuilderExt {
    /// A bitwise operation or a shift, which is folded if both operands are constants.
    fn fold(&mut self, op: BinaryOp, left: Value, right: Value) -> Value;
    /// Whether each lane is not zero.
    fn to_bool(&mut self, value: Value) -> Value;
    /// Booleans as OpenCL C has them in integers: true is 1 in a scalar and -1 in a vector.
    fn widen_bool(&mut self, value: Value, ty: Type) -> Value;
    /// `pointer` as a pointer to `pointee` in `space`. A null pointer stays a constant.
    fn repoint(&mut self, pointer: Value, pointee: Type, space: AddressSpace) -> Value;
    /// The first lanes of `value`, or `value` followed by zeros, in as many lanes as `shape` has.
    fn relane(&mut self, value: Value, shape: Type) -> Value;
    /// A new private variable that holds `value`.
    fn spill(&mut self, value: Value) -> Value;
}

impl BuilderExt for Builder<'_> {
    fn fold(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let folded = match (op, self.as_int(left), self.as_int(right)) {
            (BinaryOp::And, Some(left), Some(right)) => left & right,
            (BinaryOp::Or, Some(left), Some(right)) => left | right,
            (BinaryOp::Shl, Some(left), Some(right @ ..32)) => left << right,
            (BinaryOp::LShr, Some(left), Some(right @ ..32)) => left >> right,
            _ => return self.binary(op, left, right),
        };
        self.int(self.type_of(left), folded)
    }

    fn to_bool(&mut self, value: Value) -> Value {
        match self.as_int(value) {
            Some(number) => self.module.bool(number != 0).into(),
            None if self.module.types.int_bits(self.type_of(value)) == Some(1) => value,
            None => self.icmp_int(IntPredicate::Ne, value, 0),
        }
    }

    fn widen_bool(&mut self, value: Value, ty: Type) -> Value {
        self.cast(if self.module.types.lanes(ty).is_some() { CastOp::SExt } else { CastOp::ZExt }, value, ty)
    }

    fn repoint(&mut self, pointer: Value, pointee: Type, space: AddressSpace) -> Value {
        let module = self.module;
        if pointer.as_const().is_some_and(|constant| module.is_null(module.strip_casts(constant))) {
            return self.null(module.types.pointer_to(pointee, space));
        }
        let pointer = self.point_to(pointer, pointee);
        self.move_to_space(pointer, space)
    }

    fn relane(&mut self, value: Value, shape: Type) -> Value {
        let (types, ty) = (&self.module.types, self.type_of(value));
        match (types.lanes(ty), types.lanes(shape)) {
            (have, want) if have == want => value,
            (Some(have), Some(want)) => {
                self.shuffle(value, self.null(ty), (0..want).map(|lane| Some(lane.min(have))))
            }
            (Some(_), None) => self.extract(value, 0),
            (None, _) => self.insert(self.null(types.shaped_like(shape, ty)), value, 0),
        }
    }

    fn spill(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let variable = self.local(ty, self.module.align_of(ty));
        self.store_aligned(variable, value);
        variable
    }
}
