//! Splits and widens sub-group functions, for a device without `cl_khr_subgroup_extended_types`.
//!
//! ```text
//! %r = OpGroupIAdd Subgroup Reduce i8 %x          %0 = OpGroupIAdd Subgroup Reduce i32 (zext %x)
//!                                                 %r = trunc %0 to i8
//! ```
//!
//! Clang assumes that extension for a SPIR target, so it calls these where the driver's own compiler would promote.

use llspv_grammar::{Features, Scope};
use llspv_ir::{Body, Edit, Inst, Kinds, Module, Op, Result};
use llspv_opencl::groups::{self, SubGroupTypes};

use crate::concerned::rewrite_instructions;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "sub-group-types", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.has(Features::SUB_GROUP_EXTENDED_TYPES) {
        return Ok(Changed::No);
    }
    rewrite_instructions(module, Kinds::SPIRV, is_of_extended_type, |b, inst| {
        let (Op::Spirv(opcode), ty) = (b.body[inst].op, b.body[inst].ty) else { return Ok(Edit::Keep) };
        let operands = b.operands(inst);
        Ok(groups::expand(b, opcode, ty, &operands, SubGroupTypes::Basic)?.map_or(Edit::Keep, Edit::Replace))
    })
}

pub(super) fn is_of_extended_type(module: &Module, body: &Body, inst: Inst) -> bool {
    let ty = body[inst].ty;
    matches!(body[inst].op, Op::Spirv(opcode) if groups::is_uniform(opcode))
        && (ty.is_vector() || matches!(module.types.int_bits(ty), Some(8 | 16)))
        && body.operands(inst).first().and_then(|&scope| module.as_word(scope))
            == Some(Scope::Subgroup as u32)
}
