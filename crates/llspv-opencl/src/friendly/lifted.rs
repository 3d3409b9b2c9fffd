//! Holds the lifted instructions that compute on numbers to the [rules on types](super::types), and checks that the types of
//! an atomic agree, and that those of OpenCL.std have their addresses.
//!
//! The verifier knows only that the operands of a SPIR-V instruction are values, and passes rewrite these by their types.

use llspv_grammar::{Class, Opcode, OpenClStd};
use llspv_ir::{Builder, Error, Inst, Kinds, Module, Op, Result};

use super::types::check_computation;
use crate::builtins::atomics;

fn computes(opcode: Opcode) -> bool {
    matches!(opcode.class(), Class::Arithmetic | Class::Bit | Class::RelationalAndLogical | Class::Conversion)
}

/// Which operand of an instruction of OpenCL.std is an address.
fn address_operand(instruction: OpenClStd) -> Option<usize> {
    use OpenClStd::*;
    match instruction {
        Printf | Prefetch => Some(0),
        Vloadn | VloadHalf | VloadHalfn | VloadaHalfn | Fract | Frexp | LgammaR | Modf | Sincos => Some(1),
        Vstoren | VstoreHalf | VstoreHalfR | VstoreHalfn | VstoreHalfnR | VstoreaHalfn | VstoreaHalfnR
        | Remquo => Some(2),
        _ => None,
    }
}

fn is_checked(op: Op) -> bool {
    match op {
        Op::Spirv(opcode) => computes(opcode) || opcode.class() == Class::Atomic,
        Op::OpenCl(instruction) => address_operand(instruction).is_some(),
        _ => false,
    }
}

pub(crate) fn check(module: &mut Module) -> Result<()> {
    module.for_each_body(|module, _, body| {
        if !body.may_have(Kinds::SPIRV | Kinds::OPENCL, is_checked) {
            return Ok(());
        }
        let entry = body.layout[0];
        let b = Builder::at_end(module, body, entry);
        b.body.insts().try_for_each(|inst| check_instruction(&b, inst))
    })
}

fn check_instruction(b: &Builder, inst: Inst) -> Result<()> {
    let (result, operands) = (b.body[inst].ty, b.body.operands(inst));
    let is_address = |index: usize| operands.get(index).is_some_and(|&operand| b.is_pointer(operand));
    let (name, fits) = match b.body[inst].op {
        Op::Spirv(opcode) if computes(opcode) => {
            // Handles and matrices are left to the driver. A conversion of small floats has their encodings as operands too.
            let has_other_rules =
                operands.iter().map(|&it| b.type_of(it)).chain([result]).any(|ty| ty.is_handle())
                    || (opcode.class() == Class::Conversion && operands.len() > 1);
            (opcode.name(), has_other_rules || check_computation(b, opcode, result, operands))
        }
        Op::Spirv(opcode) if opcode.class() == Class::Atomic => {
            (opcode.name(), atomics::is_coherent(b, opcode, result, operands))
        }
        Op::OpenCl(instruction) if let Some(index) = address_operand(instruction) => {
            (instruction.name(), is_address(index))
        }
        _ => return Ok(()),
    };
    if fits {
        return Ok(());
    }
    let message = format!("`{name}` cannot take these operands and give `{}`", b.module.show(result));
    Err(Error::invalid(message).at(b.body[inst].pos))
}
