//! The forms that differ between releases, in and out.

mod common;

use common::*;
use llspv_ir::Remedy;
use llspv_llvm::{Release, write_text};

#[test]
fn every_clang_gives_the_same_program() {
    for (release, bytes) in FIXTURES {
        assert_eq!(read(bytes).unwrap().typed_pointers, release <= 15, "clang {release}");
        assert_has(
            &text(bytes, 19),
            &[
                "@offsets = addrspace(2) constant [3 x i32] [i32 7, i32 -8, i32 9], align 4, !dbg !",
                "define spir_kernel void @scale(ptr addrspace(1) nocapture ",
                "call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %2, ptr addrspace(1) align 4 %6, i64 24, i1 false)",
                "float 2.500000e-01",
                "#dbg_value(i32 0, ",
                "!{!\"float*\", !\"Table*\", !\"Table*\", !\"int\"}",
                "!DISubrange(count: 5)",
                "size: 32, offset: 160)",
                "!DILocalVariable(name: \"n\", arg: 4, ",
                "spFlags: DISPFlagDefinition | DISPFlagOptimized",
                "!DILocation(line: 11, column: 25, ",
            ],
        );
    }
}

#[test]
fn a_wrapper_and_padding_change_nothing() {
    let (_, plain) = FIXTURES[1];
    let header = [0x0b17_c0de, 0, 24, plain.len() as u32, 0, 0].map(u32::to_le_bytes).concat();
    assert_eq!(text([&header, plain, b"after"].concat(), 19), text(plain, 19));
    assert_eq!(text([plain, &[0; 12]].concat(), 19), text(plain, 19));
}

#[test]
fn the_text_of_llvm_3_6_is_read() {
    let old = r#"
        %struct.S = type { i32, float }
        @s = global %struct.S zeroinitializer
        @also = alias %struct.S* @s
        define cc76 void @k(%struct.S* byval %in, i8* %raw) #0 {
          %field = getelementptr inbounds %struct.S* %in, i32 0, i32 1
          %x = load float* %field, align 4
          %n = load atomic i32* getelementptr (%struct.S* @s, i32 0, i32 0) singlethread acquire, align 4
          call i32 (i8*, ...)* @printf(i8* %raw, i32 %n)
          call void @llvm.memset.p0i8.i32(i8* %raw, i8 0, i32 8, i32 4, i1 false)
          %z = call i32 @llvm.ctlz.i32(i32 %1)
          ret void
        }
        declare i32 @printf(i8*, ...)
        declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i32, i1)
        declare i32 @llvm.ctlz.i32(i32)
        attributes #0 = { nounwind alignstack=8 }
        !opencl.kernels = !{!0}
        !0 = metadata !{void (%struct.S*, i8*)* @k, metadata !"name"}"#;
    assert_has(
        &print(read(old).unwrap(), 14),
        &[
            "@also = alias %struct.S, %struct.S* @s",
            "define spir_kernel void @k(%struct.S* byval(%struct.S) %in, i8* %raw) #0",
            "%field = getelementptr inbounds %struct.S, %struct.S* %in, i32 0, i32 1",
            "%x = load float, float* %field, align 4",
            "i32* getelementptr (%struct.S, %struct.S* @s, i32 0, i32 0) syncscope(\"singlethread\") acquire",
            "%1 = call i32 (i8*, ...) @printf(i8* %raw, i32 %n)",
            "@llvm.memset.p0i8.i32(i8* align 4 %raw, i8 0, i32 8, i1 false)",
            "@llvm.ctlz.i32(i32 %1, i1 false)",
            "!0 = !{void (%struct.S*, i8*)* @k, !\"name\"}",
        ],
    );
}

#[test]
fn every_spelling_of_a_constant_has_its_value() {
    for (written, meant) in [
        ("half 1.000980e+00", "half 0xH3C01"),
        ("half 0x3FF0040000000000", "half 0xH3C01"),
        ("float 1.000000e-01", "float 0x3FB99999A0000000"),
        ("float 0x1.8p1", "float 3.000000e+00"),
        ("float -0.0", "float -0.000000e+00"),
        ("float -inf", "float 0xFFF0000000000000"),
        ("float +snan(0x200000)", "float 0x7FF4000000000000"),
        ("double +nan(0x1)", "double 0x7FF8000000000001"),
        ("bfloat -qnan", "bfloat 0xRFFC0"),
        ("fp128 f0x40000000000000000000000000000001", "fp128 0xL00000000000000014000000000000000"),
        ("i64 18446744073709551615", "i64 -1"),
        ("i128 -18446744073709551617", "i128 u0xFFFFFFFFFFFFFFFEFFFFFFFFFFFFFFFF"),
        ("i128 9223372036854775808", "i128 u0x00000000000000008000000000000000"),
        ("i32 u0xFF", "i32 255"),
        ("i32 s0xFE", "i32 -2"),
        ("b8 200", "i8 -56"),
        ("<2 x i16> splat (i16 3)", "<2 x i16> <i16 3, i16 3>"),
        ("<2 x i16> /* a > b */ <i16 1, ; >\n i16 2>", "<2 x i16> <i16 1, i16 2>"),
    ] {
        assert_eq!(text(format!("@g = global {written}"), 17).trim(), format!("@g = global {meant}"));
    }
}

