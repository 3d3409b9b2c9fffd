//! A child process that runs one module after another, since PoCL takes longer to start than to build a small one.
//!
//! It reads the name of a module from each line of its input, and answers with a line of words. It ends at any error.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{self, Child, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use super::drivers::Session;
use super::{Host, Launch, Place, WORDS_LABEL, host, parse_words, print_words};

pub(super) const FLAG: &str = "--run-kernels";
/// For each module.
const MOST_TIME: Duration = Duration::from_secs(30);

/// Runs modules as [`Launch::new`] does.
pub struct Worker {
    child: Child,
    errors: NamedTempFile,
    session: Session,
}

impl Worker {
    /// `llspv` is the program under test, with which PoCL reads the modules. `settings` are for the driver's environment.
    pub fn start(place: Place, words: usize, llspv: &Path, settings: &[(&str, &str)]) -> Result<Self> {
        let (session, errors) = (place.prepare(llspv)?, NamedTempFile::new()?);
        let mut command = session.command_without_limit(&env::current_exe()?);
        command.envs(settings.iter().copied());
        command.args([FLAG, &words.to_string()]).stderr(File::options().append(true).open(&errors)?);
        Ok(Self { child: command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?, errors, session })
    }

    /// Gives the output buffer. After an error the worker is of no more use.
    pub fn run(&mut self, module: &Path) -> Result<Vec<u32>> {
        self.errors.as_file().set_len(0)?;
        writeln!(self.child.stdin.as_mut().context("the worker has ended")?, "{}", module.display())?;
        let mut lines =
            BufReader::new(self.child.stdout.as_mut().context("the worker has no output")?).lines();
        let Some(line) = lines.find(|line| !matches!(line, Ok(line) if !line.starts_with(WORDS_LABEL)))
        else {
            let status = self.child.wait()?;
            bail!("the driver ends with {status}\n{}", String::from_utf8_lossy(&fs::read(&self.errors)?));
        };
        self.session.check_reader()?;
        parse_words(&line?)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // This closes its input, at which it ends.
        _ = self.child.wait();
    }
}

pub(super) fn serve(words: usize) -> Result<()> {
    let host = Host::open()?;
    for module in io::stdin().lines() {
        let (_running, finished) = mpsc::channel::<()>();
        thread::spawn(move || {
            if finished.recv_timeout(MOST_TIME) == Err(RecvTimeoutError::Timeout) {
                eprintln!("it took over {MOST_TIME:?}");
                process::abort()
            }
        });
        print_words(&host::run(&host, &Launch::new(Path::new(&module?), words))?);
    }
    Ok(())
}
