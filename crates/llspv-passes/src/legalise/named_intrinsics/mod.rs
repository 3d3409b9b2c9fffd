//! The intrinsics that the IR leaves as calls: families that wrap an ordinary operation, those whose meaning
//! is partly in attributes or metadata, and queries and markers meant for LLVM's own passes.
//!
//! ```text
//! call @llvm.vp.smax.v4i32(%x, %y, %mask, %length)    =>    smax %x, %y
//! call @llvm.get.rounding()                           =>    1
//! ```
//!
//! What they become is checked by the verifier, since nothing checks a call against the name of its callee.

mod addresses;
mod memory;
mod predicated;
mod refusals;
pub mod rounding;
mod small_floats;
mod soft_float;
mod vectors;

use llspv_ir::{
    Attributes, BinaryOp, Body, Builder, CastOp, Edit, Error, FuncId, Inst, IntPredicate, Intrinsic, Module,
    Op, Operands, Result, Type, Value, intrinsic_stem,
};

use super::context::Context;
use crate::PassOptions;

/// A call, with its arguments sorted by kind.
struct Call<'a> {
    inst: Inst,
    /// The whole name of the callee.
    name: &'a str,
    ty: Type,
    values: Operands,
    /// The arguments that are metadata strings.
    words: Vec<&'a [u8]>,
    attributes: &'a Attributes,
}

/// Builds what a call stands for, and gives its result, if any. `None` if the arguments do not fit.
type Lowering = fn(&mut Builder, &Call) -> Option<Value>;

#[derive(Clone, Copy)]
enum Family<'a> {
    /// `experimental.constrained.*`, with the name of the plain operation.
    Constrained(&'a str),
    /// `vp.*`, with the rest of the name.
    Predicated(&'a str),
    /// A marker with no effect on what is computed.
    Note,
    /// A query whose result is this constant in every kernel.
    Answer(u64),
    /// A change to the floating-point environment, which is a no-op if it sets this value and refused otherwise.
    Setting(u64),
    Other(Lowering),
}

/// `llvm.get.rounding`'s number for the one mode that a kernel runs in.
const TO_NEAREST: u64 = 1;

fn classify(name: &str) -> Option<Family<'_>> {
    use Family::*;
    let stem = intrinsic_stem(name.as_bytes())?;
    if let Some(operation) = stem.strip_prefix("experimental.constrained.") {
        return Some(Constrained(operation));
    }
    // LLVM drops `experimental.` from a name once the intrinsic is stable, so both spellings occur.
    let stem = stem.strip_prefix("experimental.").unwrap_or(stem);
    if let Some(operation) = stem.strip_prefix("vp.") {
        return Some(Predicated(operation));
    }
    Some(match stem {
        "fptrunc.round" => Constrained("fptrunc"),
        "convert.to.arbitrary.fp" => Other(small_floats::narrow),
        "convert.from.arbitrary.fp" => Other(small_floats::widen),

        "fake.use"
        | "pseudoprobe"
        | "pcmarker"
        | "codeview.annotation"
        | "reloc.none"
        | "clear_cache"
        | "xray.customevent"
        | "xray.typedevent"
        | "set.loop.iterations"
        | "reset.fpenv"
        | "reset.fpmode"
        | "convergence.entry"
        | "convergence.anchor"
        | "convergence.loop" => Note,
        _ if stem.starts_with("instrprof.") || stem.starts_with("dbg.") => Note,

        "get.rounding" | "flt.rounds" => Answer(TO_NEAREST),
        "set.rounding" => Setting(TO_NEAREST),
        "get.fpenv" | "get.fpmode" | "get.dynamic.area.offset" => Answer(0),
        "set.fpenv" | "set.fpmode" => Setting(0),
        "allow.runtime.check"
        | "allow.ubsan.check"
        | "widenable.condition"
        | "public.type.test"
        | "vscale" => Answer(1),
        _ if stem.starts_with("allow.sanitize.") => Answer(0),
        // Each may give null if it cannot tell.
        "returnaddress" | "frameaddress" => Other(|b, call| call.ty.has_pointers().then(|| b.null(call.ty))),
        "objectsize" => Other(unknown_size),

        "preserve.static.offset"
        | "preserve.union.access.index"
        | "threadlocal.address"
        | "start.loop.iterations" => Other(|_, call| call.values.first().copied()),
        "test.set.loop.iterations" | "test.start.loop.iterations" => Other(test_trip_count),
        "loop.decrement.reg" => Other(count_down),

        "stepvector" => Other(vectors::step_vector),
        "loop.dependence.war.mask" => Other(vectors::write_after_read_mask),
        "loop.dependence.raw.mask" => Other(vectors::read_after_write_mask),
        _ if stem.starts_with("vector.interleave") => Other(vectors::interleave),
        _ if stem.starts_with("vector.deinterleave") => Other(vectors::deinterleave),

        "memcpy.element.unordered.atomic" => Other(memory::copy_elements),
        "memmove.element.unordered.atomic" => Other(memory::move_elements),
        "memset.element.unordered.atomic" => Other(memory::set_elements),
        "memset.pattern" => Other(memory::set_pattern),
        "matrix.column.major.load" => Other(memory::load_matrix),
        "matrix.column.major.store" => Other(memory::store_matrix),

        "structured.alloca" => Other(addresses::structured_alloca),
        "structured.gep" => Other(addresses::structured_gep),
        "preserve.struct.access.index" => Other(addresses::struct_member),
        "preserve.array.access.index" => Other(addresses::array_element),
        "load.relative" => Other(addresses::load_relative),
        _ => return None,
    })
}

