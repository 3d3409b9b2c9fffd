//! Reading, writing and asking about images.

use llspv_grammar::{Dim, ImageOperands, Opcode};
use llspv_ir::{BinaryOp, Builder, CastOp, IntPredicate, Intrinsic, Module, Op, Operands, Type, Value};

use super::row::Row;
use crate::calls::{Arg, Args, Call, Class, Operation, Style};
use crate::handles::{Handle, Image};
use crate::values::{BuilderExt, TypesExt};

/// The suffix of `read_image*` and `write_image*`, and the element type of the texel.
const TEXELS: [(&str, Type); 4] =
    [("f", Type::FLOAT), ("h", Type::HALF), ("i", Type::I32), ("ui", Type::I32)];

/// The image operands that have no value, and no argument in OpenCL C.
const IMPLIED_OPERANDS: ImageOperands =
    ImageOperands::SIGN_EXTEND.union(ImageOperands::ZERO_EXTEND).union(ImageOperands::NONTEMPORAL);

/// The part of an image's size that a query gives.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    All,
    Dimension(u32),
    Layers,
}

fn image_of(b: &Builder, value: Value) -> Option<Image> {
    if let Handle::Image(image) = Handle::of(b.module, b.type_of(value))? { Some(image) } else { None }
}

fn texel_type(module: &Module, image: Image, element: Type) -> Type {
    if image.is_depth() { element } else { module.types.vector(element, 4) }
}

/// Checks a texel's type against the name, and a coordinate against the image.
fn check(b: &Builder, image: Image, infix: &str, texel: Type, coordinate: Value) -> Option<()> {
    let (types, coordinate) = (&b.module.types, b.type_of(coordinate));
    let fits = TEXELS.contains(&(infix, types.scalar(texel)))
        && matches!(types.lanes(texel), None | Some(4))
        && matches!(types.scalar(coordinate), Type::I32 | Type::FLOAT)
        && types.lanes(coordinate).unwrap_or(1) >= image.extents();
    fits.then_some(())
}

/// Whether these are the types of an image instruction's result and operands.
pub(crate) fn fits(b: &Builder, opcode: Opcode, result: Type, operands: &[Value]) -> bool {
    use Opcode::*;
    let (types, made) = (&b.module.types, Handle::of(b.module, result));
    let handle = |operand: usize| Handle::of(b.module, b.type_of(*operands.get(operand)?));
    let lanes = |ty| types.lanes(ty).unwrap_or(1);
    let is_access = |image: self::Image, texel: Type, coordinate: Value, image_operands: &[Value]| {
        let coordinate = b.type_of(coordinate);
        let extension = ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
        let stated = split_mask(b, image_operands).map_or(extension, |(mask, _)| mask & extension);
        // `Sampled` is 1 or 2 in shaders, where it restricts what may be done to an image.
        let is_stored =
            image.sampled == 0 || image.sampled == 2 && matches!(image.dim, Dim::Dim2D | Dim::Dim3D);
        (is_stored || !matches!(opcode, ImageRead | ImageWrite))
            && (stated.is_empty() || stated != extension && types.has_ints(texel))
            && types.has_numbers(texel)
            && [Type::VOID, types.scalar(texel)].contains(&image.sampled_type)
            && lanes(texel) <= 4
            && matches!(types.scalar(coordinate), Type::I32 | Type::FLOAT)
            && lanes(coordinate) >= image.extents()
            && image_operands_fit(b, opcode, image, image_operands)
    };
    match (opcode, handle(0), operands) {
        (SampledImage, Some(Handle::Image(image)), _) => {
            made == Some(Handle::SampledImage(image)) && handle(1) == Some(Handle::Sampler)
        }
        (Image, Some(Handle::SampledImage(image)), _) => made == Some(Handle::Image(image)),
        (ImageSampleExplicitLod, Some(Handle::SampledImage(image)), &[_, coordinate, ref rest @ ..]) => {
            lanes(result) == 4 && is_access(image, result, coordinate, rest)
        }
        (ImageRead | ImageFetch, Some(Handle::Image(image)), &[_, coordinate, ref rest @ ..]) => {
            (opcode == ImageRead || (image.sampled == 1 && lanes(result) == 4))
                && types.has_ints(b.type_of(coordinate))
                && is_access(image, result, coordinate, rest)
        }
        (ImageWrite, Some(Handle::Image(image)), &[_, coordinate, texel, ref rest @ ..]) => {
            types.has_ints(b.type_of(coordinate)) && is_access(image, b.type_of(texel), coordinate, rest)
        }
        (ImageQuerySize | ImageQuerySizeLod, Some(Handle::Image(image)), [_, level @ ..]) => {
            types.has_ints(result)
                && lanes(result) == image.extents()
                && (opcode == ImageQuerySizeLod || image.sampled != 1 || !has_levels(image))
                && level.iter().all(|&level| b.type_of(level) == Type::I32 && has_levels(image))
        }
        (ImageQueryFormat | ImageQueryOrder, Some(Handle::Image(_)), _) => types.is_int(result),
        (ImageQueryLevels, Some(Handle::Image(image)), _) => types.is_int(result) && has_levels(image),
        (ImageQuerySamples, Some(Handle::Image(image)), _) => {
            types.is_int(result) && image.is_multisampled && image.dim == Dim::Dim2D
        }
        (ConvertHandleToImageINTEL, _, &[bits]) => b.is_int(bits) && matches!(made, Some(Handle::Image(_))),
        (ConvertHandleToSamplerINTEL, _, &[bits]) => b.is_int(bits) && made == Some(Handle::Sampler),
        (ConvertHandleToSampledImageINTEL, _, &[bits]) => {
            b.is_int(bits) && matches!(made, Some(Handle::SampledImage(_)))
        }
        _ => false,
    }
}

