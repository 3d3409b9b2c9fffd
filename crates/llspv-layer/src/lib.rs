//! An OpenCL layer that fits SPIR-V to each driver, and runs device-side enqueue on drivers that lack it.
//!
//! The ICD loader calls `entry`, which turns C's arguments into safe ones; `driver` calls on to the next layer or the
//! driver. Nothing between them is `unsafe`. [`schedule`] decides which children run when, and knows nothing of OpenCL.

mod device;
mod device_queue;
#[allow(unsafe_code, reason = "calls to the driver")]
mod driver;
#[allow(unsafe_code, reason = "calls from the application")]
mod entry;
mod kernel;
mod launch;
mod program;
mod range;
mod registry;
pub mod schedule;

use std::io::Write;

/// For a fault that OpenCL can show the application only as a number.
fn complain(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "llspv layer: {message}");
}
