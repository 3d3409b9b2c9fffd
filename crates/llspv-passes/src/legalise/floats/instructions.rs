//! The floating-point instructions that SPIR-V lacks, or defines less than LLVM does.
//!
//! ```text
//! %r = frem float %x, %y          %r = OpenCL.fmod float %x, %y
//! %t = fcmp true float %x, %y     true
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::{Builder, Edit, FloatPredicate, Inst, Op, Result};

use crate::legalise::context::{Context, in_place_of};

pub fn lower(_: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let ty = b.body[inst].ty;
    Ok(Edit::Replace(match b.body[inst].op {
        Op::FCmp(predicate) => b.int(ty, u64::from(predicate == FloatPredicate::True)),
        // `frem` by zero is a NaN, as `fmod` is; OpFRem leaves it undefined.
        _ => in_place_of(b, inst, Op::OpenCl(OpenClStd::Fmod), ty, &b.operands(inst)),
    }))
}
