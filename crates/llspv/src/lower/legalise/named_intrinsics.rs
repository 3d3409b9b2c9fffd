//! The intrinsics that the IR leaves as calls: families that wrap an ordinary operation, and questions and
//! notes for LLVM's own passes. What they become is checked by the verifier, since nothing checks a call
//! against the name of its callee.

use bstr::ByteSlice;
use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Decorated, Edit, Error, FloatPredicate, Inst, Intrinsic, Op, Operands,
    Result, Type, Value,
};
use llspv_spirv::{Decoration, Extension, FpRoundingMode, Opcode};

use super::context::{Context, in_place_of};
use super::vectors::lanes_of;

#[derive(Clone, Copy)]
enum Family {
    /// `experimental.constrained.*`
    Constrained,
    RoundedTruncation,
    /// A note with no effect on what is computed.
    Note,
    /// A question with a fixed answer.
    Answer(u64),
    Identity,
    ObjectSize,
    StepVector,
    Interleave,
    Deinterleave,
}

const FAMILIES: &[(&str, Family)] = &[
    ("experimental.constrained", Family::Constrained),
    ("fptrunc.round", Family::RoundedTruncation),
    ("instrprof", Family::Note),
    ("fake.use", Family::Note),
    ("pseudoprobe", Family::Note),
    ("dbg", Family::Note),
    // Rounding is always to nearest.
    ("get.rounding", Family::Answer(1)),
    ("flt.rounds", Family::Answer(1)),
    ("allow.runtime.check", Family::Answer(1)),
    ("allow.ubsan.check", Family::Answer(1)),
    ("experimental.widenable.condition", Family::Answer(1)),
    ("preserve.static.offset", Family::Identity),
    ("objectsize", Family::ObjectSize),
    ("stepvector", Family::StepVector),
    ("experimental.stepvector", Family::StepVector),
    ("vector.interleave2", Family::Interleave),
    ("experimental.vector.interleave2", Family::Interleave),
    ("vector.deinterleave2", Family::Deinterleave),
    ("experimental.vector.deinterleave2", Family::Deinterleave),
];

/// The family of an intrinsic, and the word of its name after the family's.
fn classify(name: &str) -> Option<(Family, &str)> {
    let name = name.strip_prefix("llvm.")?;
    FAMILIES.iter().find_map(|&(prefix, family)| {
        let mut words = name.strip_prefix(prefix)?.split('.');
        (words.next() == Some("")).then(|| (family, words.next().unwrap_or("")))
    })
}

fn intrinsic_name<'a>(cx: Context<'a>, body: &Body, call: Inst) -> Option<&'a str> {
    let callee = body.callee(cx.module, call).filter(|&id| cx.module.functions[id].is_declaration())?;
    Some(cx.module.function_name(callee)).filter(|name| name.starts_with(b"llvm."))?.to_str().ok()
}

/// Whether `call` is of an intrinsic that this pass must lower or refuse.
pub fn is_one(cx: Context, body: &Body, call: Inst) -> bool {
    intrinsic_name(cx, body, call).is_some_and(|name| {
        let allowed = &cx.rules.shared.options.allowed_intrinsics;
        classify(name).is_some() || !allowed.iter().any(|prefix| name.starts_with(prefix))
    })
}

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let first_new = body.inst_count();
    cx.lower_each(body, super::legal::Needs::NAMED_INTRINSICS, lower)?;
    llspv_ir::verify_operations(
        cx.module,
        cx.result,
        body,
        body.insts().filter(|inst| inst.index() >= first_new),
    )
}

