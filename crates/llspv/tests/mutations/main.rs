//! Damaged copies of our test files end in output or an error, never in a panic or an error of kind `Bug`.
//!
//! `LLSPV_MUTATIONS` sets how many to try of each format, and `LLSPV_SEEDS` names a further folder of inputs.

mod bitstream;
mod damage;
mod translate;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, panic};

use bstr::ByteSlice;
use fastrand::Rng;
use llspv::{SpirvFormat, convert_spirv};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn files(suffix: &str) -> impl Iterator<Item = Vec<u8>> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = [crates].into_iter().chain(env::var_os("LLSPV_SEEDS").map(PathBuf::from));
    folders
        .flat_map(|folder| files_under(&folder))
        .filter(move |path| path.extension().is_some_and(|own| own == suffix))
        .map(|path| fs::read(path).unwrap())
}

/// Damage to a comment would be wasted.
fn texts(suffix: &str) -> impl Iterator<Item = Vec<u8>> {
    files(suffix)
        .map(|text| bstr::concat(text.lines_with_terminator().filter(|line| !line.starts_with(b";"))))
}

static SPIRV: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let llvm = texts("ll").chain(files("bc")).enumerate();
    let translated = llvm.filter_map(|(index, llvm)| translate::forward(&llvm, index as u64));
    let modules = translated.chain(files("spvasm")).chain(files("spv"));
    modules.filter_map(|spirv| convert_spirv(&spirv, SpirvFormat::Binary).ok()).collect()
});

fn spirv_as(format: SpirvFormat) -> Vec<Vec<u8>> {
    SPIRV.iter().filter_map(|spirv| convert_spirv(spirv, format).ok()).collect()
}

type Translate = fn(&[u8], u64) -> Option<Vec<u8>>;

fn survives(suffix: &str, mut seeds: Vec<Vec<u8>>, translate: Translate) {
    let count = env::var("LLSPV_MUTATIONS").map_or(400, |count| count.parse().unwrap());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    seeds.retain(|seed| (100..100_000).contains(&seed.len()));
    let (mut survivors, mut findings) = (0, Vec::new());
    for round in 0..count {
        let rng = &mut Rng::with_seed(round);
        let mut input = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.choice([1, 1, 1, 3]).unwrap() {
            let donor = if rng.bool() { &input } else { rng.choice(&seeds).unwrap() };
            input = damage::any(rng, &input, donor).unwrap_or(input);
        }
        let choices = rng.u16(..).into();
        match panic::catch_unwind(|| translate(&input, choices)) {
            Ok(output) => survivors += u64::from(output.is_some()),
            Err(_) => {
                let path = folder.join(format!("mutation-{round}-options-{choices}.{suffix}"));
                fs::write(&path, input).unwrap();
                eprintln!("the input was {}", path.display());
                findings.push(path);
            }
        }
    }
    println!("{survivors} of {count} damaged .{suffix} inputs were translated");
    assert!(findings.is_empty(), "{findings:#?}");
    assert!(survivors > count / 50, "too little damage got past the reader");
}

fn inspect_and_reverse(spirv: &[u8], choices: u64) -> Option<Vec<u8>> {
    translate::inspect(spirv);
    translate::reverse(spirv, choices)
}

#[test]
fn llvm_text() {
    survives("ll", texts("ll").collect(), translate::forward);
}

#[test]
fn bitcode() {
    let written = (0..).zip(&*SPIRV).filter_map(|(index, spirv)| translate::reverse(spirv, index));
    let written = written.filter(|llvm| llvm.starts_with(b"BC"));
    survives("bc", written.chain(files("bc")).collect(), translate::forward);
}

#[test]
fn spirv_binary() {
    survives("spv", SPIRV.clone(), inspect_and_reverse);
}

#[test]
fn spirv_assembly() {
    let seeds = spirv_as(SpirvFormat::Assembly).into_iter().chain(texts("spvasm"));
    survives("spvasm", seeds.collect(), translate::reverse);
}

#[test]
fn spt() {
    survives("spt", spirv_as(SpirvFormat::Spt), translate::reverse);
}
