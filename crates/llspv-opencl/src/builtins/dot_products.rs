//! Integer dot products. SPIR-V has no instruction for unsigned times signed, so those operands swap.

use llspv_grammar::PackedVectorFormat;
use llspv_ir::{Operands, Type, Value};

use super::row::Row;
use crate::calls::{Arg, Args, Call, Class, Operation, Style};
use crate::values::TypesExt;

/// Whether each operand is unsigned, the packed form's name, and which of the row's operations it is.
const SIGNS: [([bool; 2], &str, Class); 4] = [
    ([false, false], "_4x8packed_ss_int", Class::Signed),
    ([true, true], "_4x8packed_uu_uint", Class::Unsigned),
    ([false, true], "_4x8packed_su_int", Class::Float),
    ([true, false], "_4x8packed_us_int", Class::Float),
];

/// Whether the row's builtin takes an accumulator.
fn accumulates(row: &Row) -> bool {
    row.name.contains("acc_sat")
}

pub(super) fn lower(call: &mut Call, row: &Row, infix: &str) -> Option<Value> {
    let &[left, right, ref accumulator @ ..] = call.args else { return None };
    let (types, ty) = (&call.b.module.types, call.b.type_of(left));
    let is_packed = !infix.is_empty();
    let stated = [call.is_unsigned(0), call.is_unsigned(1)];
    let &(signs, _, class) =
        SIGNS.iter().find(|row| if is_packed { row.1 == infix } else { row.0 == stated })?;
    let fits = if is_packed { ty == Type::I32 } else { types.has_ints(ty) && types.lanes(ty).is_some() }
        && call.b.type_of(right) == ty
        && types.is_int(call.ty)
        && (is_packed || types.int_bits(call.ty) >= types.int_bits(ty))
        && accumulator.len() == usize::from(accumulates(row))
        && accumulator.iter().all(|&value| call.b.type_of(value) == call.ty);
    if !fits {
        return None;
    }
    let mut operands = Operands::from_slice(call.args);
    if signs == [true, false] {
        operands.swap(0, 1);
    }
    operands.extend(is_packed.then(|| call.b.i32(PackedVectorFormat::PackedVectorFormat4x8Bit as u32)));
    call.emit(row.operation(class), call.ty, &operands)
}

pub(super) fn spell(operation: &mut Operation, row: &Row) -> Option<Value> {
    let values = operation.operands.get(..2 + usize::from(accumulates(row)))?;
    let (types, ty) = (&operation.b.module.types, operation.b.type_of(values[0]));
    let is_packed = ty == Type::I32;
    if operation.ty != Type::I32 || (!is_packed && ty != types.vector(Type::I8, 4)) {
        return None;
    }
    let &([left, right], packed, _) = SIGNS.iter().find(|signs| row.operation(signs.2) == operation.op)?;
    let unsigned = [left || is_packed, right || is_packed, left && right];
    let args: Args = values
        .iter()
        .zip(unsigned)
        .map(|(&value, unsigned)| Arg(value, Style::unsigned_if(unsigned)))
        .collect();
    operation.call(row.name_with(if is_packed { packed } else { "" }), Type::I32, &args)
}
