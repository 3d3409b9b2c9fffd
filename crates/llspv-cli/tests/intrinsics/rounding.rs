//! Each operation that can name a rounding mode, in each mode, against a port of LLVM's own `APFloat`.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::kernel::{Kernel, Row};

pub const MODES: [(&str, Round); 5] = [
    ("tonearest", Round::NearestTiesToEven),
    ("tonearestaway", Round::NearestTiesToAway),
    ("towardzero", Round::TowardZero),
    ("upward", Round::TowardPositive),
    ("downward", Round::TowardNegative),
];

/// As many as one work-group can have on every driver.
pub const ROWS: usize = 256;

/// Operands that are often special, subnormal, close to each other, or short enough to give a tie.
fn rows<F: Float>() -> Vec<Row> {
    let mut random = fastrand::Rng::with_seed(F::BITS as u64);
    let (sign, one) = (1u64 << (F::BITS - 1), 1u64 << (F::PRECISION - 1));
    let edges = [F::ZERO, F::SMALLEST, F::smallest_normalized(), F::largest(), F::INFINITY, F::NAN];
    let number = |random: &mut fastrand::Rng, near: u64| {
        let short = random.u64(..one) & u64::MAX << random.usize(..F::PRECISION);
        let magnitude = match random.u8(..10) {
            0 => edges[random.usize(..edges.len())].to_bits() as u64,
            1 => short,
            2 => random.u64(..),
            3 => near ^ random.u64(..4),
            _ => (near & !(one - 1)).wrapping_sub(one * random.u64(..F::PRECISION as u64 + 3)) | short,
        };
        magnitude & (sign - 1) | if random.bool() { sign } else { 0 }
    };
    let row = |_| {
        let x = number(&mut random, F::from_u128(32).value.to_bits() as u64);
        let y = number(&mut random, x);
        let product = (F::from_bits(x.into()) * F::from_bits(y.into())).value;
        [x, y, number(&mut random, product.to_bits() as u64)]
    };
    (0..ROWS).map(row).collect()
}

/// The greatest number whose square is not above `x`, or the next. The squares are exact in `Quad`.
fn square_root<F: Float + FloatConvert<Quad>>(x: F, mode: Round) -> F {
    if x.is_zero() || x.is_negative() || !x.is_finite() {
        return if x.is_negative() && !x.is_zero() { F::NAN } else { x };
    }
    let quad = |x: F| -> Quad { x.convert(&mut false).value };
    let square = |x: Quad| (x * x).value;
    let below = (0..F::BITS - 1).rev().fold(F::ZERO, |root, bit| {
        let trial = F::from_bits(root.to_bits() | 1 << bit);
        if square(quad(trial)) <= quad(x) { trial } else { root }
    });
    let above = below.next_up().value;
    let goes_up = match mode {
        Round::TowardZero | Round::TowardNegative => false,
        Round::TowardPositive => square(quad(below)) < quad(x),
        Round::NearestTiesToEven | Round::NearestTiesToAway => {
            square((quad(below) + quad(above)).value.scalbn(-1)) < quad(x)
        }
    };
    if goes_up { above } else { below }
}

/// Spreads an operand's bits over a `double`, often within the range of narrower types, or over an integer.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

pub fn kernel<F: Float + FloatConvert<Quad>>(ty: &'static str, suffix: &str) -> Kernel
where
    Double: FloatConvert<F>,
{
    let (bits, resize) = (F::BITS, if F::BITS < 64 { "trunc" } else { "bitcast" });
    let operand =
        |n| format!("%b{n} = {resize} i64 %a{n} to i{bits}\n%x{n} = bitcast i{bits} %b{n} to {ty}\n");
    let preamble = (0..3).map(operand).collect::<String>()
        + &format!(
            "%long = mul i64 %a0, {SPREAD}\n%odd = trunc i64 %long to i37\n%power = trunc i64 %long to i9
            %wide = sext i64 %long to i100\n%huge = shl i100 %wide, 30
            %low = and i64 %long, u0x8fffffffffffffff\n%ranged = add i64 %low, u0x3700000000000000
            %double = bitcast i64 %ranged to double"
        );
    let mut kernel = Kernel::new(rows::<F>(), preamble);
    for (name, mode) in MODES {
        let mut add = |operation: &str, types: &str, operands: &str, expect: &dyn Fn([F; 3], i64) -> F| {
            let call = format!(
                "@llvm.experimental.constrained.{operation}.{suffix}{types}({operands}, \
                metadata !\"round.{name}\", metadata !\"fpexcept.ignore\")"
            );
            kernel.add((ty, bits), call, |row| {
                let long = row[0].wrapping_mul(SPREAD) as i64;
                Some(expect(row.map(|bits| F::from_bits(bits.into())), long).to_bits() as u64)
            });
        };
        let [one, two, three] =
            [1, 2, 3].map(|count| (0..count).map(|n| format!("{ty} %x{n}")).collect::<Vec<_>>().join(", "));
        if ty != "double" {
            add("fdiv", "", &two, &|[x, y, _], _| x.div_r(y, mode).value);
            add("sqrt", "", &one, &|[x, ..], _| square_root(x, mode));
        }
        // The rest of the default mode is the device's own arithmetic.
        if mode == Round::NearestTiesToEven {
            continue;
        }
        add("fadd", "", &two, &|[x, y, _], _| x.add_r(y, mode).value);
        add("fsub", "", &two, &|[x, y, _], _| x.sub_r(y, mode).value);
        add("fmul", "", &two, &|[x, y, _], _| x.mul_r(y, mode).value);
        add("fma", "", &three, &|[x, y, z], _| x.mul_add_r(y, z, mode).value);
        // PoCL has no functions on `half`.
        if ty != "half" {
            add("rint", "", &one, &|[x, ..], _| x.round_to_integral(mode).value);
        }
        let scaled = |[x, ..]: [F; 3], long: i64| x.scalbn_r((long << 55 >> 55) as i32, mode);
        add("ldexp", ".i9", &format!("{one}, i9 %power"), &scaled);
        add("sitofp", ".i64", "i64 %long", &|_, long| F::from_i128_r(long.into(), mode).value);
        add("sitofp", ".i100", "i100 %huge", &|_, long| F::from_i128_r(i128::from(long) << 30, mode).value);
        add("uitofp", ".i37", "i37 %odd", &|_, long| F::from_u128_r(long as u128 % (1 << 37), mode).value);
        if ty == "double" {
            add("fdiv", "", &two, &|[x, y, _], _| x.div_r(y, mode).value);
            add("sqrt", "", &one, &|[x, ..], _| square_root(x, mode));
        } else {
            add("fptrunc", ".f64", "double %double", &|_, long| {
                let ranged = (long as u64 & 0x8fff_ffff_ffff_ffff) + (0x37 << 56);
                Double::from_bits(ranged.into()).convert_r(mode, &mut false).value
            });
        }
    }
    kernel
}
