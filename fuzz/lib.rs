//! What the targets share with the mutation test.

#[path = "../crates/llspv/tests/mutations/bitstream.rs"]
mod bitstream;
#[path = "../crates/llspv/tests/mutations/damage.rs"]
mod damage;
#[path = "../crates/llspv/tests/mutations/translate.rs"]
pub mod translate;
#[path = "../crates/llspv/tests/mutations/validate.rs"]
pub mod validate;

use std::env;
use std::path::PathBuf;

use fastrand::Rng;

/// The input's length picks the options. Outside tools are too slow for every input, so they judge the output only if
/// `LLSPV_VALIDATE` names a file to hold it.
pub fn run(input: &[u8], translate: translate::Translate, validate: validate::Validate) {
    let choices = input.len() as u64;
    if let Some(output) = translate(input, choices)
        && let Some(file) = env::var_os("LLSPV_VALIDATE").map(PathBuf::from)
        && let Some(complaint) = validate(input, &output, choices, &file)
    {
        panic!("{complaint}");
    }
}

/// Copies as much as fits, and returns its length.
fn copy_into(out: &mut [u8], damaged: Vec<u8>) -> usize {
    let len = damaged.len().min(out.len());
    out[..len].copy_from_slice(&damaged[..len]);
    len
}

/// One time in four, leaves it to libFuzzer, which knows nothing of the formats.
pub fn mutate(data: &mut [u8], len: usize, most: usize, seed: u32) -> usize {
    let (rng, input) = (&mut Rng::with_seed(seed.into()), &data[..len]);
    match (rng.u32(..4) > 0).then(|| damage::any(rng, input, input)).flatten() {
        Some(damaged) => copy_into(&mut data[..most], damaged),
        None => libfuzzer_sys::fuzzer_mutate(data, len, most),
    }
}

pub fn cross(input: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> usize {
    damage::any(&mut Rng::with_seed(seed.into()), input, donor).map_or(0, |damaged| copy_into(out, damaged))
}

/// Makes a target damage whole words, instructions and records, as well as bytes.
#[macro_export]
macro_rules! damage_by_format {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], len: usize, most: usize, seed: u32| {
            $crate::mutate(data, len, most, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|input: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::cross(input, donor, out, seed)
        });
    };
}
