//! Keeps a signal from ending the program in the middle of a file, which would leave a draft behind.
//!
//! Every thread blocks the signals, and one waits for them. It lets each through once no file is being written. No
//! handler is installed, so a signal ends the program with the usual status, or stays ignored under `nohup`.

use std::sync::RwLock;

/// Shared by the threads that are writing a file.
static WRITING: RwLock<()> = RwLock::new(());

pub(super) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.read();
    write()
}

/// Must be called before any thread starts, since threads inherit what is blocked.
#[cfg(unix)]
pub fn delay_signals_while_writing() {
    use nix::sys::signal::{SigSet, Signal, raise};

    // With `SIGXFSZ` blocked, a write past the size limit is an ordinary error.
    let signals = SigSet::from_iter([
        Signal::SIGHUP,
        Signal::SIGINT,
        Signal::SIGQUIT,
        Signal::SIGTERM,
        Signal::SIGXFSZ,
    ]);
    let pass_on = move || -> nix::Result<()> {
        loop {
            let signal = signals.wait()?;
            let _no_writer = WRITING.write();
            signals.thread_unblock()?;
            raise(signal)?;
            signals.thread_block()?;
        }
    };
    // A process that may start no thread must still be able to end.
    if signals.thread_block().is_ok() && std::thread::Builder::new().spawn(pass_on).is_err() {
        let _ = signals.thread_unblock();
    }
}

#[cfg(not(unix))]
pub fn delay_signals_while_writing() {}
