//! `convert.*.arbitrary.fp`, against a search through all the values of each format.

use rustc_apfloat::Round;

use crate::kernel::Kernel;
use crate::rounding::{MODES, ROWS};

/// A format's name, which spells its widths, and its bias.
#[derive(Clone, Copy)]
struct Format(&'static str, i32);

const FORMATS: [Format; 11] = [
    Format("Float8E5M2", 15),
    Format("Float8E5M2FNUZ", 16),
    Format("Float8E4M3", 7),
    Format("Float8E4M3FN", 7),
    Format("Float8E4M3FNUZ", 8),
    Format("Float8E4M3B11FNUZ", 11),
    Format("Float8E3M4", 3),
    Format("Float8E8M0FNU", 127),
    Format("Float6E3M2FN", 3),
    Format("Float6E2M3FN", 1),
    Format("Float4E2M1FN", 1),
];

impl Format {
    /// The widths of the whole, the exponent and the fraction.
    fn widths(self) -> [u32; 3] {
        [5, 7, 9].map(|place| (self.0.as_bytes()[place] - b'0').into())
    }

    fn value(self, code: u64) -> f64 {
        let [bits, exponent_bits, fraction_bits] = self.widths();
        if fraction_bits == 0 {
            return if code == 0xff { f64::NAN } else { 2f64.powi(code as i32 - self.1) };
        }
        let (exponent, fraction) =
            ((code >> fraction_bits) % (1 << exponent_bits), code % (1 << fraction_bits));
        let magnitude = match self.0.split_once("FN").map(|(_, rest)| rest) {
            None if exponent == (1 << exponent_bits) - 1 => {
                if fraction == 0 {
                    f64::INFINITY
                } else {
                    f64::NAN
                }
            }
            Some("") if code & 0x7f == 0x7f => f64::NAN,
            Some("UZ") if code == 0x80 => f64::NAN,
            _ => {
                let significand = fraction + (u64::from(exponent > 0) << fraction_bits);
                significand as f64 * 2f64.powi(exponent.max(1) as i32 - self.1 - fraction_bits as i32)
            }
        };
        if code >> (bits - 1) == 1 { -magnitude } else { magnitude }
    }

    /// `None` where LLVM gives poison, or does not say.
    fn code(self, x: f64, mode: Round, saturates: bool) -> Option<u64> {
        let [bits, _, fraction_bits] = self.widths();
        let codes = || 0..1u64 << bits;
        if x.is_nan() {
            // The one with the sign of `x`, that is quiet, and has no payload.
            let is_quiet = |code: &u64| self.0.contains("FN") || code >> (fraction_bits - 1) & 1 == 1;
            return codes().filter(is_quiet).find(|&code| self.value(code).is_nan());
        }
        let mut ladder: Vec<f64> = codes().map(|code| self.value(code)).filter(|it| it.is_finite()).collect();
        ladder.retain(|value| value.is_sign_positive());
        let greatest = *ladder.last()?;
        ladder.push(greatest + 2f64.powi(greatest.log2().floor() as i32 - fraction_bits as i32));
        if fraction_bits == 0 && x < ladder[0] {
            return None;
        }
        let below = ladder.iter().rposition(|&step| step <= x.abs())?;
        let [low, high] = [below, (below + 1).min(ladder.len() - 1)].map(|step| ladder[step]);
        let goes_up = match mode {
            Round::TowardZero => false,
            Round::TowardPositive => x > low,
            Round::TowardNegative => -x > low,
            _ if 2.0 * x.abs() != low + high => 2.0 * x.abs() > low + high,
            Round::NearestTiesToAway => true,
            Round::NearestTiesToEven => below % 2 == 1 || fraction_bits == 0,
        };
        let rounded = if goes_up { high } else { low };
        let limit = if saturates { greatest } else { f64::INFINITY };
        let result = if rounded > greatest { limit } else { rounded }.copysign(x);
        let same = codes().find(|&code| self.value(code).to_bits() == result.to_bits());
        same.or((result == 0.0).then_some(0))
    }
}

pub fn widening() -> Kernel {
    let preamble = [8, 6, 4].map(|bits| format!("%code{bits} = trunc i64 %a0 to i{bits}")).join("\n");
    let mut kernel = Kernel::new((0..256).map(|code| [code, 0, 0]).collect(), preamble);
    for format in FORMATS {
        let (name, bits) = (format.0, format.widths()[0]);
        let call =
            format!("@llvm.convert.from.arbitrary.fp.f32.i{bits}(i{bits} %code{bits}, metadata !\"{name}\")");
        kernel.add(("float", 32), call, |[code, ..]| {
            Some((format.value(code % (1 << bits)) as f32).to_bits().into())
        });
    }
    kernel
}

pub fn narrowing() -> Kernel {
    let mut random = fastrand::Rng::with_seed(8);
    let edges =
        [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, f32::MAX, 1e-45, 448.0, 464.0, 61440.0];
    let short = |_| {
        let (sign, exponent) = (random.u32(..2), random.u32(107..145));
        sign << 31 | exponent << 23 | random.u32(..32) << 18 | u32::from(random.u8(..4) == 0)
    };
    let floats = edges.map(f32::to_bits).into_iter().chain((edges.len()..ROWS).map(short));
    let preamble = "%bits = trunc i64 %a0 to i32\n%x = bitcast i32 %bits to float".to_owned();
    let mut kernel = Kernel::new(floats.map(|bits| [bits.into(), 0, 0]).collect(), preamble);
    for format in FORMATS {
        let (name, bits) = (format.0, format.widths()[0]);
        let ty = ["i4", "i6", "i8"][bits as usize / 2 - 2];
        for ((mode_name, mode), saturates) in MODES.into_iter().zip([false, true].into_iter().cycle()) {
            let call = format!(
                "@llvm.convert.to.arbitrary.fp.{ty}.f32(float %x, metadata !\"{name}\", \
                metadata !\"round.{mode_name}\", i1 {saturates})"
            );
            let expect = |[x, ..]: [u64; 3]| format.code(f32::from_bits(x as u32).into(), mode, saturates);
            kernel.add((ty, bits as usize), call, expect);
        }
    }
    kernel
}
