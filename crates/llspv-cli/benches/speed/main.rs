//! Times the whole program and its stages. `cargo bench --bench speed` runs every part, and `cargo bench -- PART` one:
//!
//! - `peer`: beside the installed `llvm-spirv`, in both directions. It also draws a chart.
//! - `stages`: where the time goes, on one thread.
//! - `growth`: what ten times as much of each thing costs.

mod chart;
mod growth;
mod inputs;
mod measure;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use llspv_testing::tools;

use measure::Cost;

const PEER: &str = "llvm-spirv-15";

fn llspv() -> Command {
    Command::new(env!("CARGO_BIN_EXE_llspv"))
}

fn main() -> Result<()> {
    let parts: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |part| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    fs::create_dir_all(&folder)?;
    env::set_current_dir(&folder)?;
    if is_wanted("peer") {
        inputs::make()?;
        fs::write("speed.svg", chart::bars(&beside_peer()?))?;
        println!("\nThe chart is {}\n", folder.join("speed.svg").display());
    }
    if is_wanted("stages") {
        inputs::make()?;
        for arguments in [&["libclc.bc"][..], &["-r", "libclc.spv"]] {
            println!("llspv {}", arguments.join(" "));
            llspv().args(arguments).args(["-o", "out", "--jobs=1", "--time-passes"]).status()?;
        }
    }
    if is_wanted("growth") { growth::report() } else { Ok(()) }
}

/// Prints a table, and gives back how many times faster llspv is on each input.
fn beside_peer() -> Result<Vec<(String, f64)>> {
    let rows: [(&str, &[&str], usize); 8] = [
        ("one kernel", &["small.bc"], 51),
        ("libclc", &["libclc.bc"], 7),
        ("libclc as text", &["libclc.ll"], 5),
        ("libclc ten times", &["libclc10.bc"], 3),
        ("kernels at -O2 -g", &["debug.bc"], 5),
        ("one kernel, reverse", &["-r", "small.spv"], 51),
        ("libclc, reverse", &["-r", "libclc.spv"], 7),
        ("libclc ten times, reverse", &["-r", "libclc10.spv"], 3),
    ];
    println!("| Input | llspv | on one thread | {PEER} | Times faster |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for (label, arguments, runs) in rows {
        let with_arguments = |mut command: Command, more: &[&str]| {
            command.args(arguments).args(more).args(["-o", "out"]);
            vec![command]
        };
        let mut peer = with_arguments(tools::command(PEER)?, &[]);
        if arguments[0].ends_with(".ll") {
            // The peer reads only bitcode.
            peer = vec![tools::command("llvm-as-15")?, tools::command(PEER)?];
            peer[0].args(arguments).args(["-o", "assembled.bc"]);
            peer[1].args(["assembled.bc", "-o", "out"]);
        }
        let [ours, alone, theirs] = measure::interleaved(
            [with_arguments(llspv(), &[]), with_arguments(llspv(), &["--jobs=1"]), peer],
            runs,
        )?;
        let ratio = theirs.time.div_duration_f64(ours.time);
        println!("| {label} | {ours} | {} | {theirs} | {ratio:.0} |", Cost::milliseconds(alone));
        ratios.push((label.to_owned(), ratio));
    }
    Ok(ratios)
}
