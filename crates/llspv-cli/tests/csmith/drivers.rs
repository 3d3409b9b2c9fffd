//! Keeps the drivers running between builds.

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use llspv_testing::device::{Driver, Place, Worker};

/// Drivers keep some memory and files for each module.
const MODULES_FOR_A_WORKER: usize = 100;
const WORDS: usize = 2;

struct Idle {
    place: Place,
    worker: Worker,
    modules_run: usize,
}

#[derive(Default)]
pub struct Drivers(Mutex<Vec<Idle>>);

impl Drivers {
    /// Gives the kernel's checksum.
    pub fn run(&self, module: &Path, place: Place, llspv: &Path) -> Result<u64> {
        let idle = self.0.lock().unwrap().extract_if(.., |idle| idle.place == place).next();
        let mut idle = match idle {
            Some(idle) => idle,
            None => Idle { place, worker: Worker::start(place, WORDS, llspv, &[])?, modules_run: 0 },
        };
        let checksum = checksum(&mut idle.worker, module)?;
        idle.modules_run += 1;
        if idle.modules_run < MODULES_FOR_A_WORKER {
            self.0.lock().unwrap().push(idle);
        }
        Ok(checksum)
    }
}

/// PoCL puts barriers of its own in loops, and may then run part of a kernel twice, as `docs/devices.md` says.
pub fn run_on_pocl_without_its_barriers(module: &Path, llspv: &Path) -> Result<u64> {
    let settings = [("POCL_FORCE_PARALLEL_OUTER_LOOP", "0")];
    checksum(&mut Worker::start(Driver::Pocl.into(), WORDS, llspv, &settings)?, module)
}

fn checksum(worker: &mut Worker, module: &Path) -> Result<u64> {
    let words = worker.run(module)?;
    Ok(u64::from(words[1]) << 32 | u64::from(words[0]))
}
