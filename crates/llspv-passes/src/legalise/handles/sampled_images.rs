//! Repeats `OpSampledImage` in each block that uses its result. SPIR-V requires the two to be in one block, and
//! LLVM's optimiser hoists the call out of it. Only an image instruction may use the result.
//!
//! ```text
//!   %s = OpSampledImage %image, %sampler       %s = OpSampledImage %image, %sampler
//! loop:                                      loop:
//!                                              %t = OpSampledImage %image, %sampler
//!   OpImageSampleExplicitLod %s, …             OpImageSampleExplicitLod %t, …
//! ```

use llspv_grammar::{Class, Opcode};
use llspv_ir::{Block, Body, Edit, Error, IdMap, Inst, Kinds, Module, Op, Result, Type, Value};
use llspv_opencl::handles::Handle;

use crate::legalise::context::Context;

const JOIN: Op = Op::Spirv(Opcode::SampledImage);

pub fn is_one(module: &Module, ty: Type) -> bool {
    ty.is_handle() && matches!(Handle::of(module, ty), Some(Handle::SampledImage(_)))
}

/// Must follow every pass that splits blocks.
pub fn join_where_used(cx: Context, body: &mut Body) -> Result<()> {
    let module = cx.module;
    let types = &cx.rules.shared.sampled_image_types;
    if types.is_empty() || !body.may_have_result(|ty| ty.is_handle() && types.contains(&ty)) {
        return Ok(());
    }
    let mut homes = IdMap::<Inst, Block>::default();
    let is_concerned = |body: &Body, inst: Inst| {
        let is_join = |&operand: &Value| body.source(operand).is_some_and(|made| matches!(made.op, JOIN));
        body[inst].ty.is_handle() || body.operands(inst).iter().any(is_join)
    };
    // These take no handle. A comparison of handles has been lowered.
    let kinds = Kinds::all() - Kinds::ARITHMETIC - Kinds::ALLOCA - Kinds::BRANCH;
    body.rewrite_where(module, kinds, is_concerned, |b, inst| {
        match b.body[inst].op {
            JOIN => _ = homes.insert(inst, b.block()),
            Op::Phi if is_one(module, b.body[inst].ty) => {
                return Err(Error::unsupported("SPIR-V cannot choose between sampled images")
                    .with_hint("choose the image and the sampler, and then join them"));
            }
            op if op.is_debug() => {}
            op => {
                for (index, operand) in b.operands(inst).into_iter().enumerate() {
                    let Some(join) = operand.as_inst().filter(|&made| b.body[made].op == JOIN) else {
                        continue;
                    };
                    if !matches!(op, Op::Spirv(opcode) if opcode.class() == Class::Image) {
                        let message = format!(
                            "SPIR-V cannot give a sampled image to `{}`, only to an image instruction",
                            op.name()
                        );
                        return Err(Error::unsupported(message)
                            .with_hint("pass the image and the sampler, and join them where they are read"));
                    }
                    if homes.get(join) != Some(b.block()) {
                        b.body.operands_mut(inst)[index] = b.push(JOIN, b.body[join].ty, &b.operands(join));
                    }
                }
            }
        }
        Ok(Edit::Keep)
    })
}