fn has_levels(image: Image) -> bool {
    image.dim != Dim::Buffer && !image.is_multisampled
}

/// Whether a mask and its values give an access the level, the gradients or the sample that it needs.
fn image_operands_fit(b: &Builder, opcode: Opcode, image: Image, operands: &[Value]) -> bool {
    let Some((mask, values)) = split_mask(b, operands) else { return false };
    let (types, is_sampled) = (&b.module.types, opcode == Opcode::ImageSampleExplicitLod);
    let gradient = types.shaped_like(ints(b.module, image.dimensions()), Type::FLOAT);
    let wanted: &[Type] = match mask - IMPLIED_OPERANDS {
        ImageOperands::LOD if is_sampled => &[Type::FLOAT],
        ImageOperands::GRAD if is_sampled => &[gradient; 2],
        ImageOperands::LOD if has_levels(image) => &[Type::I32],
        ImageOperands::SAMPLE if image.is_multisampled && !is_sampled => &[Type::I32],
        rest if rest.is_empty() && !image.is_multisampled && !is_sampled => &[],
        _ => return false,
    };
    values.iter().map(|&value| b.type_of(value)).eq(wanted.iter().copied())
}

/// The mask of image operands, which is empty where it is left out, and their values.
pub(crate) fn split_mask<'a>(b: &Builder, operands: &'a [Value]) -> Option<(ImageOperands, &'a [Value])> {
    let Some((&mask, values)) = operands.split_first() else { return Some((ImageOperands::empty(), &[])) };
    Some((ImageOperands::from_bits(b.module.as_word(mask)?)?, values))
}

/// Adds the mask of image operands and their values. An unsigned texel is marked `ZeroExtend`.
pub(crate) fn push_image_operands(
    call: &Call,
    operands: &mut Operands,
    mut mask: ImageOperands,
    is_unsigned: bool,
    values: &[Value],
) {
    if is_unsigned && !mask.contains(ImageOperands::SIGN_EXTEND) {
        mask |= ImageOperands::ZERO_EXTEND;
    }
    if !mask.is_empty() {
        operands.push(call.b.i32(mask.bits()));
        operands.extend_from_slice(values);
    }
}

