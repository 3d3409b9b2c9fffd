//! Damaged copies of our test files end in valid output or an error, never in a panic or an error of kind `Bug`.
//!
//! `LLSPV_MUTATIONS` sets how many to try of each format, and `LLSPV_SEEDS` names a further folder of inputs.

mod bitstream;
mod damage;
mod translate;
mod validate;

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, panic};

use bstr::ByteSlice;
use fastrand::Rng;
use llspv::{Device, SpirvFormat, convert_spirv};
use rustc_hash::FxBuildHasher;

use translate::Translate;
use validate::Validate;

/// An input to damage.
#[derive(Clone)]
struct Seed {
    /// Comes from the name of its file.
    key: u64,
    bytes: Vec<u8>,
}

impl Seed {
    fn map(&self, make: impl FnOnce(&[u8], u64) -> Option<Vec<u8>>) -> Option<Self> {
        Some(Self { key: self.key, bytes: make(&self.bytes, self.key)? })
    }
}

/// Rendezvous hashing: a new test file changes only the rounds that now pick it.
fn pick<'a>(rng: &mut Rng, seeds: &'a [Seed]) -> &'a [u8] {
    let draw = rng.u64(..);
    &seeds.iter().max_by_key(|seed| Rng::with_seed(seed.key ^ draw).u64(..)).unwrap().bytes
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn files(suffix: &str) -> impl Iterator<Item = Seed> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = [crates].into_iter().chain(env::var_os("LLSPV_SEEDS").map(PathBuf::from));
    folders
        .flat_map(|folder| files_under(&folder))
        .filter(move |path| path.extension().is_some_and(|own| own == suffix))
        .map(|path| Seed { key: FxBuildHasher.hash_one(path.file_name()), bytes: fs::read(path).unwrap() })
}

/// Damage to a comment would be wasted.
fn texts(suffix: &str) -> impl Iterator<Item = Seed> {
    files(suffix).map(|Seed { key, bytes }| Seed {
        key,
        bytes: bstr::concat(bytes.lines_with_terminator().filter(|line| !line.starts_with(b";"))),
    })
}

static SPIRV: LazyLock<Vec<Seed>> = LazyLock::new(|| {
    let translated = texts("ll").chain(files("bc")).filter_map(|llvm| llvm.map(translate::forward));
    let modules = translated.chain(files("spvasm")).chain(files("spv"));
    modules.filter_map(|seed| converted(&seed, SpirvFormat::Binary)).collect()
});

fn converted(seed: &Seed, format: SpirvFormat) -> Option<Seed> {
    seed.map(|spirv, _| convert_spirv(spirv, format).ok())
}

fn spirv_as(format: SpirvFormat) -> impl Iterator<Item = Seed> {
    SPIRV.iter().filter_map(move |seed| converted(seed, format))
}

fn survives(suffix: &str, seeds: impl Iterator<Item = Seed>, translate: Translate, validate: Validate) {
    let count = env::var("LLSPV_MUTATIONS").map_or(400, |count| count.parse().unwrap());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let seeds: Vec<Seed> = seeds.filter(|seed| (100..100_000).contains(&seed.bytes.len())).collect();
    let (mut survivors, mut findings) = (0, Vec::new());
    for round in 0..count {
        let rng = &mut Rng::with_seed(round);
        let mut input = pick(rng, &seeds).to_vec();
        for _ in 0..rng.choice([1, 1, 1, 3]).unwrap() {
            let donor = if rng.bool() { &input } else { pick(rng, &seeds) };
            input = damage::any(rng, &input, donor).unwrap_or(input);
        }
        let choices = rng.u16(..).into();
        let path = folder.join(format!("mutation-{round}-options-{choices}.{suffix}"));
        let output_path = path.with_added_extension("out");
        let fault = match panic::catch_unwind(|| translate(&input, choices)) {
            Ok(None) => continue,
            Ok(Some(output)) => {
                survivors += 1;
                validate(&input, &output, choices, &output_path)
            }
            Err(_) => Some("a panic".to_owned()),
        };
        if let Some(fault) = fault {
            fs::write(&path, input).unwrap();
            findings.push(format!("{}: {fault}", path.display()));
        } else if output_path.exists() {
            fs::remove_file(output_path).unwrap();
        }
    }
    println!("{survivors} of {count} damaged .{suffix} inputs were translated");
    assert!(findings.is_empty(), "\n{}", findings.join("\n"));
    assert!(survivors > count / 50, "too little damage got past the reader");
}

fn inspect_and_reverse(spirv: &[u8], choices: u64) -> Option<Vec<u8>> {
    translate::inspect(spirv);
    translate::reverse(spirv, choices)
}

#[test]
fn llvm_text() {
    survives("ll", texts("ll"), translate::forward, validate::spirv);
}

#[test]
fn bitcode() {
    let written = SPIRV.iter().filter_map(|spirv| spirv.map(translate::reverse));
    let written = written.filter(|llvm| llvm.bytes.starts_with(b"BC"));
    survives("bc", written.chain(files("bc")), translate::forward, validate::spirv);
}

#[test]
fn spirv_binary() {
    survives("spv", SPIRV.iter().cloned(), inspect_and_reverse, validate::llvm);
}

#[test]
fn spirv_assembly() {
    let seeds = spirv_as(SpirvFormat::Assembly).chain(texts("spvasm"));
    survives("spvasm", seeds, translate::reverse, validate::llvm);
}

#[test]
fn spt() {
    survives("spt", spirv_as(SpirvFormat::Spt), translate::reverse, validate::llvm);
}

#[test]
fn refitted_spirv() {
    survives("refit", SPIRV.iter().cloned(), translate::refit, validate::spirv);
}

/// Each file is linked with a copy whose functions are weak, as text or as SPIR-V.
#[test]
fn linked_files() {
    let with_copy = |text: &[u8], key: u64| {
        let weak = text.replace("\ndefine spir_", "\ndefine weak spir_");
        let copy = if key.is_multiple_of(2) { weak } else { translate::forward(&weak, key)? };
        Some([text, &copy].join(damage::SEPARATOR))
    };
    survives("link", texts("ll").filter_map(|seed| seed.map(with_copy)), translate::link, validate::spirv);
}

#[test]
fn profile_files() {
    let profiles =
        Vec::from_iter(Device::built_in_names().map(|name| name.parse::<Device>().unwrap().to_string()));
    let with_profile = |spirv: &[u8], key: u64| {
        Some([profiles[key as usize % profiles.len()].as_bytes(), spirv].join(damage::SEPARATOR))
    };
    let seeds = SPIRV.iter().filter_map(|seed| seed.map(with_profile));
    survives("profile", seeds, translate::with_profile, validate::spirv);
}
