//! What only a large translation does, threads and huge pages, works where the processor is emulated.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Arguments;
use llspv_testing::tools;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_llspv");

fn the_output_is_the_same() -> Result<()> {
    let folder = TempDir::new()?;
    let input = folder.path().join("many.ll");
    let function = |i| format!("define i32 @f{i}(i32 %x) {{\n%y = mul i32 %x, {i}\nret i32 %y\n}}\n");
    fs::write(&input, (0..1000).map(function).collect::<String>())?;
    let translate = |command: &mut Command| {
        tools::run(command.args(["--triple=spirv64", "--jobs=2", "-S", "-o", "-"]).arg(&input))
    };
    let native = translate(&mut Command::new(PROGRAM))?;
    let emulated = translate(tools::command("valgrind")?.args(["--quiet", "--tool=none", PROGRAM]))?;
    ensure!(native.matches("OpIMul").count() == 1000 && emulated == native, "the output differs");
    Ok(())
}

fn main() {
    let trial = tools::trial("the_output_is_the_same", ["valgrind"], the_output_is_the_same);
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit()
}
