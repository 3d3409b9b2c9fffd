//! Gives every builtin seeded random types, in both directions. Whatever they are, the result must be sound IR
//! or an error.

use llspv_grammar::Opcode;
use llspv_ir::{AddressSpace, Attrs, Body, Builder, DataLayout, Module, Op, Type, Value, verify};

use crate::builtins::table::builtins;
use crate::calls::Class;
use crate::handles::Handle;
use crate::mangle::{Dialect, Param, mangle};
use crate::options::{BuiltinFormat, Environment, RecogniseOptions, SpellOptions};
use crate::{recognise, spell};

const TRIES: usize = 22;
const INFIXES: [&str; 16] = [
    "",
    "",
    "",
    "2",
    "4_rtz",
    "ic",
    "_explicit",
    "f",
    "ui",
    "int",
    "float4_rte",
    "uchar2_sat",
    "reduce",
    "sub_group",
    "work_group_reduce",
    "_4x8packed_su_int",
];

struct Signature {
    result: Type,
    params: Vec<Type>,
}

fn new_module() -> Module {
    let mut module = Module::default();
    module.layout = DataLayout::spir(64);
    module
}

/// Draws on few types at a time, so that many signatures come near to fitting.
fn random_signature(module: &Module, random: &mut fastrand::Rng) -> Signature {
    let types = &module.types;
    let mut any = || {
        let scalars = [Type::BOOL, Type::I8, Type::I32, Type::I64, Type::HALF, Type::FLOAT, types.int(128)];
        let scalar = scalars[random.usize(..scalars.len())];
        let handles =
            ["image2d_ro", "image3d_wo", "image1d_array", "image2d_depth", "sampler", "event", "pipe"];
        match random.u8(..9) {
            0..3 => scalar,
            3..5 => types.vector(scalar, random.u32(1..=5)),
            5..7 => types.pointer_to(scalar, AddressSpace(random.u32(..5))),
            7 => Handle::from_opencl_name(handles[random.usize(..handles.len())]).unwrap().ty(module),
            _ => types.literal_struct(&[scalar, scalar], false),
        }
    };
    let few = [any(), any(), any(), Type::I32, Type::VOID];
    let count = random.usize(..4) + random.usize(..2) * random.usize(..4);
    Signature { result: few[random.usize(..5)], params: (0..count).map(|_| few[random.usize(..4)]).collect() }
}

/// Adds a function that returns what `make` builds from its parameters, with constants for some.
fn add_user(
    module: &mut Module,
    signature: &Signature,
    random: &mut fastrand::Rng,
    make: impl FnOnce(&mut Builder, &[Value]) -> Value,
) {
    let ty = module.types.function(signature.result, &signature.params, false);
    let id = module.add_function(module.strings.intern("user"), ty, Attrs::NONE);
    let mut body = Body::new(&signature.params);
    let value = |(param, &ty)| {
        if ty == Type::I32 && random.bool() { module.i32(random.u32(..5)).into() } else { Value::from(param) }
    };
    let values: Vec<Value> = body.params().zip(&signature.params).map(value).collect();
    let mut b = Builder::new(module, &mut body);
    let result = make(&mut b, &values);
    b.ret_result(result);
    drop(b);
    module.set_body(id, body);
}

fn operations(module: &Module) -> impl Iterator<Item = Op> {
    module.bodies().flat_map(|(_, body)| body.insts().map(|inst| body[inst].op))
}

fn describe(module: &Module, signature: &Signature) -> String {
    module.show(module.types.function(signature.result, &signature.params, false)).to_string()
}

#[test]
fn a_call_with_any_types_is_lowered_or_stays() {
    let (random, mut lowered) = (&mut fastrand::Rng::with_seed(1), 0);
    let mut names: Vec<String> = Vec::new();
    for row in builtins().iter().map(|builtin| &builtin.row).cycle().take(builtins().len() * TRIES) {
        names.push(match row.operation(Class::Signed) {
            Op::Spirv(opcode) if random.u8(..4) == 0 => format!("__spirv_{}", opcode.short_name()),
            Op::OpenCl(instruction) if random.u8(..4) == 0 => format!("__spirv_ocl_{instruction}"),
            _ => row.name_with(INFIXES[random.usize(..INFIXES.len())]).to_string(),
        });
    }
    for name in names {
        let mut module = new_module();
        let signature = random_signature(&module, random);
        let params: Vec<Param> =
            signature.params.iter().map(|&ty| Param::of(&module, ty, random.bool())).collect();
        let ty = module.types.function(signature.result, &signature.params, false);
        let callee = module.add_function(
            module.strings.intern(mangle(&name, &params, Dialect::Clang)),
            ty,
            Attrs::NONE,
        );
        drop(params);
        add_user(&mut module, &signature, random, |b, arguments| b.call(callee, arguments));
        if recognise(&mut module, &RecogniseOptions::default()).is_ok() {
            verify(&mut module)
                .unwrap_or_else(|error| panic!("{name}, {}: {error}", describe(&module, &signature)));
            lowered += usize::from(!operations(&module).any(|op| matches!(op, Op::Call { .. })));
        }
    }
    assert!(lowered > 200, "only {lowered} calls were lowered");
}

#[test]
fn an_operation_with_any_types_is_spelled_or_refused() {
    let (random, mut spelled) = (&mut fastrand::Rng::with_seed(2), 0);
    let of_rows = builtins()
        .iter()
        .map(|builtin| &builtin.row)
        .flat_map(|row| [Class::Signed, Class::Unsigned, Class::Float].map(|class| row.operation(class)));
    let all: Vec<Op> = of_rows
        .chain([Op::Spirv(Opcode::SampledImage)])
        .filter(|op| !matches!(op, Op::Binary(_) | Op::FCmp(_)))
        .collect();
    for &op in all.iter().cycle().take(all.len() * TRIES / 3) {
        let mut module = new_module();
        let signature = random_signature(&module, random);
        add_user(&mut module, &signature, random, |b, operands| b.push(op, signature.result, operands));
        let environments =
            [Environment::OpenCl12, Environment::OpenCl20, Environment::Spir20, Environment::SpirvFriendly];
        let options = SpellOptions {
            environment: environments[random.usize(..4)],
            llvm_release: random.u32(15..=17),
            builtin_format: if random.bool() { BuiltinFormat::Function } else { BuiltinFormat::Global },
            kernel_arg_names: false,
        };
        if verify(&mut module).is_ok() && spell(&mut module, &options).is_ok() {
            verify(&mut module)
                .unwrap_or_else(|error| panic!(" {op:?}, {}: {error}", describe(&module, &signature)));
            assert!(
                !operations(&module).any(|op| matches!(op, Op::Spirv(_) | Op::OpenCl(_) | Op::BuiltIn(_)))
            );
            spelled += 1;
        }
    }
    assert!(spelled > 2000, "only {spelled} operations were spelled");
}
