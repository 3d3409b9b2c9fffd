//! Runs one test, and compares what comes of it with its directives.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use llspv_testing::device::Launch;
use llspv_testing::tools;

use crate::directives::{Case, Linker, expanded, opencl_standard};

const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");
/// The newest SPIR-V that every driver loads.
const RUNNABLE: &str = "--spirv-max-version=1.4";
const BUFFER_WORDS: usize = 64;

pub fn llspv() -> Command {
    Command::new(LLSPV)
}

pub fn run(case: &Case, scratch: &Path) -> Result<()> {
    let mut outputs = Vec::new();
    let parts = match case.linker {
        None => 0..=0,
        Some(Linker::Llspv) => 2..=2,
        Some(_) => 1..=2,
    };
    for part in parts {
        let mut file = compile(case, part, scratch)?;
        for (stage, flags) in case.stages().enumerate() {
            let output = scratch.join(format!("part{part}-stage{stage}"));
            let mut command = llspv();
            if case.place.is_some() && !flags.contains(&"-r") {
                command.arg(RUNNABLE);
            }
            let is_last = stage + 1 == case.stages().count();
            if is_last && case.linker == Some(Linker::Llspv) {
                command.arg("--link").arg(compile(case, 1, scratch)?);
            }
            command.args(&flags).arg(&file).arg("-o").arg(&output);
            if is_last && !case.errors.is_empty() {
                return fails_as_expected(case, &mut command, &output);
            }
            tools::run(&mut command)?;
            verify(&output)?;
            file = output;
        }
        outputs.push(file);
    }
    if case.linker == Some(Linker::SpirvLink) {
        outputs = vec![spirv_link(&outputs, scratch)?];
    }
    let has_checks = !case.checks.is_empty() || !case.absent.is_empty();
    ensure!(has_checks || case.place.is_some(), "the test expects nothing");
    if has_checks {
        check_text(case, &outputs.iter().map(|file| as_text(file)).collect::<Result<String>>()?)?;
    }
    if let Some(place) = case.place {
        let work_items = case.work_items.clone().unwrap_or_else(|| vec![1]);
        let launch = Launch { modules: outputs, words: BUFFER_WORDS.max(case.words.len()), work_items };
        let outcome = launch.run(place, LLSPV)?;
        let words = &outcome.words[..case.words.len()];
        ensure!(words == case.words, "the kernel wrote {}, not {}", in_hex(words), in_hex(&case.words));
        ensure!(outcome.printed == case.printed, "the kernel printed {:?}", outcome.printed);
    }
    Ok(())
}

fn in_hex(words: &[u32]) -> String {
    words.iter().map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(" ")
}

/// Part 0 is the whole file.
fn compile(case: &Case, part: u32, scratch: &Path) -> Result<PathBuf> {
    let mut source = case.path.clone();
    if case.repeats {
        source = scratch.join(case.path.file_name().unwrap_or_default());
        fs::write(&source, expanded(&fs::read_to_string(&case.path)?)?)?;
    }
    let Some(command) = &case.compiler else { return Ok(source) };
    let mut words = command.split_whitespace();
    let mut clang = tools::command(words.next().unwrap_or_default())?;
    if let Some(standard) = opencl_standard(&case.path) {
        clang.args(["--target=spir64", standard, &format!("-DPART={part}")]);
    }
    let bitcode = scratch.join(format!("part{part}.bc"));
    tools::run(clang.args(["-c", "-emit-llvm"]).args(words).arg(&source).arg("-o").arg(&bitcode))?;
    Ok(bitcode)
}

fn spirv_link(parts: &[PathBuf], scratch: &Path) -> Result<PathBuf> {
    let linked = scratch.join("linked.spv");
    let flags = ["--use-highest-version", "--allow-pointer-mismatch"];
    tools::run(tools::command("spirv-link")?.args(flags).args(parts).arg("-o").arg(&linked))?;
    verify(&linked)?;
    Ok(linked)
}

fn fails_as_expected(case: &Case, command: &mut Command, output: &Path) -> Result<()> {
    let result = command.output()?;
    let report = String::from_utf8_lossy(&result.stderr);
    ensure!(result.status.code() == Some(1), "{}, not 1:\n{report}", result.status);
    ensure!(!output.exists(), "a failure left an output");
    match case.errors.iter().find(|&pattern| !matches(&report, pattern)) {
        Some(pattern) => bail!("the report does not say `{pattern}`:\n{report}"),
        None => Ok(()),
    }
}

enum Binary {
    Spirv,
    Bitcode,
}

fn binary_kind(file: &Path) -> Result<Option<Binary>> {
    Ok(match fs::read(file)?.first_chunk() {
        Some(b"\x03\x02\x23\x07") => Some(Binary::Spirv),
        Some(b"BC\xc0\xde") => Some(Binary::Bitcode),
        _ => None,
    })
}

fn verify(file: &Path) -> Result<()> {
    match binary_kind(file)? {
        Some(Binary::Spirv) => {
            tools::run(tools::command("spirv-val")?.arg(file))?;
            tools::run(llspv().arg("--check").arg(file)).map(drop)
        }
        Some(Binary::Bitcode) => {
            tools::run(tools::command("opt-22")?.args(["-passes=verify", "-disable-output"]).arg(file))
                .map(drop)
        }
        None => Ok(()),
    }
}

/// Binary output is shown by the tools of its format, so that a fault in our own printer cannot hide one.
fn as_text(file: &Path) -> Result<String> {
    match binary_kind(file)? {
        Some(Binary::Spirv) => tools::run(tools::command("spirv-dis")?.arg("--no-indent").arg(file)),
        Some(Binary::Bitcode) => tools::run(tools::command("llvm-dis-22")?.arg(file).args(["-o", "-"])),
        None => Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned()),
    }
}

fn check_text(case: &Case, text: &str) -> Result<()> {
    let mut lines = text.lines();
    for pattern in &case.checks {
        ensure!(lines.any(|line| matches(line, pattern)), "no line has `{pattern}` where it should:\n{text}");
    }
    for pattern in &case.absent {
        ensure!(!text.lines().any(|line| matches(line, pattern)), "a line has `{pattern}`:\n{text}");
    }
    Ok(())
}

/// Whether `text` holds `pattern`, in which `*` stands for any text.
fn matches(text: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
