//! Runs one root and all its descendants, in waves.
//!
//! A wave is the commands whose events allow them to start. After it, the queue's buffer says what they enqueued and what
//! they did to events, which gives the next wave.

mod dependencies;
mod handles;
mod report;
#[cfg(test)]
mod tests;
mod wave;

use std::ops::Range;

use llspv::emulation::layout::Facts;

pub use crate::range::NdRange;
use dependencies::Dependencies;
pub use handles::Handles;
use report::Report;
pub use wave::{Step, Wave, buffer_bytes};

/// The kernels that were added to a program.
#[derive(Default)]
pub struct Children {
    /// In the order of the record.
    pub blocks: Vec<Block>,
    /// The place in the record of the kernel that stores captured times. Without it, nothing needs timing.
    pub delivery: Option<usize>,
}

pub struct Block {
    pub facts: Facts,
    pub local_parameters: usize,
}

/// What the application chose for one root.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// The bytes of commands that may be waiting to start.
    pub room: u32,
    /// Zero for none.
    pub default_queue: u32,
    pub explains_failures: bool,
}

pub struct Launch {
    /// A place in the record, or `None` for the root.
    pub child: Option<usize>,
    pub range: NdRange,
    pub local_sizes: Vec<u64>,
    literal: Vec<u8>,
}

/// When a launch started and ended, by the device's clock.
pub type Span = Range<u64>;

/// Why a root's event fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the driver failed with error {0}")]
    Driver(i32),
    #[error("the driver refused a launch with error {0}")]
    Launch(i32),
    #[error("a command waited for a user event that was set to {0}")]
    UserEvent(i32),
    #[error("a command waits for a user event that is never set, or for itself")]
    NeverSet,
    #[error(
        "the driver moved a buffer, so the pointers that a child captured were stale; use shared virtual memory"
    )]
    Moved,
    #[error("more events were set, released or profiled at once than the layer can note")]
    TooManyNotes,
    #[error("the device queue holds an invalid {0}; a kernel may have written out of bounds")]
    Corrupt(&'static str),
}

/// A device with a queue's buffer of [`buffer_bytes`].
pub trait Runner {
    /// Does the wave's writes and then its steps, in order, and reads a part of the buffer.
    fn run(&mut self, wave: &Wave, wanted: Range<u32>) -> Result<Ran, Failure>;
}

pub struct Ran {
    /// How each step went.
    pub outcomes: Vec<Result<Span, Failure>>,
    pub bytes: Vec<u8>,
}

/// A failed command ends only those that wait for it, and the first such failure is the result. After any, the buffer and
/// `handles` are of no more use.
pub fn run(
    root: NdRange,
    children: &Children,
    settings: Settings,
    handles: &mut Handles,
    runner: &mut impl Runner,
) -> Result<(), Failure> {
    let root = Launch { child: None, range: root, local_sizes: Vec::new(), literal: Vec::new() };
    let mut dependencies = Dependencies::new(root, children.delivery);
    while let Some(wave) = Wave::next(&mut dependencies, children, settings, handles) {
        let mut fetched = wave.likely_output();
        let Ran { outcomes, mut bytes } = runner.run(&wave, fetched.clone())?;
        let header = report::checked_header(&wave, &bytes, fetched.start)?;
        let output = report::output(&header);
        if output.start < fetched.start || output.end > fetched.end {
            bytes = runner.run(&Wave::default(), output.clone())?.bytes;
            fetched = output;
        }
        Report { wave: &wave, header, bytes: &bytes, start: fetched.start }.apply(
            children,
            &mut dependencies,
            handles,
        )?;
        for (step, outcome) in wave.steps.into_iter().zip(outcomes) {
            dependencies.finish(step.ticket, outcome);
        }
    }
    dependencies.named_events().for_each(|handle| handles.give_back(handle));
    dependencies.outcome()
}
