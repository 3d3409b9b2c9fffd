//! Work-item functions, which SPIR-V has as built-in variables.

use std::fmt::Display;

use llspv_ir::{Builder, IntPredicate, Module, Op, Type, Value};

use super::row::Row;
use crate::calls::{Arg, Call, Class, Operation, Style};
use crate::values::TypesExt;

#[derive(Clone, Copy)]
pub(crate) enum Answer {
    /// A `size_t` for each of three dimensions, and a constant for any other.
    PerDimension {
        beyond: u64,
    },
    Size,
    UInt,
    Ballot,
}

impl Answer {
    /// The type that the OpenCL environment gives the variable.
    pub fn variable_type(self, module: &Module) -> Type {
        match self {
            Self::PerDimension { .. } => module.types.vector(module.size_type(), 3),
            Self::Size => module.size_type(),
            Self::UInt => Type::I32,
            Self::Ballot => module.types.vector(Type::I32, 4),
        }
    }

    pub fn lower(self, call: &mut Call, row: &Row) -> Option<Value> {
        self.lower_as(call, row.operation(Class::Signed))
    }

    pub fn lower_as(self, call: &mut Call, op: Op) -> Option<Value> {
        let (ty, types) = (self.variable_type(call.b.module), &call.b.module.types);
        let value = match (self, call.args) {
            (Self::PerDimension { beyond }, &[dimension])
                if call.b.is_int(dimension) && types.is_int(call.ty) =>
            {
                if call.b.as_int(dimension).is_some_and(|dimension| dimension >= 3) {
                    return Some(call.b.int(call.ty, beyond));
                }
                let all = call.emit(op, ty, &[])?;
                select_dimension(call.b, all, dimension, beyond)
            }
            (_, []) if types.has_ints(call.ty) && types.lanes(call.ty) == types.lanes(ty) => {
                call.emit(op, ty, &[])?
            }
            _ => return None,
        };
        Some(call.b.zext_or_trunc(value, call.ty))
    }

    /// Spells the whole variable or, if the operation has an operand, the dimension that it names.
    pub fn spell(self, operation: &mut Operation, name: impl Display) -> Option<Value> {
        let (module, wanted) = (operation.b.module, operation.ty);
        let ty = self.variable_type(module);
        let lanes = if operation.operands.is_empty() { module.types.lanes(ty) } else { None };
        if !module.types.has_ints(wanted) || module.types.lanes(wanted) != lanes {
            return None;
        }
        let dimension = |operation: &mut Operation, index| {
            let index =
                Arg(operation.b.resize_int(index, Type::I32), Style::unsigned_if(operation.is_opencl()));
            operation.call(&name, module.size_type(), &[index])
        };
        let value = match (self, operation.operands) {
            (Self::PerDimension { .. }, &[index]) => dimension(operation, index)?,
            (Self::PerDimension { .. }, []) => {
                let [x, y, z] = [0, 1, 2].map(|index| dimension(operation, module.i32(index).into()));
                operation.b.compose(ty, &[x?, y?, z?])
            }
            (_, []) => operation.call(&name, ty, &[])?,
            _ => return None,
        };
        Some(operation.b.zext_or_trunc(value, wanted))
    }
}

/// In SPIR-V a lane past the end is undefined, but OpenCL defines the answer for a dimension out of range.
fn select_dimension(b: &mut Builder, all: Value, dimension: Value, beyond: u64) -> Value {
    if let Some(dimension) = b.as_int(dimension) {
        return b.extract(all, dimension as u32);
    }
    let exists = b.icmp_int(IntPredicate::Ult, dimension, 3);
    let lane = b.select(exists, dimension, b.null(b.type_of(dimension)));
    let size = b.module.size_type();
    let value = b.push(Op::ExtractElement, size, &[all, lane]);
    b.select(exists, value, b.int(size, beyond))
}