fn lower(cx: Context, b: &mut Builder, call: Inst) -> Result<Edit> {
    let (name, ty) = (intrinsic_name(cx, b.body, call).unwrap_or_default(), b.body[call].ty);
    let unknown = || {
        Error::unsupported(format_args!("the intrinsic `{name}` has no equivalent in SPIR-V"))
            .with_hint("to import it as a function, pass --spirv-allow-unknown-intrinsics")
    };
    let (family, operation) = classify(name).ok_or_else(unknown)?;
    let (mut values, mut words) = (Operands::new(), Vec::new());
    for &operand in &b.body.operands(call)[1..] {
        match operand.as_const().and_then(|constant| cx.module.as_metadata(constant)) {
            Some(node) => words.extend(cx.module.md_string(node).map(|word| word.as_bytes())),
            None => values.push(operand),
        }
    }
    let is_integer = cx.module.types.int_bits(ty).is_some();
    let value = match (family, &values[..]) {
        (Family::Note, _) if ty == Type::VOID => return Ok(Edit::Remove),
        (Family::Constrained, _) => constrained(cx, b, call, operation, &values, &words),
        (Family::RoundedTruncation, _) if rounding(&words).is_some() => {
            constrained(cx, b, call, "fptrunc", &values, &words)
        }
        (Family::Answer(answer), _) if is_integer => Some(b.int(ty, answer)),
        (Family::Identity, &[value]) => Some(value),
        // Unknown, which is the least size or the greatest, as asked.
        (Family::ObjectSize, &[_, least, ..]) if is_integer => {
            Some(b.signed(ty, if cx.is_zero(least) { -1 } else { 0 }))
        }
        (Family::StepVector, _) if is_integer => cx.module.types.lanes(ty).map(|lanes| {
            let step = |lane| cx.module.int(cx.module.types.scalar(ty), lane);
            cx.module.aggregate(ty, (0..u64::from(lanes)).map(step).collect::<Vec<_>>()).into()
        }),
        (Family::Interleave, &[even, odd]) => cx
            .module
            .types
            .lanes(b.type_of(even))
            .map(|half| b.shuffle(even, odd, (0..2 * half).map(|lane| Some(lane / 2 + lane % 2 * half)))),
        (Family::Deinterleave, &[whole]) => cx.module.types.member(ty, 0).map(|half| {
            let lanes = lanes_of(b, whole);
            let every_other = |first| lanes.iter().copied().skip(first).step_by(2).collect::<Vec<_>>();
            let halves = [0, 1].map(|first| b.compose(half, &every_other(first)));
            b.compose(ty, &halves)
        }),
        _ => None,
    };
    value.filter(|&value| cx.module.types.agree(b.type_of(value), ty)).map(Edit::Replace).ok_or_else(unknown)
}

fn rounding(words: &[&[u8]]) -> Option<FpRoundingMode> {
    words.iter().find_map(|word| match *word {
        b"round.tonearest" => Some(FpRoundingMode::Rte),
        b"round.towardzero" => Some(FpRoundingMode::Rtz),
        b"round.upward" => Some(FpRoundingMode::Rtp),
        b"round.downward" => Some(FpRoundingMode::Rtn),
        _ => None,
    })
}

/// The rounding argument is a promise about the mode in force, not a request, and a kernel cannot see
/// exceptions. Even so, the mode is passed on wherever SPIR-V can state one.
fn constrained(
    cx: Context,
    b: &mut Builder,
    call: Inst,
    name: &str,
    values: &[Value],
    words: &[&[u8]],
) -> Option<Value> {
    let plain = match name {
        "fcmp" | "fcmps" => Op::FCmp(FloatPredicate::from_keyword(words.first()?)?),
        _ => (BinaryOp::from_keyword(name.as_bytes()).map(Op::Binary))
            .or_else(|| CastOp::from_keyword(name.as_bytes()).map(Op::Cast))
            .or_else(|| Intrinsic::from_name(name).map(Op::Intrinsic))?,
    };
    let (types, ty, from) = (&cx.module.types, b.body[call].ty, b.type_of(*values.first()?));
    let from_number = cx.is_legal(types.scalar(from)) && types.int_bits(from) > Some(1);
    let to_float =
        values.len() == 1 && types.float_kind(ty).is_some() && types.lanes(ty) == types.lanes(from);
    let divides = cx.allows(Extension::IntelRoundedDivideSqrt);
    let rounded = match plain {
        Op::Cast(CastOp::SiToFp) if to_float && from_number => Some(Op::Spirv(Opcode::ConvertSToF)),
        Op::Cast(CastOp::UiToFp) if to_float && from_number => Some(Op::Spirv(Opcode::ConvertUToF)),
        Op::Cast(CastOp::FpTrunc) if to_float && types.float_kind(from).is_some() => {
            Some(Op::Spirv(Opcode::FConvert))
        }
        Op::Binary(BinaryOp::FDiv) | Op::Intrinsic(Intrinsic::Sqrt) if divides => Some(plain),
        _ => None,
    };
    let Some((op, mode)) = rounded.zip(rounding(words)) else {
        return Some(in_place_of(b, call, plain, ty, values));
    };
    b.body.decorate(call, Decorated::new(Decoration::FPRoundingMode, &[mode as u32]));
    Some(in_place_of(b, call, op, ty, values))
}
