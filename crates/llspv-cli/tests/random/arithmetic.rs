//! Statements on integers and floats of any width and length. Only exactly rounded operations are used.

use crate::program::{Program, Statement, Value};
use crate::types::{BOOL, I32, Type, float_below, float_constant};

pub const STATEMENTS: &[Statement] = &[
    wrapping,
    wrapping,
    division,
    shift,
    comparison,
    resize,
    unary_intrinsic,
    binary_intrinsic,
    binary_intrinsic,
    funnel_shift,
    overflow,
    three_way,
    fixed_point,
    to_float,
    from_float,
    saturating_conversion,
    float_arithmetic,
    float_comparison,
    extreme,
    exponent,
    class,
    frozen,
];

fn int_type(p: &mut Program) -> Type {
    p.some_type(|ty| matches!(ty.lane(), Type::Int(_)), |rng| Type::any_int(rng).maybe_vector(rng))
}

fn float_type(p: &mut Program) -> Type {
    p.some_type(Type::is_float, |rng| Type::any_float(rng).maybe_vector(rng))
}

fn two(p: &mut Program, make: fn(&mut Program) -> Type) -> (Value, Value) {
    let ty = make(p);
    let first = p.operand(&ty);
    (first.clone(), if p.one_in(10) { first } else { p.operand(&ty) })
}

/// An intrinsic whose result and name have the type of its first argument.
pub fn simple(p: &mut Program, name: &str, arguments: &[&Value]) -> Value {
    p.intrinsic(name, &[&arguments[0].ty], Some(&arguments[0].ty), arguments)
}

fn wrapping(p: &mut Program) -> Value {
    let ((x, y), op) = (two(p, int_type), p.pick(&["add", "sub", "mul", "mul", "and", "or", "xor"]));
    p.binary(op, &x, &y)
}

/// `y`, with 1 in place of 0, and of -1 for a signed division.
fn divisor(p: &mut Program, y: &Value, signed: bool) -> Value {
    let one = Value::all(&y.ty, 1);
    let moved = if signed { p.binary("add", y, &one) } else { y.clone() };
    let is_unfit = p.compare(if signed { "icmp ule" } else { "icmp ult" }, &moved, &one);
    p.select(&is_unfit, &one, y)
}

fn division(p: &mut Program) -> Value {
    let (x, y) = two(p, int_type);
    let op = p.pick(&["udiv", "urem", "sdiv", "srem"][..if x.ty.bits() == 1 { 2 } else { 4 }]);
    let y = divisor(p, &y, op.starts_with('s'));
    p.binary(op, &x, &y)
}

fn shift(p: &mut Program) -> Value {
    let ty = int_type(p);
    let (x, amount) = (p.operand(&ty), p.operand_in(&ty, 0..ty.bits().into()));
    match p.pick(&["shl", "lshr", "ashr", "sshl.sat", "ushl.sat"]) {
        name if name.ends_with(".sat") => simple(p, name, &[&x, &amount]),
        op => p.binary(op, &x, &amount),
    }
}

