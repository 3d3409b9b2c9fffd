//! Uses LLVM's intrinsics for the builtins of integers whose width OpenCL C lacks, since no library defines those.
//! `llvm-spirv` writes them with `SPV_INTEL_arbitrary_precision_integers`.
//!
//! ```text
//! %n = OpenCL.ctz i24 %x        %n = cttz i24 %x, false
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::{Body, Edit, Inst, Intrinsic, Kinds, Module, Op, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "odd-builtins", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let is_odd =
        |module: &Module, ty| !matches!(module.types.int_bits(ty), None | Some(1 | 8 | 16 | 32 | 64));
    if !module.types.ids().any(|ty| is_odd(module, ty)) {
        return Ok(Changed::No);
    }
    let concerned =
        module.functions_where(|body| body.may_have(Kinds::OPENCL, |op| intrinsic_for(op).is_some()));
    for &id in &concerned {
        module.with_body(id, |module, body| {
            let is_wanted = |body: &Body, inst: Inst| is_odd(module, module.types.scalar(body[inst].ty));
            body.rewrite_where(module, Kinds::OPENCL, is_wanted, |b, inst| {
                let (ty, mut operands) = (b.body[inst].ty, b.operands(inst));
                let is_uniform = operands.iter().all(|&operand| b.type_of(operand) == ty);
                let Some(intrinsic) = intrinsic_for(b.body[inst].op).filter(|_| is_uniform) else {
                    return Ok(Edit::Keep);
                };
                if matches!(
                    intrinsic,
                    Intrinsic::Abs | Intrinsic::CountLeadingZeros | Intrinsic::CountTrailingZeros
                ) {
                    // No operand gives poison.
                    operands.push(module.bool(false).into());
                }
                Ok(Edit::Replace(b.intrinsic(intrinsic, ty, &operands)))
            })
        })?;
    }
    Ok(Changed::from(!concerned.is_empty()))
}

fn intrinsic_for(op: Op) -> Option<Intrinsic> {
    let Op::OpenCl(instruction) = op else { return None };
    Some(match instruction {
        OpenClStd::Clz => Intrinsic::CountLeadingZeros,
        OpenClStd::Ctz => Intrinsic::CountTrailingZeros,
        OpenClStd::Popcount => Intrinsic::CountOnes,
        OpenClStd::SAbs => Intrinsic::Abs,
        OpenClStd::SMax => Intrinsic::SMax,
        OpenClStd::SMin => Intrinsic::SMin,
        OpenClStd::UMax => Intrinsic::UMax,
        OpenClStd::UMin => Intrinsic::UMin,
        OpenClStd::SAddSat => Intrinsic::SAddSat,
        OpenClStd::UAddSat => Intrinsic::UAddSat,
        OpenClStd::SSubSat => Intrinsic::SSubSat,
        OpenClStd::USubSat => Intrinsic::USubSat,
        _ => return None,
    })
}
