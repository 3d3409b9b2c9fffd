//! Drops `SignExtend` and `ZeroExtend` from image operands before SPIR-V 1.4, which added them, and the hint
//! `Nontemporal` before 1.6.
//!
//! ```text
//! %t = OpImageRead <4 x i32> %image, %at, i32 8192            %t = OpImageRead <4 x i32> %image, %at
//! ```
//!
//! In those versions a driver goes by the format of the image.

use llspv_grammar::Opcode::{ImageFetch, ImageRead, ImageSampleExplicitLod, ImageWrite};
use llspv_grammar::{ImageOperands, Version};
use llspv_ir::{Edit, Kinds, Module, Op, Result};

use super::rewrite_operations;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "texel-signs", needs: Invariants::NONE, leaves: Invariants::INSTRUCTIONS_CHOSEN, run };

/// Which operand of an image access is its mask of image operands.
pub(super) fn mask_index(op: Op) -> Option<usize> {
    match op {
        Op::Spirv(ImageRead | ImageFetch | ImageSampleExplicitLod) => Some(2),
        Op::Spirv(ImageWrite) => Some(3),
        _ => None,
    }
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.has_version(Version::V1_6) {
        return Ok(Changed::No);
    }
    let mut too_new = ImageOperands::NONTEMPORAL;
    if !session.profile.has_version(Version::V1_4) {
        too_new |= ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
    }
    rewrite_operations(
        module,
        Kinds::SPIRV,
        |op| mask_index(op).is_some(),
        |b, inst| {
            let mut operands = b.operands(inst);
            if let Some(index) = mask_index(b.body[inst].op)
                && let Some(mask) = operands.get(index).and_then(|&mask| b.as_int(mask))
            {
                match mask as u32 & !too_new.bits() {
                    0 => operands.truncate(index),
                    rest => operands[index] = b.i32(rest),
                }
                b.body.set_operands(inst, &operands);
            }
            Edit::Keep
        },
    )
}
