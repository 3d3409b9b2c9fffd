//! Decorations and execution modes, which metadata gives by number.

use fastrand::Rng;
use llspv_grammar::{Category, Decoration, Entry, ExecutionMode, OperandKind};

use crate::{Subject, pick, widest_target};

/// Each `{}` is a place for a list of decorations.
const DECORATED: &str = "
@global = addrspace(1) global i32 0, align 4 {,}
@import = external addrspace(2) constant i32 {,}
declare {} spir_func float @callee(float)
declare float @llvm.sqrt.f32(float)
define spir_kernel void @kernel(ptr addrspace(1) align 4 dereferenceable(4) %pointer, i32 zeroext %n, float %x) {} {params} {
  %slot = alloca i32, align 4 {,}
  %array = alloca i32, i32 3, align 4 {,}
  %place = getelementptr i32, ptr addrspace(1) %pointer, i32 %n {,}
  %loaded = load i32, ptr addrspace(1) %place {,}
  %sum = add nsw i32 %loaded, %n {,}
  %bits = xor i32 %sum, %n {,}
  %flag = icmp eq i32 %bits, %n {,}
  %flags = add i1 %flag, %flag {,}
  %product = fmul nnan float %x, %x {,}
  %quotient = fdiv float %product, %x {,}
  %root = call float @llvm.sqrt.f32(float %quotient) {,}
  %called = call spir_func float @callee(float %root) {,}
  %whole = fptosi float %called to i32 {,}
  %odd = fptosi float %called to i24 {,}
  %back = uitofp i1 %flags to float {,}
  %short = fptrunc float %back to bfloat {,}
  store i32 %whole, ptr %slot {,}
  ret void
}";

const NUMBERS: [u32; 12] = [0, 0, 1, 1, 2, 3, 4, 8, 16, 32, 99, 0x40000];

/// A decoration's or a mode's number, with operands of the right kinds more often than not.
fn with_operands(number: u32, entry: &Entry, random: &mut Rng) -> String {
    let operand = |kind: OperandKind, random: &mut Rng| match kind {
        OperandKind::LiteralString => "!\"text\"".to_owned(),
        _ if kind.category() == Category::Id && random.u8(..4) == 0 => {
            pick(random, &["i64 8", "i24 8", "i1 1", "float 1.0", "i32 undef", "ptr addrspace(1) @global"])
                .to_owned()
        }
        _ => format!("i32 {}", pick(random, &NUMBERS)),
    };
    let operands = entry.parameters().iter().map(|it| format!(", {}", operand(it.kind, random)));
    format!("i32 {number}{}", operands.collect::<String>())
}

fn supported(kind: OperandKind) -> impl Iterator<Item = u32> {
    let profile = widest_target();
    (0..7000)
        .filter(move |&number| kind.enumerant(number).is_some() && profile.supports_enumerant(kind, number))
}

pub fn decorations() -> Vec<Subject> {
    let subject = |kind: Decoration| {
        Subject::new(kind.name(), move |random| {
            use Decoration::{Aliased, Alignment, FPFastMathMode, Restrict};
            let other = pick(random, &[kind, kind, kind, Aliased, Alignment, FPFastMathMode, Restrict]);
            let [first, second] = [kind, other].map(|it| with_operands(it as u32, it.entry(), random));
            let list = pick(random, &["!{!1}", "!{!1}", "!{!1, !1}", "!{!1, !2}"]);
            let params = pick(random, &["!{!0}", "!{!{}, !0}"]);
            format!(
                "{}\n!0 = {list}\n!1 = !{{{first}}}\n!2 = !{{{second}}}",
                decorate_one_place(random, params)
            )
        })
    };
    supported(OperandKind::Decoration).filter_map(Decoration::from_word).map(subject).collect()
}

fn decorate_one_place(random: &mut Rng, params: &str) -> String {
    let places = [
        ("{,}", ", !spirv.Decorations !0".to_owned()),
        ("{}", "!spirv.Decorations !0".to_owned()),
        ("{params}", format!("!spirv.ParameterDecorations {params}")),
    ];
    let (mark, attachment) = &places[pick(random, &[0, 0, 0, 0, 0, 1, 2])];
    let (at, _) = pick(random, &DECORATED.match_indices(mark).collect::<Vec<_>>());
    let [before, after] = [&DECORATED[..at], &DECORATED[at..]]
        .map(|text| places.iter().fold(text.to_owned(), |text, (mark, _)| text.replace(mark, "")));
    before + attachment + &after
}

pub fn modes() -> Vec<Subject> {
    let subject = |kind: ExecutionMode| {
        Subject::new(kind.name(), move |random| {
            let [first, second] = [(); 2].map(|()| with_operands(kind as u32, kind.entry(), random));
            let list = pick(random, &["!0", "!0", "!0, !0", "!0, !1"]);
            let attribute = pick(
                random,
                &["", "", "!reqd_work_group_size !{i32 2, i32 0}", "!intel_reqd_sub_group_size !{i32 8}"],
            );
            let subject = pick(random, &["@kernel", "@kernel", "@kernel", "@function"]);
            format!(
                "@global = addrspace(1) global i32 0
                define spir_kernel void @kernel() {attribute} {{ ret void }}
                define spir_func void @function() {{ ret void }}
                !spirv.ExecutionMode = !{{{list}}}
                !0 = !{{ptr {subject}, {first}}}
                !1 = !{{ptr {subject}, {second}}}"
            )
        })
    };
    supported(OperandKind::ExecutionMode).filter_map(ExecutionMode::from_word).map(subject).collect()
}