fn intrinsic_name<'a>(cx: Context<'a>, body: &Body, call: Inst) -> Option<&'a str> {
    let callee = body.callee(cx.module, call).filter(|&id| cx.module.functions[id].is_declaration())?;
    str::from_utf8(Some(cx.module.function_name(callee)).filter(|name| name.starts_with(b"llvm."))?).ok()
}

/// The family of a call that can be lowered.
fn family<'a>(cx: Context, body: &Body, call: Inst, name: &'a str) -> Option<Family<'a>> {
    let argument = || cx.module.as_int(body.operands(call).get(1)?.as_const()?);
    classify(name).filter(|&family| !matches!(family, Family::Setting(only) if argument() != Some(only)))
}

/// Whether the IR has it as an operation. A call of it is left only if its operands fit no release's form.
fn is_operation(name: &str) -> bool {
    intrinsic_stem(name.as_bytes()).is_some_and(|stem| {
        let stem = stem.strip_suffix(".inline").unwrap_or(stem);
        matches!(stem, "memcpy" | "memmove" | "memset") || Intrinsic::from_name(stem).is_some()
    })
}

/// Whether a function is an intrinsic that is not lowered, and that an option lets through.
pub fn stays_import(module: &Module, options: &PassOptions, id: FuncId) -> bool {
    let name = str::from_utf8(module.function_name(id)).unwrap_or_default();
    name.starts_with("llvm.")
        && options.allowed_intrinsics.iter().any(|prefix| name.starts_with(prefix))
        && classify(name).is_none()
}

/// Whether `call` is of an intrinsic that this pass must lower or refuse.
pub fn is_one(cx: Context, body: &Body, call: Inst) -> bool {
    intrinsic_name(cx, body, call).is_some_and(|name| {
        let allowed = &cx.rules.shared.options.allowed_intrinsics;
        family(cx, body, call, name).is_some()
            || is_operation(name)
            || !allowed.iter().any(|prefix| name.starts_with(prefix))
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

fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (Op::Call { attributes, .. }, ty) = (b.body[inst].op, b.body[inst].ty) else { return Ok(Edit::Keep) };
    let name = intrinsic_name(cx, b.body, inst).unwrap_or_default();
    let misfit = || Error::invalid(format_args!("`{name}` cannot take these operands"));
    let refusal = || if is_operation(name) { misfit() } else { refusals::refuse(name) };
    let family = family(cx, b.body, inst, name).ok_or_else(refusal)?;
    let attributes = cx.module.attributes(attributes);
    let mut call = Call { inst, name, ty, values: Operands::new(), words: Vec::new(), attributes };
    for &operand in &b.body.operands(inst)[1..] {
        match operand.as_const().and_then(|constant| cx.module.as_metadata(constant)) {
            Some(node) => call.words.extend(cx.module.md_string(node).map(|word| &**word)),
            None => call.values.push(operand),
        }
    }
    let value = match family {
        Family::Constrained(operation) => rounding::constrained(cx, b, &call, operation)?,
        Family::Predicated(operation) => predicated::lower(b, &call, operation),
        Family::Note | Family::Setting(_) if ty == Type::VOID => return Ok(Edit::Remove),
        // A convergence token, which only operand bundles use.
        Family::Note | Family::Setting(_) => (!ty.is_storable()).then(|| b.null(ty)),
        Family::Answer(answer) => ty.has_ints().then(|| b.int(ty, answer)),
        Family::Other(lower) => lower(b, &call),
    };
    match value.filter(|&value| cx.module.types.agree(b.type_of(value), ty)) {
        Some(_) if ty == Type::VOID => Ok(Edit::Remove),
        Some(value) => Ok(Edit::Replace(value)),
        None => Err(misfit()),
    }
}

/// The instruction or intrinsic that a wrapper's name ends in.
fn plain_operation(name: &str) -> Option<Op> {
    (BinaryOp::from_keyword(name.as_bytes()).map(Op::Binary))
        .or_else(|| Intrinsic::from_name(name).map(Op::Intrinsic))
        .or_else(|| CastOp::from_keyword(name.as_bytes()).map(Op::Cast))
}

fn is_integer(b: &Builder, value: Value) -> bool {
    b.type_of(value).is_scalar_int()
}

fn is_pointer(b: &Builder, value: Value) -> bool {
    b.module.types.is_pointer(b.type_of(value))
}

/// What `llvm.objectsize` gives when the size is unknown: 0 if a lower bound is asked for, and otherwise -1.
fn unknown_size(b: &mut Builder, call: &Call) -> Option<Value> {
    let wants_least = b.as_int(*call.values.get(1)?)? == 1;
    call.ty.has_ints().then(|| b.signed(call.ty, if wants_least { 0 } else { -1 }))
}

/// Whether a hardware loop runs at all. The `start` form returns the trip count too.
fn test_trip_count(b: &mut Builder, call: &Call) -> Option<Value> {
    let count = call.values.first().copied().filter(|&count| is_integer(b, count))?;
    let runs = b.icmp_int(IntPredicate::Ne, count, 0);
    Some(if call.ty.is_struct() { b.compose(call.ty, &[count, runs]) } else { runs })
}

fn count_down(b: &mut Builder, call: &Call) -> Option<Value> {
    Some(b.push(Op::Binary(BinaryOp::Sub), call.ty, &call.values))
}
