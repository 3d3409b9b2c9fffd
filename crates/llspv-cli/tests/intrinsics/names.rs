//! Walks the list of LLVM's intrinsics.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use llspv::ToSpirv;
use llspv_testing::tools;

const LIST: &str = include_str!("llvm-23.txt");
const MANUAL: &str = include_str!("../../../../docs/intrinsics.md");

const PARAMETERS: &str = "i1 %c, i8 %byte, i32 %i, i64 %l, float %f, double %d, ptr addrspace(1) %p, \
    <4 x i1> %mask, <4 x i32> %is, <4 x i64> %ls, <4 x float> %fs, <4 x double> %ds, <4 x ptr addrspace(1)> %ps";

fn calls() -> impl Iterator<Item = &'static str> {
    LIST.lines().filter(|line| line.contains('@'))
}

fn module(calls: &[impl AsRef<str>]) -> String {
    let function = |(number, call): (usize, &str)| {
        format!("define void @f{number}({PARAMETERS}) {{\n%private = alloca i32\ncall {call}\nret void\n}}\n")
    };
    let functions: String = calls.iter().map(AsRef::as_ref).enumerate().map(function).collect();
    format!("target triple = \"spir64\"\n{functions}")
}

fn validate(spirv: &[u8]) -> Result<()> {
    tools::in_scratch_folder(|scratch| {
        fs::write(scratch.join("all.spv"), spirv)?;
        tools::run(tools::command("spirv-val")?.arg(scratch.join("all.spv"))).map(drop)
    })
}

fn holds(spirv: &[u8], text: &str) -> bool {
    spirv.windows(text.len()).any(|window| window == text.as_bytes())
}

pub fn each_is_lowered() -> Result<()> {
    let spirv = llspv::to_spirv(module(&calls().collect::<Vec<_>>()).as_bytes(), &ToSpirv::default())?;
    ensure!(!holds(&spirv, "llvm."), "an intrinsic is imported");
    validate(&spirv)
}

pub fn or_refused_with_a_listed_reason() -> Result<()> {
    let names: Vec<&str> = LIST.lines().filter(|line| line.starts_with("llvm.")).collect();
    let calls: Vec<String> = names.iter().map(|name| format!("void @{name}()")).collect();
    for (name, call) in names.iter().zip(&calls) {
        let Err(error) = llspv::to_spirv(module(&[call]).as_bytes(), &ToSpirv::default()) else {
            bail!("`{name}` is lowered: give it a call in the list");
        };
        let error = error.to_string();
        let (_, rest) = error.split_once("has no equivalent in SPIR-V: ").context(error.clone())?;
        let reason = rest.split(" (in ").next().unwrap_or(rest);
        let row = MANUAL
            .lines()
            .find(|row| row.contains(reason))
            .with_context(|| format!("not listed: {error}"))?;
        let names_it = |entry: &str| match entry.strip_suffix('*') {
            Some(start) => name["llvm.".len()..].starts_with(start),
            None => &name["llvm.".len()..] == entry,
        };
        ensure!(row.split('`').any(names_it), "the manual does not list `{name}` with its reason, {reason}");
    }
    let options = ToSpirv::default().allow_unknown_intrinsics("");
    let spirv = llspv::to_spirv(module(&calls).as_bytes(), &options)?;
    ensure!(names.iter().all(|name| holds(&spirv, name)), "one that is allowed is not imported");
    validate(&spirv)
}

/// Nothing checks a call against its callee's name, so each lowering must: with any one argument replaced or
/// left out, or another result, it gives a module or an error, and neither a panic nor a report of a bug.
pub fn wrong_operands_are_an_error() -> Result<()> {
    const ARGUMENTS: [&str; 9] = [
        "i1 true",
        "i32 0",
        "i64 -1",
        "i128 7",
        "float %f",
        "ptr addrspace(1) %p",
        "<3 x i1> zeroinitializer",
        "<4 x float> %fs",
        "{} undef",
    ];
    const RESULTS: [&str; 7] = ["void", "i1", "i32", "float", "ptr", "<3 x i32>", "{ i8 }"];
    let mut faults = Vec::new();
    for call in calls().filter(|call| !call.contains("...") && !call.contains("({")) {
        let (result, rest) = call.split_once(" @").context("a call has a callee")?;
        let (name, arguments) = rest[..rest.len() - 1].split_once('(').context("a call has arguments")?;
        let arguments: Vec<&str> = arguments.split(", ").filter(|argument| !argument.is_empty()).collect();
        let spell = |result: &str, arguments: &[&str]| format!("{result} @{name}({})", arguments.join(", "));
        let mut variants = RESULTS.map(|result| spell(result, &arguments)).to_vec();
        for index in 0..arguments.len() {
            let with =
                |new: &[&str]| spell(result, &[&arguments[..index], new, &arguments[index + 1..]].concat());
            variants.extend(ARGUMENTS.iter().map(|new| with(&[new])).chain([with(&[])]));
        }
        for variant in variants {
            let translate = || llspv::to_spirv(module(&[&variant]).as_bytes(), &ToSpirv::default());
            match std::panic::catch_unwind(translate) {
                Ok(Err(error)) if error.kind() == llspv::ErrorKind::Bug => {
                    faults.push(format!("{variant}: {error}"))
                }
                Ok(_) => {}
                Err(_) => faults.push(format!("{variant}: a panic")),
            }
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
