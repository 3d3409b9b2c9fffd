//! Switches, phis, constants and structs too long for one SPIR-V instruction. The modules are generated,
//! since they would be far too large to keep.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Arguments;
use llspv_testing::device::{self, Driver, Launch};
use llspv_testing::tools;

const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");
/// `in[0]`, which picks an element in each test.
const INPUT: u32 = 2_654_435_761;
/// Few enough that the runtime compiles a switch over them quickly.
const VALUES: u32 = 7;

struct Module {
    globals: String,
    /// Computes `%result` from `%index`, which is below `count`.
    body: String,
    count: u32,
}

/// What each test gives for an index.
fn value(index: u32) -> u32 {
    index.wrapping_mul(7919) % VALUES
}

fn joined(count: u32, separator: &str, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// Each block is the target of cases in every part of the switch.
fn switch() -> Module {
    let count = 17_000;
    let cases = joined(count, "\n", |index| format!("i32 {index}, label %b{}", value(index)));
    let blocks =
        joined(VALUES, "\n", |n| format!("b{n}: %v{n} = phi i32 {}\n br label %end", entries_of(count, n)));
    let results = joined(VALUES, ", ", |n| format!("[ %v{n}, %b{n} ]"));
    let body = format!(
        "switch i32 %index, label %end [ {cases} ]\n{blocks}\nend: %result = phi i32 [ -1, %entry ], {results}"
    );
    Module { globals: String::new(), body, count }
}

/// LLVM wants an entry for each edge.
fn entries_of(count: u32, n: u32) -> String {
    joined((0..count).filter(|&index| value(index) == n).count() as u32, ", ", |_| format!("[ {n}, %entry ]"))
}

fn phi() -> Module {
    let count = 17_000;
    let cases = joined(count, "\n", |index| format!("i32 {index}, label %b{index}"));
    let blocks = joined(count, "\n", |index| format!("b{index}: br label %end"));
    let results = joined(count, ", ", |index| format!("[ {}, %b{index} ]", value(index)));
    let body = format!(
        "switch i32 %index, label %end [ {cases} ]\n{blocks}\nend: %result = phi i32 [ -1, %entry ], {results}"
    );
    Module { globals: String::new(), body, count }
}

fn table(count: u32, ty: &str, [open, close]: [char; 2]) -> Module {
    let elements = joined(count, ", ", |index| format!("i32 {}", value(index)));
    let body = "%at = getelementptr i32, ptr addrspace(2) @table, i32 %index\n%result = load i32, ptr addrspace(2) %at";
    Module {
        globals: format!("@table = addrspace(2) constant {ty} {open}{elements}{close}"),
        body: body.into(),
        count,
    }
}

fn array() -> Module {
    table(140_000, "[140000 x i32]", ['[', ']'])
}

fn structure() -> Module {
    table(70_000, &format!("{{ {} }}", joined(70_000, ", ", |_| "i32".into())), ['{', '}'])
}

fn run(Module { globals, body, count }: Module) -> Result<()> {
    let text = format!(
        "target triple = \"spir64\"
        {globals}
        define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
        entry:
          %word = load i32, ptr addrspace(1) %in
          %index = urem i32 %word, {count}
          {body}
          store i32 %result, ptr addrspace(1) %out
          ret void
        }}"
    );
    let scratch = tempfile::tempdir()?;
    let (llvm, spirv) = (scratch.path().join("long.ll"), scratch.path().join("long.spv"));
    fs::write(&llvm, text)?;
    tools::run(Command::new(LLSPV).arg("--spirv-max-version=1.4").arg(&llvm))?;
    tools::run(tools::command("spirv-val")?.arg(&spirv))?;
    let (found, expected) =
        (Launch::new(&spirv, 1).run(Driver::IntelCpu, LLSPV)?.words[0], value(INPUT % count));
    ensure!(found == expected, "the kernel wrote {found}, not {expected}");
    Ok(())
}

fn main() {
    device::serve_if_asked();
    let tests = [("switch", switch as fn() -> Module), ("phi", phi), ("array", array), ("struct", structure)];
    let trials = tests
        .map(|(name, make)| tools::trial(name, ["spirv-val", Driver::IntelCpu.name()], move || run(make())));
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit()
}