pub(super) fn lower_read(call: &mut Call, infix: &str) -> Option<Value> {
    let (&handle, rest) = call.args.split_first()?;
    let (module, image) = (call.b.module, image_of(call.b, handle)?);
    let is_sampler = |value| Handle::of(module, call.b.type_of(value)) == Some(Handle::Sampler);
    let (sampler, coordinate, rest) = match *rest {
        [sampler, coordinate, ref rest @ ..] if is_sampler(sampler) => (Some(sampler), coordinate, rest),
        [coordinate, ref rest @ ..] => (None, coordinate, rest),
        [] => return None,
    };
    check(call.b, image, infix, call.ty, coordinate)?;
    let has_floats = |value: &Value| module.types.scalar(call.b.type_of(*value)) == Type::FLOAT;
    let zero = [call.b.null(Type::FLOAT)];
    let (mask, values) = match (sampler, rest) {
        (None, []) if !image.is_multisampled => (ImageOperands::empty(), rest),
        (None, &[sample]) if image.is_multisampled && call.b.is_int(sample) => (ImageOperands::SAMPLE, rest),
        (Some(_), []) => (ImageOperands::LOD, &zero[..]),
        (Some(_), &[level]) if call.b.type_of(level) == Type::FLOAT => (ImageOperands::LOD, rest),
        (Some(_), [_, _]) if rest.iter().all(has_floats) => (ImageOperands::GRAD, rest),
        _ => return None,
    };
    let mut values = Operands::from_slice(values);
    if mask == ImageOperands::GRAD {
        // OpenCL C pads a gradient of three dimensions, and SPIR-V does not.
        values
            .iter_mut()
            .for_each(|gradient| *gradient = call.b.relane(*gradient, ints(module, image.dimensions())));
    }
    let mut operands = Operands::from_slice(&[handle, coordinate]);
    push_image_operands(call, &mut operands, mask, infix == "ui", &values);
    let Some(sampler) = sampler else { return call.spirv(Opcode::ImageRead, call.ty, &operands) };
    operands[0] =
        call.b.spirv(Opcode::SampledImage, Handle::SampledImage(image).ty(module), &[handle, sampler]);
    let texel = call.spirv(
        Opcode::ImageSampleExplicitLod,
        module.types.vector(module.types.scalar(call.ty), 4),
        &operands,
    )?;
    Some(call.b.relane(texel, call.ty))
}

/// The image operands that OpenCL C can state: whether the texel is unsigned, and any further arguments.
fn stated_operands<'a>(
    b: &Builder,
    operands: &'a [Value],
    allowed: ImageOperands,
) -> Option<(bool, &'a [Value])> {
    let (mask, values) = split_mask(b, operands)?;
    if !(allowed | IMPLIED_OPERANDS).contains(mask) {
        return None;
    }
    let is_first_level = mask.contains(ImageOperands::LOD)
        && matches!(values, [level] if level.as_const().is_some_and(|level| b.module.is_null(level)));
    Some((mask.contains(ImageOperands::ZERO_EXTEND), if is_first_level { &[] } else { values }))
}

/// The suffix and the element type for a texel of type `ty`, which in SPIR-V may be narrower.
fn texel_kind(module: &Module, ty: Type, is_unsigned: bool) -> Option<(&'static str, Type)> {
    match module.types.scalar(ty) {
        Type::I8 | Type::I16 | Type::I32 => Some(TEXELS[2 + usize::from(is_unsigned)]),
        element => TEXELS.into_iter().find(|texel| texel.1 == element),
    }
}

/// OpenCL C has four lanes for a gradient that needs three.
fn padded(b: &mut Builder, value: Value) -> Arg {
    let has_three = b.module.types.lanes(b.type_of(value)) == Some(3);
    if has_three { b.relane(value, ints(b.module, 4)) } else { value }.into()
}

