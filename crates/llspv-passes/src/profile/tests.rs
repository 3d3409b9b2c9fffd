//! The verifier does not check the operands of SPIR-V's own instructions, so these passes may meet any.

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{Extensions, Profile, Version};
use llspv_ir::{
    AddressSpace, Attrs, Body, Builder, DataLayout, Module, Op, Type, Value, verify_between_passes,
};

use super::{block_addresses, capabilities, enqueue_by_value, fallbacks, texel_signs};
use crate::{PassOptions, Session, Watch};

const WITH_FALLBACKS: [Opcode; 13] = [
    AtomicFAddEXT,
    BitReverse,
    BitFieldInsert,
    BitFieldSExtract,
    FmaKHR,
    ConvertFToBF16INTEL,
    ConvertBF16ToFINTEL,
    BitwiseFunctionINTEL,
    GroupNonUniformRotateKHR,
    GroupNonUniformBroadcast,
    GroupIMulKHR,
    SDot,
    UDotAccSat,
];

/// A function that has `opcode` with each type for its result, and each mix of two types for up to four operands.
fn module_with(opcode: Opcode) -> Module {
    let mut module = Module::default();
    module.layout = DataLayout::spir(64);
    let (bytes, pointer) = (module.types.vector(Type::I8, 4), module.types.pointer(AddressSpace::GLOBAL));
    let types = [Type::BOOL, Type::I16, Type::I32, Type::FLOAT, bytes, pointer];
    let ty = module.types.function(Type::VOID, &types, false);
    let id = module.add_function(module.strings.intern("user"), ty, Attrs::NONE);
    let mut body = Body::new(&types);
    let mut values: Vec<Value> = body.params().map(Value::from).collect();
    // As a scope, this is the sub-group.
    values.push(module.i32(3).into());
    let mut b = Builder::new(&module, &mut body);
    for result in types {
        for (&first, &rest) in values.iter().flat_map(|first| values.iter().map(move |rest| (first, rest))) {
            for operands in [[first, rest, rest, rest], [first, first, first, rest]] {
                for count in 0..=operands.len() {
                    b.spirv(opcode, result, &operands[..count]);
                }
            }
        }
    }
    b.ret(None);
    drop(b);
    module.set_body(id, body);
    module
}

fn count(module: &Module, opcode: Opcode) -> usize {
    module
        .bodies()
        .map(|(_, body)| body.insts().filter(|&inst| body[inst].op == Op::Spirv(opcode)).count())
        .sum()
}

#[test]
fn operands_of_any_type_leave_valid_ir() {
    let passes = [
        &block_addresses::PASS,
        &enqueue_by_value::PASS,
        &texel_signs::PASS,
        &fallbacks::PASS,
        &capabilities::PASS,
    ];
    for opcode in WITH_FALLBACKS.into_iter().chain([ImageRead, ImageWrite, Dot, EnqueueKernel]) {
        let (mut module, watch) = (module_with(opcode), Watch::default());
        let before = count(&module, opcode);
        let options = PassOptions { enqueue_operands_by_value: true, ..PassOptions::default() };
        let mut session = Session::new(Profile::new(Version::V1_3, Extensions::empty()), options, &watch);
        let outcome = session.run(&passes, &mut module).and_then(|()| verify_between_passes(&mut module));
        outcome.unwrap_or_else(|error| panic!("{opcode}: {error}"));
        assert_eq!(count(&module, opcode) < before, WITH_FALLBACKS.contains(&opcode), "{opcode}");
    }
}
