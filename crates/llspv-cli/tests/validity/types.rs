//! Every sort of type, in every place where a value can be.

use crate::{Subject, pick};

pub const COMMON: &[&str] = &[
    "i1",
    "i8",
    "i16",
    "i64",
    "half",
    "float",
    "double",
    "<2 x i1>",
    "<4 x i8>",
    "<2 x i32>",
    "<4 x i32>",
    "<2 x float>",
    "<4 x float>",
    "{ i32, i32 }",
    "ptr",
    "ptr addrspace(1)",
    "ptr addrspace(2)",
    "ptr addrspace(3)",
    "ptr addrspace(4)",
    r#"target("spirv.Event")"#,
    r#"target("spirv.DeviceEvent")"#,
    r#"target("spirv.Sampler")"#,
    r#"target("spirv.Pipe", 0)"#,
    r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)"#,
    r#"target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2)"#,
    r#"target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)"#,
];

pub const ODD: &[&str] = &[
    "i4",
    "i24",
    "i128",
    "bfloat",
    "<2 x bfloat>",
    "<1 x float>",
    "<5 x float>",
    "<32 x float>",
    "<5 x i32>",
    "<2 x i24>",
    "<2 x ptr addrspace(1)>",
    "{}",
    "[0 x i32]",
    "[2 x i1]",
    "ptr addrspace(7)",
    "ptr addrspace(9)",
    r#"{ i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) }"#,
    r#"[2 x target("spirv.Sampler")]"#,
    r#"target("spirv.Queue")"#,
    r#"target("spirv.ReserveId")"#,
    r#"target("spirv.PipeStorage")"#,
    r#"target("spirv.NamedBarrier")"#,
    r#"target("spirv.Image", void, 5, 0, 0, 0, 0, 0, 0)"#,
    r#"target("spirv.Image", void, 1, 1, 1, 1, 0, 0, 0)"#,
    r#"target("spirv.Image", float, 2, 0, 0, 0, 0, 0, 1)"#,
    r#"target("spirv.CooperativeMatrixKHR", bfloat, 3, 8, 8, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", i8, 3, 8, 16, 1)"#,
    r#"target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2)"#,
];

/// Types that are wrong in themselves, or as values.
const SUSPECT: &[&str] = &[
    "%opaque",
    "{ i32, %opaque }",
    "[2 x %opaque]",
    r#"target("spirv.Bool")"#,
    r#"target("spirv.Void")"#,
    r#"target("spirv.Int", 32, 1)"#,
    r#"target("spirv.Float", 7)"#,
    r#"target("spirv.Vector", ptr, 7)"#,
    r#"target("spirv.Array", i32, 0)"#,
    r#"target("spirv.RuntimeArray", i32)"#,
    r#"target("spirv.Matrix", i32, 2)"#,
    r#"target("spirv.Struct", void)"#,
    r#"target("spirv.Function", i32)"#,
    r#"target("spirv.Image", void, 3, 0, 0, 0, 0, 0, 0)"#,
    r#"target("spirv.Image", void, 6, 0, 0, 0, 0, 0, 0)"#,
    r#"target("spirv.Image", void, 1, 0, 0, 0, 2, 1, 0)"#,
    r#"target("spirv.Image", i64, 0, 0, 1, 1, 1, 0)"#,
    r#"target("spirv.SampledImage", void, 5, 0, 0, 0, 2, 0, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", ptr, 3, 8, 8, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", i1, 3, 8, 8, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", i4, 3, 8, 8, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", <2 x float>, 3, 8, 8, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", float, 2, 8, 8, 0)"#,
    r#"target("spirv.CooperativeMatrixKHR", float, 9, 0, 8, 9)"#,
    r#"target("spirv.CooperativeMatrixKHR", float, i32, 8, 8, 0)"#,
];

