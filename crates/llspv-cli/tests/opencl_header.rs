//! Every overload that clang's `opencl-c.h` declares, outside vendors' extensions, must give valid SPIR-V with
//! no import left, and come back as builtins that the header declares or as plain instructions.
//!
//! By default this tries one overload of each name, or of each tenth conversion. For all of them:
//! `cargo test --test opencl_header -- --include-ignored`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Arguments;
use llspv_testing::tools;

const CLANG: &str = "clang-22";

/// A version of OpenCL C, a target, and the environment that has that version's builtins.
#[derive(Clone, Copy)]
struct Dialect(&'static str, &'static str, &'static str);

const DIALECTS: [Dialect; 3] = [
    Dialect("CL3.0", "spir64", "CL2.0"),
    Dialect("CL2.0", "spir", "CL2.0"),
    Dialect("CL1.2", "spir64", "CL1.2"),
];

struct Overload {
    name: String,
    symbol: String,
    result: String,
    params: Vec<String>,
}

fn main() {
    let needs = [CLANG, "spirv-val", "spirv-dis", "opt-22"];
    let trial = |name: &str, dialect: Dialect, is_sample: bool| {
        let name = format!("{name} of {} for {}", dialect.0, dialect.1);
        let trial = tools::trial(name, needs, move || check(dialect, is_sample));
        if is_sample { trial } else { trial.with_ignored_flag(true) }
    };
    let mut trials = vec![trial("a sample", DIALECTS[0], true)];
    trials.extend(DIALECTS.map(|dialect| trial("all overloads", dialect, false)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn clang(Dialect(version, target, _): Dialect) -> Result<Command> {
    let mut clang = tools::command(CLANG)?;
    clang.args([&format!("--target={target}"), &format!("-cl-std={version}")]);
    clang.args(["-x", "cl", "-cl-no-stdinc", "-include", "opencl-c.h"]);
    Ok(clang)
}

/// Reads clang's syntax tree, in which a function's name, symbol and type follow each other.
fn overloads(dialect: Dialect, folder: &Path) -> Result<Vec<Overload>> {
    let empty = folder.join("empty.cl");
    fs::write(&empty, "")?;
    let tree = tools::run(clang(dialect)?.args(["-fsyntax-only", "-Xclang", "-ast-dump=json"]).arg(empty))?;
    let (mut name, mut symbol, mut found) = ("", None, Vec::new());
    for line in tree.lines() {
        match line.split('"').skip(1).step_by(2).collect::<Vec<_>>()[..] {
            ["name", text] => name = text,
            ["mangledName", text] => symbol = Some(text),
            ["qualType", text] => {
                if let Some((symbol, (result, params))) = symbol.take().zip(text.split_once('(')) {
                    let params = params
                        .trim_end_matches(')')
                        .split(", ")
                        .filter(|&param| param != "void" && param != "...");
                    let params = params.map(String::from).collect();
                    found.push(Overload {
                        name: name.into(),
                        symbol: symbol.into(),
                        result: result.into(),
                        params,
                    });
                }
            }
            _ => {}
        }
    }
    Ok(found)
}

/// A function for each overload, which passes on its arguments.
fn callers(overloads: &[&Overload]) -> Result<String> {
    let mut source = String::new();
    for extension in ["fp16", "fp64", "int64_base_atomics", "int64_extended_atomics", "gl_msaa_sharing"] {
        writeln!(source, "#pragma OPENCL EXTENSION cl_khr_{extension} : enable")?;
    }
    for (number, Overload { name, result, params, .. }) in overloads.iter().enumerate() {
        let declared: Vec<_> =
            params.iter().enumerate().map(|(index, ty)| format!("{ty} a{index}")).collect();
        let mut passed: Vec<_> = (0..params.len()).map(|index| format!("a{index}")).collect();
        if name.contains("clustered") {
            // A cluster's size must be a constant.
            passed.splice(params.len() - 1.., ["2u".into()]);
        }
        writeln!(
            source,
            "{result} f{number}({}) {{ return {name}({}); }}",
            declared.join(", "),
            passed.join(", ")
        )?;
    }
    Ok(source)
}

/// The functions that LLVM text declares, intrinsics aside.
fn declarations(text: &str) -> BTreeSet<&str> {
    let names = text
        .lines()
        .filter_map(|line| Some(line.strip_prefix("declare ")?.split_once('@')?.1.split_once('(')?.0));
    names.filter(|name| !name.starts_with("llvm.")).collect()
}

fn check(dialect: Dialect, is_sample: bool) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let all = overloads(dialect, folder.path())?;
    let is_vendors = |name: &str| ["intel_", "amd_", "arm_"].iter().any(|vendor| name.starts_with(vendor));
    let mut names = BTreeSet::new();
    let tried: Vec<&Overload> = (all.iter().rev().filter(|overload| !is_vendors(&overload.name)))
        .filter(|it| {
            !is_sample
                || (names.insert(&it.name) && (!it.name.starts_with("convert_") || names.len() % 10 == 0))
        })
        .collect();
    ensure!(tried.len() > if is_sample { 400 } else { 8000 }, "only {} overloads were found", tried.len());
    println!("{} overloads", tried.len());
    let declared: BTreeSet<&str> = all.iter().map(|overload| overload.symbol.as_str()).collect();
    // The OpenCL environment allows `Lod` on `OpImageWrite` with cl_khr_mipmap_image_writes, and `spirv-val`
    // does not know that.
    let (mipmap_writes, others): (Vec<_>, Vec<_>) =
        tried.into_iter().partition(|it| it.name.starts_with("write_image") && it.params.len() == 4);
    round_trip(dialect, folder.path(), &others, &declared, Validation::Run)?;
    round_trip(dialect, folder.path(), &mipmap_writes, &declared, Validation::Skip)
}

#[derive(PartialEq)]
enum Validation {
    Run,
    Skip,
}

fn round_trip(
    dialect: Dialect,
    folder: &Path,
    tried: &[&Overload],
    declared: &BTreeSet<&str>,
    validation: Validation,
) -> Result<()> {
    let [source, ir, spirv, back] = ["all.cl", "all.ll", "all.spv", "back.ll"].map(|name| folder.join(name));
    fs::write(&source, callers(tried)?)?;
    tools::run(clang(dialect)?.args(["-O1", "-S", "-emit-llvm", "-o"]).arg(&ir).arg(&source))?;
    let text = fs::read_to_string(&ir)?;
    let called = declarations(&text);
    let uncalled: Vec<_> =
        tried.iter().map(|it| &it.symbol).filter(|symbol| !called.contains(symbol.as_str())).collect();
    ensure!(uncalled.is_empty(), "the test does not call {uncalled:?}");

    let llspv = || Command::new(env!("CARGO_BIN_EXE_llspv"));
    // A clock is the one thing that nothing but its extension can give.
    for extensions in ["--spirv-ext=+all", "--spirv-ext=+SPV_KHR_shader_clock"] {
        tools::run(llspv().arg(extensions).arg(&ir).arg("-o").arg(&spirv))?;
        if validation == Validation::Run {
            tools::run(tools::command("spirv-val")?.arg(&spirv))?;
        }
        let listing = tools::run(tools::command("spirv-dis")?.arg("--raw-id").arg(&spirv))?;
        let imports: Vec<_> = listing
            .lines()
            .filter(|line| line.ends_with(" Import") && !line.contains("__spirv_BuiltIn"))
            .collect();
        ensure!(imports.is_empty(), "{} imports are left: {imports:#?}", imports.len());

        tools::run(llspv().args(["-r", "--spirv-target-env", dialect.2]).arg(&spirv).arg("-o").arg(&back))?;
        tools::run(tools::command("opt-22")?.args(["-passes=verify", "-disable-output"]).arg(&back))?;
        let text = fs::read_to_string(&back)?;
        let unknown: Vec<_> = declarations(&text).difference(declared).copied().collect();
        ensure!(unknown.is_empty(), "the header does not declare these {}: {unknown:#?}", unknown.len());
    }
    Ok(())
}
