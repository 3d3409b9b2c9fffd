//! `ndrange_1D`, `ndrange_2D` and `ndrange_3D`. OpenCL orders their arguments offset, global size, local
//! size, and passes arrays by address; `OpBuildNDRange` orders them global, local, offset, and takes values.

use llspv_grammar::Opcode;
use llspv_ir::{Type, Value};

use super::row::Row;
use crate::calls::{Arg, Call, Operation, Style};
use crate::values::BuilderExt;

pub(super) fn lower(call: &mut Call, infix: &str) -> Option<Value> {
    let (global, local, offset) = match *call.args {
        [global] => (global, None, None),
        [global, local] => (global, Some(local), None),
        [offset, global, local] => (global, Some(local), Some(offset)),
        _ => return None,
    };
    build(call, infix, [Some(global), local, offset])
}

/// The sizes are in SPIR-V's order, and one that is missing is zero.
pub(crate) fn build(call: &mut Call, dimensions: &str, sizes: [Option<Value>; 3]) -> Option<Value> {
    let (module, b) = (call.b.module, &mut *call.b);
    module.types.as_struct(call.ty)?;
    let size = module.size_type();
    let ty = match dimensions.parse().ok()? {
        1 => size,
        len @ (2 | 3) => module.types.array(size, len),
        _ => return None,
    };
    let [global, local, offset] = sizes.map(|value| match value {
        None => Some(b.null(ty)),
        Some(value) if b.type_of(value) == ty => Some(value),
        Some(value) if ty == size => b.is_int(value).then(|| b.resize_int(value, size)),
        Some(value) => b.is_pointer(value).then(|| b.load_aligned(ty, value)),
    });
    call.spirv(Opcode::BuildNDRange, call.ty, &[global?, local?, offset?])
}

pub(super) fn spell(operation: &mut Operation, row: &Row) -> Option<Value> {
    let &[global, local, offset] = operation.operands else { return None };
    spell_with(operation, [offset, global, local], Style::UNSIGNED, |dimensions| {
        row.name_with(dimensions).to_string()
    })
}

pub(crate) fn spell_with(
    operation: &mut Operation,
    sizes: [Value; 3],
    sign: Style,
    name: impl Fn(u64) -> String,
) -> Option<Value> {
    let (module, b) = (operation.b.module, &mut *operation.b);
    let ty = b.type_of(sizes[0]);
    let element: Option<Type> = module.types.member(ty, 0);
    let args = sizes.map(|size| match element {
        Some(element) => {
            let array = b.spill(size);
            Arg(b.point_to(array, element), sign | Style::CONST)
        }
        None => Arg(size, sign),
    });
    operation.call(name(module.types.member_count(ty).unwrap_or(1)), operation.ty, &args)
}