/// `TYPE` stands for the type, and `VALUE` for a constant of it.
const USES: [(&str, &str); 20] = [
    ("import", "declare TYPE @g(TYPE)\ndefine void @f() { call TYPE @g(TYPE VALUE) ret void }"),
    ("parameter", "define void @f(TYPE %x) { ret void }"),
    ("kernel", "define spir_kernel void @f(TYPE %x) { ret void }"),
    (
        "byval",
        "define void @g(ptr byval(TYPE) %x) { ret void }\ndefine void @f(ptr %p) { call void @g(ptr byval(TYPE) %p) ret void }",
    ),
    ("return", "define TYPE @f() { ret TYPE VALUE }"),
    ("freeze", "define TYPE @f() { %x = freeze TYPE VALUE ret TYPE %x }"),
    ("freeze-member", "define { TYPE, i8 } @f() { %x = freeze { TYPE, i8 } VALUE ret { TYPE, i8 } %x }"),
    ("select", "define TYPE @f(i1 %c, TYPE %a) { %x = select i1 %c, TYPE %a, TYPE VALUE ret TYPE %x }"),
    (
        "phi",
        "define TYPE @f(TYPE %a) { s: br i1 undef, label %t, label %u t: br label %u u: %x = phi TYPE [%a, %s], [VALUE, %t] ret TYPE %x }",
    ),
    (
        "member",
        "define TYPE @f(TYPE %a) { %s = insertvalue [2 x TYPE] VALUE, TYPE %a, 1 %x = extractvalue [2 x TYPE] %s, 0 ret TYPE %x }",
    ),
    (
        "load",
        "define TYPE @f(ptr addrspace(SPACE) %p) { %x = load TYPE, ptr addrspace(SPACE) %p ret TYPE %x }",
    ),
    (
        "store",
        "define void @f(ptr addrspace(SPACE) %p) { store TYPE VALUE, ptr addrspace(SPACE) %p ret void }",
    ),
    (
        "element",
        "define void @f(ptr addrspace(SPACE) %p) { getelementptr TYPE, ptr addrspace(SPACE) %p, i32 1 ret void }",
    ),
    ("alloca", "define void @f() { %p = alloca TYPE store TYPE VALUE, ptr %p ret void }"),
    (
        "lifetime",
        "declare void @llvm.lifetime.start.p0(ptr)\ndefine void @f() { %p = alloca TYPE call void @llvm.lifetime.start.p0(ptr %p) ret void }",
    ),
    ("global", "@g = addrspace(SPACE) global TYPE VALUE"),
    (
        "external",
        "@g = external addrspace(SPACE) global TYPE\ndefine spir_kernel void @f() { load i8, ptr addrspace(SPACE) @g ret void }",
    ),
    (
        "exchange",
        "define void @f(ptr addrspace(SPACE) %p) { atomicrmw xchg ptr addrspace(SPACE) %p, TYPE VALUE acquire ret void }",
    ),
    (
        "swap",
        "define void @f(ptr addrspace(SPACE) %p, TYPE %a) { cmpxchg ptr addrspace(SPACE) %p, TYPE %a, TYPE VALUE monotonic seq_cst ret void }",
    ),
    (
        "atomic-load",
        "define void @f(ptr addrspace(SPACE) %p) { load atomic TYPE, ptr addrspace(SPACE) %p seq_cst, align 8 ret void }",
    ),
];

const LAYOUTS: [&str; 6] =
    ["e-i64:64", "e-i64:64", "e-i64:64", "e-i32:64-i64:128", "e-i8:16-i16:32-f32:64-p:64:128", "e-i64:32"];

pub fn uses() -> Vec<Subject> {
    let subject = |(name, template): (&str, &'static str)| {
        Subject::new(name, move |random| {
            let types = pick(random, &[&["i32"][..], COMMON, COMMON, ODD, ODD, SUSPECT, SUSPECT]);
            let text = template
                .replace("VALUE", pick(random, &["undef", "poison", "zeroinitializer"]))
                .replace("SPACE", pick(random, &["0", "1", "1", "2", "3", "4", "5", "7"]))
                .replace("TYPE", pick(random, types));
            format!("target datalayout = \"{}\"\n%opaque = type opaque\n{text}", pick(random, &LAYOUTS))
        })
    };
    USES.map(subject).into()
}
