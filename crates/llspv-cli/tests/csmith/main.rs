//! Csmith's random programs, which are not of our making. A seed gives one program, and a [plan](plan) that says how
//! to compile and translate it. Its checksum on each [route](routes) must be that of the program compiled for the host.
//!
//! A few seeds run by default. `LLSPV_SEEDS` names others:
//!
//! ```text
//! scripts/install-tools --campaign
//! LLSPV_SEEDS=0..2000 cargo test --test csmith
//! ```
//!
//! A seed whose compiler is missing shows as ignored. A tally of all routes comes last. A seed
//! that fails keeps its files, with the commands that made them in `commands`.
//!
//! `LLSPV_ROUTES=host,rusticl` leaves the other routes out, and `LLSPV_PROGRAM` names another build of llspv to test.

mod build;
mod drivers;
mod folder;
mod host;
mod plan;
mod routes;
mod source;
mod tally;

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv_testing::{device, seeds, tools};

use build::Build;
use drivers::Drivers;
use folder::Folder;
use host::Host;
use plan::Plan;
use routes::Route;
use tally::Tally;

const DEFAULT_SEEDS: Range<u64> = 0..16;
const NEEDS: [&str; 6] = ["clang-22", "csmith", "llc-22", "opt-22", "spirv-opt", "spirv-val"];

/// What all seeds share.
struct Campaign {
    llspv: PathBuf,
    routes: Vec<Route>,
    host: Host,
    drivers: Drivers,
    tally: Tally,
}

fn main() -> Result<()> {
    device::serve_if_asked();
    let campaign = Arc::new(Campaign {
        llspv: env::var_os("LLSPV_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_llspv").into()).into(),
        routes: match env::var("LLSPV_ROUTES") {
            Ok(names) => names.split(',').map(str::parse).collect::<Result<_>>()?,
            Err(_) => Route::all().collect(),
        },
        host: Host::new()?,
        drivers: Drivers::default(),
        tally: Tally::default(),
    });
    let trials = seeds::chosen(DEFAULT_SEEDS)?.map(|seed| trial(Plan::new(seed), campaign.clone())).collect();
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    print!("{}", campaign.tally);
    // To exit would leave its files behind.
    drop(campaign);
    conclusion.exit()
}

fn trial(plan: Plan, campaign: Arc<Campaign>) -> Trial {
    let (name, clang) = (plan.to_string(), format!("clang-{}", plan.release));
    let test = move || tools::in_scratch_folder(|scratch| campaign.run(&plan, scratch));
    // CI does not install clang 23, so its lack is no failure even there.
    match tools::find(&clang) {
        None if clang != NEEDS[0] => {
            tools::trial(name, [], test).with_ignored_flag(true).with_kind(format!("needs {clang}"))
        }
        _ => tools::trial(name, NEEDS, test),
    }
}

impl Campaign {
    fn run(&self, plan: &Plan, scratch: &Path) -> Result<()> {
        let folder = Folder::new(scratch, &self.llspv);
        let build = Build::new(plan, &folder, &self.host, &self.tally)?;
        let mut failures = Vec::new();
        for &route in &self.routes {
            let verdict = route.run(&build, &self.drivers);
            self.tally.count_run(route, &verdict);
            if let Some(error) = verdict.failure() {
                failures.push(format!("seed {} on {route} {}: {error:#}", plan.seed, verdict.label()));
            }
        }
        ensure!(failures.is_empty(), "\n{}", failures.join("\n"));
        Ok(())
    }
}
