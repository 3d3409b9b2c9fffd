//! Constant samplers, which OpenCL C has as integers and SPIR-V as `OpConstantSampler`.

use llspv_grammar::Opcode;
use llspv_ir::{Body, Const, Flags, Module, Op, Type, Value};

use super::Handle;

/// The `CLK_*` bits of a sampler.
pub(crate) const NORMALISED: u64 = 1;
pub(crate) const ADDRESSING: u64 = 0b1110;
const NEAREST: u64 = 0x10;
const LINEAR: u64 = 0x20;
/// The bits that tell one sampler from another.
pub(crate) const SETTINGS: u64 = NORMALISED | ADDRESSING | LINEAR;

pub(crate) fn sampler_constant(module: &Module, bits: u64) -> Option<Const> {
    let addressing = (bits & ADDRESSING) >> 1;
    let operands = [addressing, bits & NORMALISED, u64::from(bits & LINEAR != 0)];
    let operands = operands.map(|word| module.int(Type::I32, word));
    let ty = Handle::Sampler.ty(module);
    (addressing <= 4).then(|| module.expr(Op::Spirv(Opcode::ConstantSampler), Flags::empty(), ty, &operands))
}

pub(crate) fn sampler_bits(module: &Module, operands: &[Const]) -> Option<Const> {
    let &[addressing, is_normalised, is_linear] = operands else { return None };
    let filter = if module.is_null(is_linear) { NEAREST } else { LINEAR };
    let bits =
        module.as_int(addressing)? << 1 & ADDRESSING | u64::from(!module.is_null(is_normalised)) | filter;
    Some(module.int(Type::I32, bits))
}

/// A constant integer, or one that is loaded from a constant at program scope.
pub(crate) fn known_int(module: &Module, body: &Body, value: Value) -> Option<u64> {
    let Some(load) = value.as_inst() else { return module.as_int(value.as_const()?) };
    let (Op::Load(_), &[pointer]) = (body[load].op, body.operands(load)) else { return None };
    let global = &module.globals[module.as_global(module.strip_casts(pointer.as_const()?))?];
    module.as_int(global.fixed_value()?)
}