fn comparison(p: &mut Program) -> Value {
    let (x, y) = two(p, int_type);
    let predicate = p.pick(&["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]);
    p.compare(&format!("icmp {predicate}"), &x, &y)
}

fn resize(p: &mut Program) -> Value {
    let (x, lane) = (wrapping(p), Type::any_int(&mut p.rng));
    let op = match lane.bits().cmp(&x.ty.bits()) {
        std::cmp::Ordering::Less => "trunc",
        std::cmp::Ordering::Equal => "bitcast",
        std::cmp::Ordering::Greater => p.pick(&["zext", "sext"]),
    };
    p.cast(op, &x, lane)
}

fn unary_intrinsic(p: &mut Program) -> Value {
    let ty = int_type(p);
    let x = if p.rng.bool() { p.operand(&ty) } else { wrapping(p) };
    match p.pick(&["abs", "ctlz", "cttz", "ctpop", "bitreverse", "bswap"]) {
        name @ ("abs" | "ctlz" | "cttz") => simple(p, name, &[&x, &Value::all(&BOOL, 0)]),
        "bswap" if x.ty.bits() % 16 != 0 => simple(p, "bitreverse", &[&x]),
        name => simple(p, name, &[&x]),
    }
}

fn binary_intrinsic(p: &mut Program) -> Value {
    let (x, y) = two(p, int_type);
    let name = p.pick(&["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]);
    simple(p, name, &[&x, &y])
}

fn funnel_shift(p: &mut Program) -> Value {
    let ((x, y), name) = (two(p, int_type), p.pick(&["fshl", "fshr"]));
    let amount = p.operand(&x.ty);
    // The host cannot compile the others.
    if x.ty.bits() > 128 && !x.ty.bits().is_power_of_two() {
        return amount;
    }
    simple(p, name, &[&x, &y, &amount])
}

fn overflow(p: &mut Program) -> Value {
    let ((x, y), name) = (two(p, int_type), p.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]));
    let result = Type::pair(x.ty.clone(), x.ty.with_lane(BOOL));
    p.intrinsic(&format!("{name}.with.overflow"), &[&x.ty], Some(&result), &[&x, &y])
}

fn three_way(p: &mut Program) -> Value {
    let ((x, y), name) = (two(p, int_type), p.pick(&["scmp", "ucmp"]));
    let result = x.ty.with_lane(Type::Int(p.pick(&[2, 8, 32, 33])));
    p.intrinsic(name, &[&result, &x.ty], Some(&result), &[&x, &y])
}

/// The low bits of one factor are zero, so that the product needs no rounding.
fn fixed_point(p: &mut Program) -> Value {
    let ty = Type::Int(p.pick(&[8, 16, 24, 32, 64]));
    let (x, y, scale) = (p.operand(&ty), p.operand(&ty), p.rng.u32(..ty.bits()));
    let (y, name) = (p.binary("shl", &y, &Value::all(&ty, scale)), p.pick(&["smul.fix.sat", "umul.fix.sat"]));
    simple(p, name, &[&x, &y, &Value::all(&I32, scale)])
}

fn to_float(p: &mut Program) -> Value {
    let (x, op) = (wrapping(p), p.pick(&["sitofp", "uitofp"]));
    // The host rounds twice on the way to half, and goes wrong past the range of float.
    let widths = 1 + usize::from(x.ty.bits() <= 128) + usize::from(x.ty.bits() <= 24);
    let lane = Type::Float(p.pick(&[64, 32, 16][..widths]));
    p.cast(op, &x, lane)
}

fn from_float(p: &mut Program) -> Value {
    let (result, signed) = (int_type(p), p.rng.bool());
    let ty = result.with_lane(Type::any_float(&mut p.rng));
    let constant = ty.constant(&mut |_| {
        let size = float_below(&mut p.rng, ty.bits(), result.bits() as i32 - i32::from(signed));
        float_constant(if signed && p.rng.bool() { -size } else { size })
    });
    let x = p.maybe_hidden(Value::new(&ty, constant));
    if signed && result.lane() == &Type::Int(64) && result.lanes() == 1 && ty.bits() > 16 {
        let name = p.pick(&["lrint", "llrint", "lround", "llround"]);
        return p.intrinsic(name, &[&result, &ty], Some(&result), &[&x]);
    }
    p.cast(if signed { "fptosi" } else { "fptoui" }, &x, result.lane().clone())
}

fn saturating_conversion(p: &mut Program) -> Value {
    let (ty, name) = (float_type(p), p.pick(&["fptosi.sat", "fptoui.sat"]));
    let (x, result) =
        (p.operand(&ty), ty.with_lane(Type::Int(p.pick(&[1, 5, 8, 16, 24, 32, 50, 64, 70, 128]))));
    p.intrinsic(name, &[&result, &ty], Some(&result), &[&x])
}

fn float_arithmetic(p: &mut Program) -> Value {
    let (x, y) = two(p, float_type);
    let rounding = ["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "fabs"];
    let result = match p.pick(&["fadd", "fsub", "fmul", "frem", "copysign", "fma", "round", "round"]) {
        "copysign" => simple(p, "copysign", &[&x, &y]),
        "fma" if x.ty.bits() > 16 => simple(p, "fma", &[&x, &y, &x]),
        "fma" | "round" => {
            let name = p.pick(&rounding);
            simple(p, name, &[&x])
        }
        op => p.binary(op, &x, &y),
    };
    p.tamed(result)
}

fn float_comparison(p: &mut Program) -> Value {
    let (x, y) = two(p, float_type);
    let predicate =
        p.pick(&["false", "true", "oeq", "ogt", "ole", "one", "ord", "uno", "ueq", "uge", "ult", "une"]);
    p.compare(&format!("fcmp {predicate}"), &x, &y)
}

fn extreme(p: &mut Program) -> Value {
    let (x, y) = two(p, float_type);
    let y = if p.one_in(4) { p.assign(&x.ty, format_args!("fneg {x}")) } else { y };
    let name = p.pick(&["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"]);
    let result = simple(p, name, &[&x, &y]);
    let result = if matches!(name, "minnum" | "maxnum") { without_negative_zero(p, &result) } else { result };
    p.tamed(result)
}

/// By its bits, since Rusticl takes `x + 0.0` for `x`.
pub fn without_negative_zero(p: &mut Program, value: &Value) -> Value {
    let bits = p.cast("bitcast", value, Type::Int(value.ty.bits()));
    let (magnitude, zero) = (p.binary("shl", &bits, &Value::all(&bits.ty, 1)), Value::all(&bits.ty, 0));
    let is_zero = p.compare("icmp eq", &magnitude, &zero);
    let bits = p.select(&is_zero, &zero, &bits);
    p.cast("bitcast", &bits, value.ty.lane().clone())
}

fn exponent(p: &mut Program) -> Value {
    let ty = Type::Float(p.pick(&[32, 64])).maybe_vector(&mut p.rng);
    let (x, ints) = (p.operand(&ty), ty.with_lane(I32));
    if p.rng.bool() {
        let power = p.operand_in(&ints, -160..160);
        let scaled = p.intrinsic("ldexp", &[&ty, &ints], Some(&ty), &[&x, &power]);
        return p.tamed(scaled);
    }
    // The exponent of an infinity or a NaN is unspecified.
    let is_finite =
        p.intrinsic("is.fpclass", &[&ty], Some(&ty.with_lane(BOOL)), &[&x, &Value::all(&I32, 0x1f8)]);
    let x = p.select(&is_finite, &x, &Value::all(&ty, "1.5"));
    let (name, overloads, second) = p.pick(&[("frexp", 2, &ints), ("modf", 1, &ty)]);
    p.intrinsic(name, &[&ty, &ints][..overloads], Some(&Type::pair(ty.clone(), second.clone())), &[&x])
}

fn class(p: &mut Program) -> Value {
    let ty = float_type(p);
    let bits = p.operand(&ty.with_lane(Type::Int(ty.bits())));
    let x = if p.rng.bool() { p.cast("bitcast", &bits, ty.lane().clone()) } else { p.operand(&ty) };
    let classes = Value::all(&I32, p.rng.u32(..1024));
    p.intrinsic("is.fpclass", &[&ty], Some(&ty.with_lane(BOOL)), &[&x, &classes])
}

/// A value that may be poison is the same in two uses once frozen.
fn frozen(p: &mut Program) -> Value {
    let (x, y) = two(p, int_type);
    let doubtful = match p.pick(&["poison", "undef", "shl", "add nsw", "mul nuw"]) {
        constant @ ("poison" | "undef") => Value::new(&x.ty, constant),
        op => p.binary(op, &x, &y),
    };
    let fixed = p.assign(&x.ty, format_args!("freeze {doubtful}"));
    let sum = p.binary("add", &x, &fixed);
    p.binary("sub", &sum, &fixed)
}
