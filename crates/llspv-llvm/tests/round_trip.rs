//! What the writers write, the readers read back as the same module.

mod common;

use std::num::NonZeroUsize;

use common::*;
use fastrand::Rng;
use llspv_ir::{
    AddressSpace, Attrs, BinaryOp, Body, Builder, Const, FloatKind, IntPredicate, Module, Type, TypeKind,
    Value,
};
use llspv_llvm::{Release, read_bitcode, write_bitcode};

#[test]
fn samples_in_the_writers_own_style_come_back_unchanged() {
    for (sample, release) in [(OPAQUE, 17), (TYPED, 14)] {
        assert_same_lines(&print(read(sample).unwrap(), release), sample);
    }
}

#[test]
fn no_field_of_a_debug_node_is_lost() {
    let written = text(bitcode(DEBUG, 19), 19);
    let fields =
        DEBUG.lines().filter_map(|line| line.split_once(" = ")?.1.split_once('(')?.1.strip_suffix(')'));
    let plain: Vec<&str> =
        fields.flat_map(|fields| fields.split(", ")).filter(|field| !field.contains('!')).collect();
    assert!(plain.len() > 70);
    assert_has(&written, &plain);
    assert_has(
        &written,
        &["#dbg_value(!DIArgList(i32 %x, i32 4), ", "#dbg_value(!{}, ", "#dbg_value(i32 %y, "],
    );
}

#[test]
fn samples_survive_both_formats_of_every_release() {
    for ((_, sample), release) in
        SAMPLES.into_iter().flat_map(|sample| (14..=23).map(move |release| (sample, release)))
    {
        let first = text(sample, release);
        assert_same_lines(&print(read(&first).unwrap(), release), &first);
        assert_same_lines(&print(read(bitcode(sample, release)).unwrap(), release), &first);
    }
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let bytes = bitcode(OPAQUE, 19);
    let again = |count| {
        let module =
            llspv_ir::parallel::with_threads(NonZeroUsize::new(count).unwrap(), || read_bitcode(&bytes))
                .unwrap();
        write_bitcode(module, Release(19)).unwrap()
    };
    assert_eq!(again(1), again(3));
}

fn random_name(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(..4)).map(|_| *rng.choice(b"ab.1$-\"\\ \n;\xff").unwrap()).collect()
}

fn random_type(module: &Module, rng: &mut Rng, depth: u32) -> Type {
    use FloatKind::*;
    let types = &module.types;
    match rng.u32(..if depth == 0 { 4 } else { 7 }) {
        0 => types.int(rng.u32(1..200)),
        1 => types.intern(TypeKind::Float(
            rng.choice([Half, BFloat, Float, Double, X87, Quad, DoubleDouble]).unwrap(),
        )),
        2 => types.pointer(AddressSpace(rng.u32(..5))),
        3 => types.vector(rng.choice([Type::BOOL, Type::I8, Type::FLOAT]).unwrap(), rng.u32(1..5)),
        4 => types.array(random_type(module, rng, depth - 1), rng.u64(..4)),
        kind => {
            let members: Vec<_> = (0..rng.usize(..4)).map(|_| random_type(module, rng, depth - 1)).collect();
            if kind == 5 {
                return types.literal_struct(&members, rng.bool());
            }
            let made = types.identified_struct(module.strings.intern(random_name(rng)));
            types.define_struct(made, &members, rng.bool());
            made
        }
    }
}

fn random_constant(module: &Module, rng: &mut Rng, ty: Type) -> Const {
    match (rng.u32(..8), module.types.member_count(ty)) {
        (0, _) => module.undef(ty),
        (1, _) => module.poison(ty),
        (2, _) => module.null(ty),
        (_, Some(count)) => {
            let element = |index| random_constant(module, rng, module.types.member(ty, index).unwrap());
            module.aggregate(ty, (0..count).map(element).collect::<Vec<_>>())
        }
        (3, _) => module.with_bits(ty, &[!0 << rng.u32(..64)], true),
        _ => module.with_bits(ty, &[rng.u64(..) >> rng.u32(..64), rng.u64(..)], rng.bool()),
    }
}

