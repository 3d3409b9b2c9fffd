//! Many inputs in one process.

use std::collections::HashMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::files::{self, Protected};
use crate::job::Job;

/// Each input with its output, or else what is wrong with the command line.
pub fn plan<'a>(job: &Job, inputs: &'a [PathBuf], folder: &Path) -> Result<Vec<(&'a Path, PathBuf)>, String> {
    let mut sources = HashMap::new();
    let mut pair = |input: &'a PathBuf| {
        let named = job.output_for(input);
        let Some(name) = named.file_name().filter(|_| !files::is_standard(&named)) else {
            return Err(format!(
                "--out-dir needs an output file for each input, and {input:?} would have none"
            ));
        };
        let output = folder.join(name);
        match sources.insert(output.clone(), input) {
            Some(earlier) => Err(format!("{earlier:?} and {input:?} would both be written to {output:?}")),
            None => Ok((input.as_path(), output)),
        }
    };
    inputs.iter().map(&mut pair).collect()
}

/// Does every file, whatever becomes of the others. A failure has their reports, in the order of the inputs.
pub fn run(
    job: &Job,
    files: &[(&Path, PathBuf)],
    folder: &Path,
    protected: &Protected,
    jobs: Option<NonZeroUsize>,
) -> Result<(), String> {
    const STACK_BYTES: usize = 8 << 20;
    fs::create_dir_all(folder).map_err(|error| format!("error: cannot make {folder:?}: {error}"))?;
    let count = jobs.map_or(0, |jobs| jobs.get().min(files.len()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| format!("error: cannot start threads: {error}"))?;
    // It is drawn only on a terminal.
    let progress = ProgressBar::new(files.len() as u64);
    let failure = |(input, output): &(&Path, PathBuf)| {
        let result = job.run_on_file(input, output, protected);
        progress.inc(1);
        result.err()
    };
    let reports: Vec<String> = pool.install(|| files.par_iter().filter_map(failure).collect());
    progress.finish_and_clear();
    match reports.len() {
        0 => Ok(()),
        failed => {
            Err(format!("{}\n\nerror: {failed} of {} inputs failed", reports.join("\n\n"), files.len()))
        }
    }
}
