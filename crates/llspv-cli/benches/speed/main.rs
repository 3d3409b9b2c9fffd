//! Times the whole program and its stages. `cargo bench --bench speed` runs every part, and `cargo bench --bench speed -- PART` one:
//!
//! - `peer`: beside `llvm-spirv`, on real programs, in both directions. It also draws a chart.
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

const PEER: &str = "llvm-spirv-22";

/// It comes from a later Debian, with its own loader and libraries.
fn peer() -> Command {
    let root = tools::home().join("peer/usr");
    let libraries = root.join(format!("lib/{}-linux-gnu", env::consts::ARCH));
    let mut command = Command::new(root.join("bin/ld.so"));
    command.arg("--library-path").arg(libraries).arg(root.join("bin").join(PEER));
    command
}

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
        for arguments in [&["hashcat.bc"][..], &["-r", "hashcat.spv"]] {
            println!("llspv {}", arguments.join(" "));
            llspv().args(arguments).args(["-o", "out", "--jobs=1", "--time-passes"]).status()?;
        }
    }
    if is_wanted("growth") { growth::report() } else { Ok(()) }
}

/// Prints a table, and gives back how many times faster llspv is on each input.
fn beside_peer() -> Result<Vec<(String, f64)>> {
    let inputs = [
        ("one kernel", "small", 51),
        ("libclc", "libclc", 7),
        ("libclc ten times", "libclc10", 3),
        ("darktable at -O2", "darktable", 15),
        ("darktable at -O0 -g", "darktable-debug", 15),
        ("hashcat", "hashcat", 3),
    ];
    println!("| Input | llspv | on one thread | {PEER} | Times faster |\n|---|--:|--:|--:|--:|");
    let (mut ratios, mut of_programs) = (Vec::new(), Vec::new());
    for (direction, flags, suffix) in [("", &[][..], "bc"), (", reverse", &["-r"], "spv")] {
        for (name, stem, runs) in inputs {
            let on_input = |mut command: Command, more: &[&str]| {
                command.args(flags).arg(format!("{stem}.{suffix}")).args(more).args(["-o", "out"]);
                command
            };
            let commands = [on_input(llspv(), &[]), on_input(llspv(), &["--jobs=1"]), on_input(peer(), &[])];
            let [ours, alone, theirs] = measure::interleaved(commands, runs)?;
            let ratio = theirs.time.div_duration_f64(ours.time);
            println!(
                "| {name}{direction} | {ours} | {} | {theirs} | {ratio:.0} |",
                Cost::milliseconds(alone)
            );
            ratios.push((format!("{name}{direction}"), ratio));
            of_programs.extend((stem != "small").then_some(ratio));
        }
    }
    let mean = (of_programs.iter().map(|ratio| ratio.ln()).sum::<f64>() / of_programs.len() as f64).exp();
    println!("\nBut for the one kernel, the geometric mean is {mean:.0}.");
    Ok(ratios)
}
