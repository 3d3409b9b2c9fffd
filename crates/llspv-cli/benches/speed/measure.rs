//! The time and the peak memory of whole processes.

use std::fmt::{self, Display};
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use llspv_testing::tools;

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub kibibytes: u64,
}

impl Cost {
    pub fn milliseconds(self) -> String {
        format!("{:.1} ms", self.time.as_secs_f64() * 1e3)
    }
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} MiB", self.milliseconds(), self.kibibytes.div_ceil(1024))
    }
}

/// The median cost of each command. They take turns, so that a busy machine slows all alike.
pub fn interleaved<const N: usize>(mut commands: [Command; N], runs: usize) -> Result<[Cost; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..runs {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            ensure!(command.status()?.success(), "{command:?} failed");
            times.push(start.elapsed());
        }
    }
    let mut costs = [Cost { time: Duration::ZERO, kibibytes: 0 }; N];
    for ((cost, command), mut times) in costs.iter_mut().zip(&commands).zip(times) {
        times.sort();
        *cost = Cost { time: times[runs / 2], kibibytes: peak_memory(command)? };
    }
    Ok(costs)
}

/// A child's peak starts at its parent's, so the parent is GNU `time`, which is small.
fn peak_memory(command: &Command) -> Result<u64> {
    tools::run(
        tools::command("time")?
            .args(["-f", "%M", "-o", "peak"])
            .arg(command.get_program())
            .args(command.get_args()),
    )?;
    Ok(fs::read_to_string("peak")?.trim().parse()?)
}
