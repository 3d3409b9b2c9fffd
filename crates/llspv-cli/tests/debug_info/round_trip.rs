//! A kernel's debug information goes to SPIR-V and back, and ends up in an object file.

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use llspv::LlvmFormat;
use llspv_testing::tools;

use crate::{Scratch, compile, forward, reverse, trial};

/// Some of what `kernel.cl` declares.
const NAMES: [&str; 9] = ["test", "sum", "total", "node", "index", "weights", "next", "GREEN", "Node"];
/// The lines of `total += node->value` and of `out[1] = scratch`.
const LINES: [&str; 2] = ["43", "57"];

pub fn trials(version: &'static str) -> Vec<Trial> {
    let mut trials = Vec::new();
    for level in ["-O0", "-O2"] {
        let needs = ["clang-22", "llc-22", "llvm-dwarfdump-22"];
        trials.push(trial(format!("an object from {version} {level}"), &needs, move |it| {
            object(it, version, level)
        }));
    }
    for release in [14, 15, 22] {
        let needs = ["clang-22", &format!("opt-{release}")];
        trials.push(trial(format!("LLVM {release} keeps {version}"), &needs, move |it| {
            kept(it, version, release)
        }));
    }
    if version == "ocl-100" {
        trials.push(trial(
            "llvm-spirv reads it".to_owned(),
            &["clang-22", "llvm-spirv-15", "opt-15"],
            read_by_peer,
        ));
    }
    trials
}

fn object(scratch: &Scratch, version: &str, level: &str) -> Result<()> {
    let bitcode = reverse(&forward(&compile("kernel.cl", &[level])?, version)?, 22, LlvmFormat::Bitcode)?;
    let (bitcode, object) = (scratch.file("back.bc", &bitcode)?, scratch.file("back.o", b"")?);
    let flags = ["-mtriple=x86_64-linux-gnu", "-filetype=obj", level];
    tools::run(tools::command("llc-22")?.args(flags).arg(bitcode).arg("-o").arg(&object))?;
    let dump = |flag| tools::run(tools::command("llvm-dwarfdump-22")?.arg(flag).arg(&object));
    dump("--verify")?;
    let (entries, table) = (dump("--debug-info")?, dump("--debug-line")?);
    for name in NAMES {
        ensure!(entries.contains(&format!("DW_AT_name\t(\"{name}\")")), "`{name}` is lost:\n{entries}");
    }
    let total =
        entries.split("\n\n").find(|entry| entry.contains("\"total\"") && entry.contains("DW_AT_location"));
    ensure!(total.is_some(), "`total` is nowhere:\n{entries}");
    for line in LINES {
        let mut rows = table.lines().filter(|row| row.starts_with("0x"));
        ensure!(rows.any(|row| row.split_whitespace().nth(1) == Some(line)), "line {line} is lost:\n{table}");
    }
    Ok(())
}

fn samples() -> Result<[String; 2]> {
    Ok([compile("kernel.cl", &["-O2"])?, compile("classes.cl", &["-cl-std=clc++2021", "-O0"])?])
}

fn kept(scratch: &Scratch, version: &str, release: u32) -> Result<()> {
    for sample in samples()? {
        let spirv = forward(&sample, version)?;
        scratch.verify(&reverse(&spirv, release, LlvmFormat::Bitcode)?, release)?;
        let text = reverse(&spirv, release, LlvmFormat::Text)?;
        ensure!(String::from_utf8_lossy(&text).contains("!DILocalVariable"), "no variable is left");
        scratch.verify(&text, release)?;
    }
    Ok(())
}

fn read_by_peer(scratch: &Scratch) -> Result<()> {
    for sample in samples()? {
        let options = llspv::ToSpirv::new().max_version("1.4".parse()?);
        let spirv = scratch.file("ours.spv", &llspv::to_spirv(sample.as_bytes(), &options)?)?;
        let bitcode = scratch.file("theirs.bc", b"")?;
        tools::run(tools::command("llvm-spirv-15")?.arg("-r").arg(spirv).arg("-o").arg(&bitcode))?;
        scratch.verify(&std::fs::read(bitcode)?, 15)?;
    }
    Ok(())
}
