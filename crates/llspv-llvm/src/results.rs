//! What both readers work out because LLVM does not write it down, above all the types of results.

use llspv_ir::{CallingConvention, CastOp, Error, Module, Result, Type, TypeKind, Value, limits};

use crate::print_type;

pub(crate) fn int_type(module: &Module, bits: u64) -> Result<Type> {
    match u32::try_from(bits) {
        Ok(0) => Err(Error::invalid("an integer type has no bits")),
        Ok(bits @ ..=limits::INTEGER_WIDTH) => Ok(module.types.int(bits)),
        _ => Err(Error::limit("the width of an integer type", limits::INTEGER_WIDTH)),
    }
}

pub(crate) fn vector_type(module: &Module, element: Type, len: u64) -> Result<Type> {
    if !matches!(module.types[element], TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer { .. })
        && !element.is_handle()
    {
        return Err(Error::invalid(format_args!("a vector cannot hold `{}`", print_type(module, element))));
    }
    match u32::try_from(len) {
        Ok(0) => Err(Error::invalid("a vector type has no elements")),
        Ok(len @ ..=limits::VECTOR_LENGTH) => Ok(module.types.vector(element, len)),
        _ => Err(Error::limit("the length of a vector type", limits::VECTOR_LENGTH)),
    }
}

/// What a typed pointer points to, for the old forms that leave it unsaid.
pub(crate) fn pointee(module: &Module, pointer: Type) -> Result<Type> {
    module.types.pointee(module.types.scalar(pointer)).ok_or_else(|| expected(module, "a pointer", pointer))
}

/// The result of a `getelementptr`. `lanes` is the length of any index that is a vector.
pub(crate) fn gep_type(
    module: &Module,
    source: Type,
    base: Type,
    indices: &[Value],
    lanes: Option<u32>,
) -> Result<Type> {
    let types = &module.types;
    let space = types.space(base).ok_or_else(|| expected(module, "a pointer", base))?;
    let pointee = if module.typed_pointers { module.gep_pointee(source, indices) } else { Some(Type::I8) };
    let pointee = pointee.ok_or_else(|| misfit(module, source))?;
    let pointer = if types.pointee(base) == Some(pointee) { base } else { types.pointer_to(pointee, space) };
    Ok(types.lanes(base).or(lanes).map_or(pointer, |len| types.vector(pointer, len)))
}

/// The result of an `extractvalue`.
pub(crate) fn member_type(module: &Module, aggregate: Type, indices: &[Value]) -> Result<Type> {
    module.indexed_type(aggregate, indices).ok_or_else(|| misfit(module, aggregate))
}

pub(crate) fn element_type(module: &Module, vector: Type) -> Result<Type> {
    match module.types[vector] {
        TypeKind::Vector { element, .. } => Ok(element),
        _ => Err(expected(module, "a vector", vector)),
    }
}

pub(crate) fn shuffle_type(module: &Module, vector: Type, mask: Type) -> Result<Type> {
    let len = module.types.lanes(mask).ok_or_else(|| expected(module, "a vector", mask))?;
    if module.types.lanes(vector) == Some(len) {
        return Ok(vector);
    }
    Ok(module.types.vector(element_type(module, vector)?, len))
}

pub(crate) fn cmpxchg_type(module: &Module, value: Type) -> Type {
    module.types.literal_struct(&[value, Type::BOOL], false)
}

/// What a `bitcast` is today. Before LLVM 3.4 it could change the address space, and from 23 it can turn a
/// pointer into a byte type, which is read as an integer.
pub(crate) fn bitcast_op(module: &Module, from: Type, to: Type) -> CastOp {
    let types = &module.types;
    match (types.space(from), types.space(to)) {
        (Some(from), Some(to)) if from != to => CastOp::AddrSpaceCast,
        (Some(_), None) if types.int_bits(to).is_some() => CastOp::PtrToInt,
        (None, Some(_)) if types.int_bits(from).is_some() => CastOp::IntToPtr,
        _ => CastOp::Bitcast,
    }
}

/// The first of two casts, with its type, and the second, for a `bitcast` between pointers and bytes that are
/// not cut into the same lanes: from `<8 x b8>` to `ptr`, say.
#[inline]
pub(crate) fn regrouping_casts(module: &Module, from: Type, to: Type) -> Option<(CastOp, Type, CastOp)> {
    let types = &module.types;
    if from.has_pointers() == to.has_pointers() || types.lanes(from) == types.lanes(to) {
        return None;
    }
    let pointers = if from.has_pointers() { from } else { to };
    let addresses = module.bits_type(pointers);
    Some(match from.has_pointers() {
        true => (CastOp::PtrToInt, addresses, CastOp::Bitcast),
        false => (CastOp::Bitcast, addresses, CastOp::IntToPtr),
    })
}

pub(crate) fn calling_convention(number: u64) -> CallingConvention {
    match number {
        75 => CallingConvention::Function,
        // The kernel calling conventions of PTX, SPIR and AMDGPU.
        71 | 76 | 91 => CallingConvention::Kernel,
        _ => CallingConvention::C,
    }
}

/// The error for something that LLVM has and no kernel can use.
pub(crate) fn not_for_kernels(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format_args!("{what} has no counterpart in SPIR-V"))
}

pub(crate) fn exception_handling(instruction: impl std::fmt::Display) -> Error {
    not_for_kernels(format_args!("`{instruction}`")).with_hint("compile with `-fno-exceptions`")
}

fn expected(module: &Module, what: &str, found: Type) -> Error {
    Error::invalid(format_args!("expected {what}, found a value of type `{}`", print_type(module, found)))
}

fn misfit(module: &Module, ty: Type) -> Error {
    Error::invalid(format_args!("the indices do not fit the type `{}`", print_type(module, ty)))
}
