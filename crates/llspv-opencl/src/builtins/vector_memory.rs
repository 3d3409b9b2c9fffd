//! `vload4`, `vstorea_half2_rtz` and their kin. The length and rounding in a name are literal operands.

use llspv_grammar::{FpRoundingMode, OpenClStd};
use llspv_ir::{AddressSpace, Op, Operands, Type, Value};

use super::Modifiers;
use super::form::lane_suffix;
use super::row::Row;
use crate::calls::{Arg, Call, Class, Operation, Style};
use crate::values::TypesExt;

/// Checks the types of an access to `data`, and gives its offset and its pointer.
fn address(call: &mut Call, data: Type, lanes: &str, of_halves: bool, rest: &[Value]) -> Option<[Value; 2]> {
    let &[offset, pointer] = rest else { return None };
    let (module, element) = (call.b.module, call.b.module.types.scalar(data));
    let fits = module.types.is_opencl_number(data)
        && module.types.lanes(data) == if lanes.is_empty() { None } else { Some(lanes.parse().ok()?) }
        && (!of_halves || matches!(element, Type::FLOAT | Type::DOUBLE))
        && call.b.is_int(offset)
        && call.b.is_pointer(pointer);
    let pointee = if of_halves { Type::HALF } else { element };
    fits.then(|| [call.b.resize_int(offset, module.size_type()), call.b.point_to(pointer, pointee)])
}

pub(super) fn lower_load(call: &mut Call, row: &Row, infix: &str, of_halves: bool) -> Option<Value> {
    let (ty, types) = (call.ty, &call.b.module.types);
    if of_halves && types.scalar(ty) != Type::FLOAT {
        return None;
    }
    let [offset, pointer] = address(call, ty, infix, of_halves, call.args)?;
    match types.lanes(ty) {
        Some(lanes) => call.emit(row.operation(Class::Unsigned), ty, &[offset, pointer, call.b.i32(lanes)]),
        None if of_halves => call.emit(row.operation(Class::Signed), ty, &[offset, pointer]),
        None => {
            let element = call.b.gep(ty, pointer, &[offset]);
            Some(call.b.load_aligned(ty, element))
        }
    }
}

pub(super) fn spell_load(operation: &mut Operation, row: &Row) -> Option<Value> {
    let &[offset, pointer, ..] = operation.operands else { return None };
    let (module, ty) = (operation.b.module, operation.ty);
    if !operation.b.is_int(offset) {
        return None;
    }
    let offset = operation.b.resize_int(offset, module.size_type());
    let args = [Arg(offset, Style::UNSIGNED), Arg(pointer, Style::CONST)];
    operation.call(row.name_with(lane_suffix(module.types.lanes(ty))), ty, &args)
}

pub(super) fn lower_store(call: &mut Call, row: &Row, infix: &str, of_halves: bool) -> Option<Value> {
    let (&data, rest) = call.args.split_first()?;
    let (lanes, Modifiers { saturates: false, rounding }) = Modifiers::split(infix) else { return None };
    let is_writable = call.b.space_of(*rest.last()?) != AddressSpace::CONSTANT;
    if call.ty != Type::VOID || !is_writable || (!of_halves && rounding.is_some()) {
        return None;
    }
    let ty = call.b.type_of(data);
    let [offset, pointer] = address(call, ty, lanes, of_halves, rest)?;
    let op = match (lanes.is_empty(), rounding) {
        (true, _) if !of_halves => {
            let element = call.b.gep(ty, pointer, &[offset]);
            return Some(call.b.store_aligned(element, data));
        }
        (true, None) => row.operation(Class::Signed),
        (true, Some(_)) => Op::OpenCl(OpenClStd::VstoreHalfR),
        (false, None) => row.operation(Class::Unsigned),
        (false, Some(_)) => row.operation(Class::Float),
    };
    if op == Op::OpenCl(OpenClStd::VstoreHalfR) && !lanes.is_empty() {
        return None;
    }
    let rounding = rounding.map(|mode| call.b.i32(mode as u32));
    let operands: Operands = [data, offset, pointer].into_iter().chain(rounding).collect();
    call.emit(op, Type::VOID, &operands)
}

pub(super) fn spell_store(operation: &mut Operation, row: &Row) -> Option<Value> {
    let &[data, offset, pointer, ref rounding @ ..] = operation.operands else { return None };
    let module = operation.b.module;
    let rounding = match *rounding {
        [mode] => Some(FpRoundingMode::from_word(operation.b.module.as_word(mode)?)?),
        _ => None,
    };
    if !operation.b.is_int(offset) {
        return None;
    }
    let (lanes, modifiers) =
        (module.types.lanes(operation.b.type_of(data)), Modifiers { saturates: false, rounding });
    let args = [
        data.into(),
        Arg(operation.b.resize_int(offset, module.size_type()), Style::UNSIGNED),
        pointer.into(),
    ];
    operation.call(row.name_with(format_args!("{}{modifiers}", lane_suffix(lanes))), Type::VOID, &args)
}