#[test]
fn pointees_mean_nothing_beside_opaque_pointers() {
    let mixed = "@a = global i32 0\n@b = global { i64* } { ptr @a }";
    assert!(!read(mixed).unwrap().typed_pointers);
    assert_has(&text(mixed, 17), &["@b = global { ptr } { ptr @a }"]);
}

#[test]
fn each_release_gets_its_own_forms() {
    let changes: [(u32, &str, &str); 10] = [
        (15, "udiv (i32 mul (", "udiv i32 mul ("),
        (16, "@llvm.lifetime.start.p0i8(i64 12, i8* ", "@llvm.lifetime.start.p0(i64 12, ptr %slot)"),
        (16, "{ readnone }", "{ memory(none) }"),
        (18, "@llvm.stacksave()", "@llvm.stacksave.p0()"),
        (19, "@llvm.experimental.vector.reverse.v2i32(", "@llvm.vector.reverse.v2i32("),
        (20, "fpext float", "fpext nnan float"),
        (21, "nocapture %p", "captures(none) %p"),
        (21, "udiv i32 mul (", "= mul i32 ptrtoint ("),
        (22, "(ptr %p, i32 8, <2 x i1> %mask, ", "(ptr align 8 %p, <2 x i1> %mask, "),
        (22, "@llvm.lifetime.start.p0(i64 12, ", "@llvm.lifetime.start.p0(ptr %slot)"),
    ];
    for (release, before, after) in changes {
        assert_has(&text(BY_RELEASE, release - 1), &[before]);
        assert_has(&text(BY_RELEASE, release), &[after, "phi i32 [ 1, %entry ], [ 1, %entry ]"]);
    }
    assert_has(&text(BY_RELEASE, 14), &["bitcast i32 (i1)* @one_entry_for_two_edges to i8 (i64)*"]);
    let local = read("define void @f() { %x = alloca i8, addrspace(4) ret void }").unwrap();
    assert_has(write_text(local, Release(14)).unwrap_err().message(), &["an `alloca` outside"]);
    assert_has(&text(DEBUG, 18), &["call void @llvm.dbg.value(metadata i32 3, metadata !"]);
    assert!(!text(TYPED, 16).contains("bitcast"));
}

#[test]
fn what_a_release_lacks_is_refused_with_the_way_out() {
    for (input, message, remedy) in [
        (
            "@g = external global target(\"spirv.Event\")",
            "LLVM 15 does not have the type",
            Remedy::LlvmAtLeast(16),
        ),
        (
            "define float @f() { %x = call float @llvm.tan.f32(float 1.0) ret float %x }",
            "`llvm.tan`",
            Remedy::LlvmAtLeast(19),
        ),
        (
            "@g = global i64 udiv (i64 ptrtoint (ptr @g to i64), i64 3)",
            "the value of `@g`",
            Remedy::EarlierLlvm,
        ),
    ] {
        let error = write_text(read(input).unwrap(), Release(15)).unwrap_err();
        assert_has(error.message(), &[message]);
        assert_eq!(error.remedies(), [remedy]);
    }
}

#[test]
fn declarations_of_one_name_become_one() {
    let mut module = read(
        "declare void @a()
         declare void @b(i32)
         define internal void @c() { call void @a() call void @b(i32 1) ret void }",
    )
    .unwrap();
    for id in module.functions.ids() {
        module.functions[id].name = module.strings.intern("same");
    }
    let written = print(module, 17);
    assert_has(&written, &["define internal void @same.1()", "call void @same()", "call void @same(i32 1)"]);
    assert_eq!(written.matches("declare").count(), 1);
}

#[test]
fn the_new_forms_of_llvm_23_are_read() {
    for input in [&include_bytes!("fixtures/forms.ll")[..], include_bytes!("fixtures/forms-23.bc")] {
        let module = read(input).unwrap();
        let (_, body) = module.bodies().next().unwrap();
        let names: Vec<_> = body.insts().map(|inst| body[inst].op.name()).collect();
        assert_eq!(names, ["bitcast", "inttoptr", "atomicrmw", "ret"]);
        assert!(body.insts().any(|inst| body[inst].flags == llspv_ir::Flags::ELEMENTWISE));
    }
}