/// OpenCL C has coordinates of 32 bits, in no more lanes than the image needs, and float ones only with a sampler.
fn spell_coordinate(b: &mut Builder, image: Image, coordinate: Value, is_sampled: bool) -> Option<Arg> {
    let (module, own) = (b.module, b.type_of(coordinate));
    let types = &module.types;
    if !types.has_numbers(own) || types.lanes(own).unwrap_or(1) < image.extents() {
        return None;
    }
    let ints = ints(module, image.extents().next_power_of_two());
    let coordinate = b.relane(coordinate, ints);
    Some(Arg::from(match types.scalar(own) {
        _ if own.has_ints() => b.sext_or_trunc(coordinate, ints),
        _ if !is_sampled => {
            let texel = b.intrinsic(Intrinsic::Floor, b.type_of(coordinate), &[coordinate]);
            b.cast(CastOp::FpToSi, texel, ints)
        }
        Type::DOUBLE => b.cast(CastOp::FpTrunc, coordinate, types.shaped_like(ints, Type::FLOAT)),
        _ => b.cast(CastOp::FpExt, coordinate, types.shaped_like(ints, Type::FLOAT)),
    }))
}

/// A level, a sample or a gradient, of 32 bits.
fn spell_detail(b: &mut Builder, value: Value) -> Arg {
    let value = if b.is_int(value) { b.resize_int(value, Type::I32) } else { value };
    padded(b, value)
}

pub(super) fn spell_read(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (&[source, coordinate, ref rest @ ..], module) = (operation.operands, operation.b.module) else {
        return None;
    };
    let (handles, allowed) = if operation.op == Op::Spirv(Opcode::ImageSampleExplicitLod) {
        (operation.fold(source, Opcode::SampledImage)?, ImageOperands::LOD | ImageOperands::GRAD)
    } else {
        (Operands::from_slice(&[source]), ImageOperands::SAMPLE | ImageOperands::LOD)
    };
    let image = image_of(operation.b, *handles.first()?)?;
    let (is_unsigned, values) = stated_operands(operation.b, rest, allowed)?;
    let (infix, element) = texel_kind(module, operation.ty, is_unsigned)?;
    let mut args: Args = handles.iter().map(|&handle| handle.into()).collect();
    args.push(spell_coordinate(operation.b, image, coordinate, handles.len() > 1)?);
    args.extend(values.iter().map(|&value| spell_detail(operation.b, value)));
    let texel = operation.call(row.name_with(infix), texel_type(module, image, element), &args)?;
    let texel = operation.b.relane(texel, operation.ty);
    Some(operation.b.zext_or_trunc(texel, operation.ty))
}

pub(super) fn lower_write(call: &mut Call, infix: &str) -> Option<Value> {
    let (&[handle, coordinate, ref level @ .., texel], Type::VOID) = (call.args, call.ty) else {
        return None;
    };
    check(call.b, image_of(call.b, handle)?, infix, call.b.type_of(texel), coordinate)?;
    let mask = match *level {
        [] => ImageOperands::empty(),
        [level] if call.b.is_int(level) => ImageOperands::LOD,
        _ => return None,
    };
    let mut operands = Operands::from_slice(&[handle, coordinate, texel]);
    push_image_operands(call, &mut operands, mask, infix == "ui", level);
    call.spirv(Opcode::ImageWrite, Type::VOID, &operands)
}

pub(super) fn spell_write(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (&[handle, coordinate, texel, ref rest @ ..], b) = (operation.operands, &mut *operation.b) else {
        return None;
    };
    let (is_unsigned, level) = stated_operands(b, rest, ImageOperands::LOD)?;
    let (infix, element) = texel_kind(b.module, b.type_of(texel), is_unsigned)?;
    let image = image_of(b, handle)?;
    let ty = texel_type(b.module, image, element);
    let texel = b.relane(texel, ty);
    let texel = Arg(
        b.cast(if is_unsigned { CastOp::ZExt } else { CastOp::SExt }, texel, ty),
        Style::unsigned_if(is_unsigned),
    );
    let mut args = Args::from_slice(&[handle.into(), spell_coordinate(b, image, coordinate, false)?]);
    args.extend(level.iter().map(|&level| spell_detail(b, level)).chain([texel]));
    operation.call(row.name_with(infix), Type::VOID, &args)
}

