//! Questions about generic pointers, and `printf`.

use llspv_grammar::{Opcode, OpenClStd, StorageClass};
use llspv_ir::{AddressSpace, BinaryOp, Op, Operands, Type, Value};

use super::row::Row;
use crate::calls::{Arg, Args, Call, Operation, Style};
use crate::values::TypesExt;

/// How far OpenCL's fence flags are shifted left in SPIR-V's memory semantics.
const FENCE_SHIFT: u64 = 8;

fn generic_argument(call: &mut Call) -> Option<Value> {
    let &[pointer] = call.args else { return None };
    let fits = call.b.is_pointer(pointer)
        && call.b.module.types.reaches(call.b.type_of(pointer), AddressSpace::GENERIC);
    fits.then(|| call.b.move_to_space(pointer, AddressSpace::GENERIC))
}

/// The storage class of one of the address spaces that a generic pointer can reach.
pub(crate) fn named_storage_class(space: AddressSpace) -> Option<StorageClass> {
    match space {
        AddressSpace::GLOBAL => Some(StorageClass::CrossWorkgroup),
        AddressSpace::LOCAL => Some(StorageClass::Workgroup),
        AddressSpace::PRIVATE => Some(StorageClass::Function),
        _ => None,
    }
}

pub(super) fn lower_to_space(call: &mut Call, space: AddressSpace) -> Option<Value> {
    let types = &call.b.module.types;
    let pointee = types.pointee(call.ty).filter(|_| types.space(call.ty) == Some(space))?;
    let pointer = generic_argument(call)?;
    let class = named_storage_class(space)?;
    let operands = [call.b.point_to(pointer, pointee), call.b.i32(class as u32)];
    call.spirv(Opcode::GenericCastToPtrExplicit, call.ty, &operands)
}

pub(super) fn spell_to_space(operation: &mut Operation, row: &Row, space: AddressSpace) -> Option<Value> {
    let (types, &pointer) = (&operation.b.module.types, operation.operands.first()?);
    if types.space(operation.ty) != Some(space) {
        return None;
    }
    operation.call(row.name, types.pointer(space), &[Arg(pointer, Style::VOID)])
}

pub(super) fn lower_get_fence(call: &mut Call) -> Option<Value> {
    if call.ty != Type::I32 {
        return None;
    }
    let pointer = generic_argument(call)?;
    let semantics = call.spirv(Opcode::GenericPtrMemSemantics, Type::I32, &[pointer])?;
    Some(call.b.binary_int(BinaryOp::LShr, semantics, FENCE_SHIFT))
}

pub(super) fn spell_get_fence(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (&[pointer], Type::I32) = (operation.operands, operation.ty) else { return None };
    let flags = operation.call(row.name, Type::I32, &[Arg(pointer, Style::VOID | Style::CONST)])?;
    Some(operation.b.binary_int(BinaryOp::Shl, flags, FENCE_SHIFT))
}

pub(crate) fn lower_printf(call: &mut Call) -> Option<Value> {
    let (&format, rest) = call.args.split_first()?;
    if !call.b.is_pointer(format) || call.ty != Type::I32 {
        return None;
    }
    let operands: Operands = [call.b.point_to(format, Type::I8)].iter().chain(rest).copied().collect();
    call.emit(Op::OpenCl(OpenClStd::Printf), Type::I32, &operands)
}

pub(super) fn spell_printf(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (&format, rest) = operation.operands.split_first()?;
    let rest = rest.iter().map(|&value| Arg(value, Style::VARIADIC));
    let args: Args = [Arg(format, Style::VOID)].into_iter().chain(rest).collect();
    operation.call(row.name, operation.ty, &args)
}
