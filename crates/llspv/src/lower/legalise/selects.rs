//! Selects that OpSelect cannot express, or only from SPIR-V 1.4.

use llspv_ir::{Builder, Edit, Inst, Op, Result, Type, TypeKind};
use llspv_spirv::Version;

use super::context::{Context, in_place_of};
use super::control::if_then;

/// A vector gets a vector condition at any version: that costs little, and keeps the module's version low.
pub fn is_legal(cx: Context, condition: Type, ty: Type) -> bool {
    match cx.module.types[ty] {
        TypeKind::Vector { .. } => condition != Type::BOOL,
        TypeKind::Array { .. } | TypeKind::Struct(_) => cx.rules.options.target.has_version(Version::V1_4),
        TypeKind::Target(_) => false,
        _ => true,
    }
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (ty, operands) = (b.body[inst].ty, b.operands(inst));
    Ok(Edit::Replace(if cx.module.types.lanes(ty).is_some() {
        let conditions = b.splat(operands[0], ty);
        in_place_of(b, inst, Op::Select, ty, &[conditions, operands[1], operands[2]])
    } else {
        if_then(b, operands[0], [operands[2]], |_| [operands[1]])[0]
    }))
}