/// `count` integers: a scalar or a vector.
fn ints(module: &Module, count: u32) -> Type {
    if count == 1 { Type::I32 } else { module.types.vector(Type::I32, count) }
}

pub(super) fn lower_size(call: &mut Call, extent: Extent) -> Option<Value> {
    let &[handle] = call.args else { return None };
    let (module, image) = (call.b.module, image_of(call.b, handle)?);
    let dimensions = image.dimensions();
    let lane = match extent {
        Extent::All if dimensions > 1 && call.ty == ints(module, dimensions.next_power_of_two()) => None,
        Extent::Dimension(lane) if lane < dimensions && module.types.is_int(call.ty) => Some(lane),
        Extent::Layers if image.is_arrayed && module.types.is_int(call.ty) => Some(dimensions),
        _ => return None,
    };
    let ty = ints(module, image.extents());
    let size = if has_levels(image) {
        call.spirv(Opcode::ImageQuerySizeLod, ty, &[handle, call.b.i32(0)])?
    } else {
        call.spirv(Opcode::ImageQuerySize, ty, &[handle])?
    };
    let part = match lane {
        Some(_) if ty == Type::I32 => size,
        Some(lane) => call.b.extract(size, lane),
        None => call.b.relane(size, call.ty),
    };
    Some(call.b.zext_or_trunc(part, call.ty))
}

pub(super) fn spell_size(operation: &mut Operation) -> Option<Value> {
    let (&handle, level) = operation.operands.split_first()?;
    let (module, image, ty) = (operation.b.module, image_of(operation.b, handle)?, operation.ty);
    let dimensions = image.dimensions();
    let fits = module.types.has_ints(ty)
        && module.types.lanes(ty).unwrap_or(1) >= image.extents()
        && level.iter().all(|&level| operation.b.is_int(level));
    let name = fits.then_some(if dimensions == 1 { "get_image_width" } else { "get_image_dim" })?;
    let mut size = operation.call(name, ints(module, dimensions.next_power_of_two()), &[handle.into()])?;
    if let Some(&level) = level.first().filter(|&&level| operation.b.as_int(level) != Some(0)) {
        size = size_at_level(operation.b, size, level);
    }
    let size = operation.b.relane(size, ty);
    let size = operation.b.zext_or_trunc(size, ty);
    if !image.is_arrayed {
        return Some(size);
    }
    let layers = operation.call("get_image_array_size", module.size_type(), &[handle.into()])?;
    let layers = operation.b.zext_or_trunc(layers, module.types.scalar(ty));
    Some(operation.b.insert(size, layers, dimensions))
}

/// Each level is half the size of the one before, and at least 1.
fn size_at_level(b: &mut Builder, size: Value, level: Value) -> Value {
    let (ty, level) = (b.type_of(size), b.resize_int(level, Type::I32));
    // The size of a level that does not exist is undefined, which a shift by too much would make poison.
    let level = b.fold(BinaryOp::And, level, b.i32(31));
    let level = b.splat(level, ty);
    let size = b.binary(BinaryOp::LShr, size, level);
    let is_empty = b.icmp_int(IntPredicate::Eq, size, 0);
    b.select(is_empty, b.int(ty, 1), size)
}

pub(super) fn lower_query(call: &mut Call, row: &Row, first: u32) -> Option<Value> {
    let (&[handle], Type::I32) = (call.args, call.ty) else { return None };
    image_of(call.b, handle)?;
    let answer = call.emit(row.operation(Class::Signed), Type::I32, &[handle])?;
    Some(if first == 0 { answer } else { call.b.binary_int(BinaryOp::Add, answer, first.into()) })
}

pub(super) fn spell_query(operation: &mut Operation, row: &Row, first: u32) -> Option<Value> {
    let &[handle] = operation.operands else { return None };
    if !operation.b.module.types.is_int(operation.ty) {
        return None;
    }
    let answer = operation.call(row.name, Type::I32, &[handle.into()])?;
    let answer =
        if first == 0 { answer } else { operation.b.binary_int(BinaryOp::Sub, answer, first.into()) };
    Some(operation.b.zext_or_trunc(answer, operation.ty))
}