/// A loop whose phis use values that come later, with names that clash.
fn random_body(module: &Module, rng: &mut Rng, ty: Type) -> Body {
    let mut body = Body::new(&[ty]);
    let mut values: Vec<Value> = body.params().map(Value::from).collect();
    let mut builder = Builder::new(module, &mut body);
    let (entry, head, exit) = (builder.block(), builder.body.add_block(), builder.body.add_block());
    builder.jump(head);
    builder.start_block(head);
    let phi = builder.phi(ty, &[]);
    values.push(phi.into());
    for _ in 0..rng.usize(1..60) {
        let op = rng.choice(BinaryOp::ALL.iter().filter(|op| !op.is_float()).collect::<Vec<_>>()).unwrap();
        let right =
            if rng.bool() { *rng.choice(&values).unwrap() } else { random_constant(module, rng, ty).into() };
        values.push(builder.binary(*op, *rng.choice(&values).unwrap(), right));
    }
    let last = values[values.len() - 1];
    builder.body.set_operands(phi, &[values[0], entry.into(), last, head.into()]);
    let done = builder.icmp(IntPredicate::Ult, last, values[0]);
    builder.branch(done, exit, head);
    builder.start_block(exit);
    builder.ret(Some(last));
    drop(builder);
    for value in values.into_iter().chain([entry, head, exit].map(Value::from)) {
        body.set_name(value, &random_name(rng));
    }
    body
}

/// `clutter` changes the ids of its types, constants and strings, and nothing else.
fn random_module(seed: u64, clutter: u64) -> Module {
    let mut module = Module::default();
    let rng = &mut Rng::with_seed(clutter);
    for _ in 0..20 {
        let ty = random_type(&module, rng, 1);
        random_constant(&module, rng, ty);
    }
    let rng = &mut Rng::with_seed(seed);
    for _ in 0..6 {
        let ty = random_type(&module, rng, 3);
        let id = module.add_global(module.strings.intern(random_name(rng)), ty, AddressSpace::GLOBAL);
        module.globals[id].initializer = Some(random_constant(&module, rng, ty));
    }
    for _ in 0..2 {
        let ty = module.types.int(rng.u32(1..100));
        let signature = module.types.function(ty, &[ty], false);
        let id = module.add_function(module.strings.intern(random_name(rng)), signature, Attrs::NONE);
        module.set_body(id, random_body(&module, rng, ty));
    }
    llspv_ir::verify(&mut module).unwrap();
    module
}

#[test]
fn random_modules_survive_both_formats_whatever_their_ids() {
    for seed in 0..150 {
        let release = 14 + (seed % 10) as u32;
        let first = print(random_module(seed, 0), release);
        let bytes = write_bitcode(random_module(seed, 1), Release(release)).unwrap();
        assert_eq!(bytes, write_bitcode(random_module(seed, 2), Release(release)).unwrap(), "seed {seed}");
        for written in [first.as_bytes(), &bytes] {
            let module = read(written).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{first}"));
            assert_same_lines(&print(module, release), &first);
        }
    }
}

#[test]
fn only_the_bodies_that_are_reached_are_decoded() {
    let text = "@table = global ptr @listed
        define void @root() { call void @called() ret void }
        define void @called() { %f = load ptr, ptr @table ret void }
        define void @listed() { ret void }
        define void @unreached() { call void @root() ret void }";
    let bytes = write_bitcode(llspv_llvm::read_text(text.as_bytes()).unwrap(), Release(19)).unwrap();
    let first = |module: &llspv_ir::Module| vec![module.live_functions().next().unwrap().1.address()];
    let module = llspv_llvm::read_reached_bitcode(&bytes, Some(&first)).unwrap();
    let returns = |(_, body): (_, &llspv_ir::Body)| body.may_have_kind(llspv_ir::Kinds::RETURN);
    assert_eq!(module.bodies().map(returns).collect::<Vec<_>>(), [true, true, true, false]);
}
