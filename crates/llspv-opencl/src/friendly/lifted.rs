//! Holds the lifted instructions that compute on numbers to the [rules on types](super::types).
//!
//! The verifier knows only that the operands of a SPIR-V instruction are values, and passes rewrite these with arithmetic.

use llspv_grammar::{Class, Opcode};
use llspv_ir::{Builder, Error, Inst, Kinds, Module, Op, Result};

use super::types::check_computation;

fn computes(opcode: Opcode) -> bool {
    matches!(opcode.class(), Class::Arithmetic | Class::Bit | Class::RelationalAndLogical | Class::Conversion)
}

pub(crate) fn check(module: &mut Module) -> Result<()> {
    module.for_each_body(|module, _, body| {
        if !body.may_have(Kinds::SPIRV, |op| matches!(op, Op::Spirv(opcode) if computes(opcode))) {
            return Ok(());
        }
        let entry = body.layout[0];
        let b = Builder::at_end(module, body, entry);
        b.body.insts().try_for_each(|inst| check_instruction(&b, inst))
    })
}

fn check_instruction(b: &Builder, inst: Inst) -> Result<()> {
    let (Op::Spirv(opcode), result, operands) = (b.body[inst].op, b.body[inst].ty, b.body.operands(inst))
    else {
        return Ok(());
    };
    // Handles and matrices are left to the driver. A conversion of small floats has their encodings as further operands.
    let is_judged = computes(opcode)
        && !operands.iter().map(|&it| b.type_of(it)).chain([result]).any(|ty| ty.is_handle())
        && (opcode.class() != Class::Conversion || operands.len() == 1);
    if is_judged && !check_computation(b, opcode, result, operands) {
        let message =
            format!("`{}` cannot take these operands and give `{}`", opcode.name(), b.module.show(result));
        return Err(Error::invalid(message).at(b.body[inst].pos));
    }
    Ok(())
}
