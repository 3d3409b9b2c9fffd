//! Counts what became of each program, and of each build on each route.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Mutex;

use crate::build::Fate;
use crate::routes::{Route, Verdict};

#[derive(Default)]
pub struct Tally {
    programs: Mutex<BTreeMap<Fate, usize>>,
    runs: Mutex<Vec<(Route, &'static str)>>,
}

impl Tally {
    pub fn count_program(&self, fate: Fate) {
        *self.programs.lock().unwrap().entry(fate).or_default() += 1;
    }

    pub fn count_run(&self, route: Route, verdict: &Verdict) {
        self.runs.lock().unwrap().push((route, verdict.label()));
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (fate, count) in self.programs.lock().unwrap().iter() {
            let fate = match fate {
                Fate::Built => "built",
                Fate::Trivial => "discarded: next to empty",
                Fate::Endless => "discarded: does not end on the host",
                Fate::Undefined => "discarded: undefined behaviour on the host",
                Fate::NotOpenCl => "discarded: not OpenCL C",
                Fate::ClangCrashes => "discarded: clang crashes",
            };
            writeln!(f, "{count:>6} {fate}")?;
        }
        let runs = self.runs.lock().unwrap();
        if !runs.is_empty() {
            writeln!(f, "\n{:10}{}", "", Verdict::LABELS.map(|label| format!("{label:>14}")).concat())?;
        }
        for route in Route::all().filter(|&route| runs.iter().any(|run| run.0 == route)) {
            let count = |label| runs.iter().filter(|&&run| run == (route, label)).count();
            writeln!(
                f,
                "{route:10}{}",
                Verdict::LABELS.map(|label| format!("{:14}", count(label))).concat()
            )?;
        }
        Ok(())
    }
}
