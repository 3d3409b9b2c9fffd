//! A truncated or changed input ends in exit status 0, or in 1 with a message and the old output intact.
//!
//! `LLSPV_MUTATIONS` sets how many inputs of each format to try.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use llspv::{Extensions, SpirvFormat, ToLlvm, ToSpirv};
use tempfile::TempDir;

const OLD_OUTPUT: &[u8] = b"the old output";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn files(suffix: &str) -> Vec<Vec<u8>> {
    let mut paths = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    paths.retain(|path| path.extension().is_some_and(|own| own == suffix));
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn spirv(format: SpirvFormat) -> Vec<Vec<u8>> {
    let options = ToSpirv::new().extensions(Extensions::all()).format(format);
    let translated = files("ll").into_iter().filter_map(|text| llspv::to_spirv(&text, &options).ok());
    let assembled = files("spvasm").into_iter().filter_map(|text| llspv::convert_spirv(&text, format).ok());
    translated.chain(assembled).collect()
}

fn damage(rng: &mut Rng, input: &mut Vec<u8>) {
    if rng.u32(..4) == 0 {
        return input.truncate(rng.usize(..input.len()));
    }
    for _ in 0..rng.choice([1, 1, 2, 8]).unwrap() {
        let at = rng.usize(..input.len());
        input[at] ^= if rng.bool() { 1 << rng.u32(..8) } else { rng.u8(1..) };
    }
}

fn survives(suffix: &str, seeds: &[Vec<u8>], flag: &str) {
    let count = env::var("LLSPV_MUTATIONS").map_or(40, |count| count.parse().unwrap());
    let mut folder = TempDir::new().unwrap();
    let (input, output) = (folder.path().join(format!("input.{suffix}")), folder.path().join("output"));
    let mut refused = 0;
    for round in 0..count {
        let rng = &mut Rng::with_seed(round);
        let mut damaged = rng.choice(seeds).unwrap().clone();
        damage(rng, &mut damaged);
        fs::write(&input, damaged).unwrap();
        fs::write(&output, OLD_OUTPUT).unwrap();
        let mut program = Command::new(env!("CARGO_BIN_EXE_llspv"));
        let run = program.arg(flag).arg(&input).arg("-o").arg(&output).output().unwrap();
        let message = String::from_utf8_lossy(&run.stderr);
        let is_intact = fs::read(&output).unwrap() == OLD_OUTPUT;
        let ended_well = match run.status.code() {
            Some(0) => !is_intact,
            Some(1) => is_intact && message.starts_with("error: ") && !message.contains("a bug in llspv"),
            _ => false,
        };
        let left_litter = folder.path().read_dir().unwrap().count() > 2;
        folder.disable_cleanup(!ended_well || left_litter);
        assert!(ended_well && !left_litter, "{} on {}: {message}", run.status, input.display());
        refused += u64::from(is_intact);
    }
    println!("{count} damaged .{suffix} inputs: {} translated, {refused} refused", count - refused);
    assert!(refused > 0);
}

#[test]
fn llvm_text() {
    survives("ll", &files("ll"), "--spirv-ext=+all");
}

#[test]
fn bitcode() {
    let modules = spirv(SpirvFormat::Binary);
    let written = modules.iter().filter_map(|spirv| llspv::to_llvm(spirv, &ToLlvm::new()).ok());
    survives("bc", &written.chain(files("bc")).collect::<Vec<_>>(), "--spirv-ext=+all");
}

#[test]
fn spirv_binary() {
    survives("spv", &spirv(SpirvFormat::Binary), "-r");
}

#[test]
fn spirv_assembly() {
    survives("spvasm", &spirv(SpirvFormat::Assembly), "-r");
}

#[test]
fn spt() {
    survives("spt", &spirv(SpirvFormat::Spt), "-r");
}
