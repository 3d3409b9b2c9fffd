//! Watching passes at work.

use std::str::FromStr;
use std::sync::PoisonError;

use llspv_passes::Watch;

use super::{ParseError, Timings};
use crate::pipelines;

/// The name of a pass, such as `"vectors"`. Names are for people who work on llspv, and may change.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct PassName(&'static str);

impl FromStr for PassName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let known = || pipelines::names().collect::<Vec<_>>().join(", ");
        let name = pipelines::names().find(|&name| name == text);
        name.map(Self).ok_or_else(|| ParseError(format!("there is no such pass; there are {}", known())))
    }
}

impl PassName {
    /// Every pass, in the order that they run: to SPIR-V, and then back.
    pub fn all() -> impl Iterator<Item = Self> {
        pipelines::names().map(Self)
    }
}

impl std::fmt::Display for PassName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

/// What to show and check of llspv's own IR as passes change it. Clones share what has been printed.
///
/// ```
/// let inspection = llspv::Inspection::new().print_after("booleans".parse()?);
/// let text = b"target triple = \"spir64\"  define i1 @f(i1 %a) { %b = add i1 %a, %a  ret i1 %b }";
/// llspv::to_spirv(text, &llspv::ToSpirv::new().inspection(inspection.clone()))?;
/// assert!(inspection.take_printed().contains("%b = xor i1 %a, %a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Inspection(Watch);

impl Inspection {
    /// Nothing is shown, and only a debug build verifies between passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prints the IR each time that a pass has run. The translation then uses one thread.
    pub fn print_after(mut self, pass: PassName) -> Self {
        self.0.print_after.push(pass.0);
        self
    }

    /// Whether the IR is verified after each pass.
    pub fn verify_each(mut self, verify: bool) -> Self {
        self.0.verify_each = verify;
        self
    }

    /// Runs only this pass and those that it needs. The output is then the IR, as text.
    pub fn only_pass(mut self, pass: PassName) -> Self {
        self.0.only = Some(pass.0);
        self
    }

    /// What has been printed since this was last called.
    pub fn take_printed(&self) -> String {
        std::mem::take(&mut self.0.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn prints(&self) -> bool {
        !self.0.print_after.is_empty()
    }

    pub(crate) fn has_only_pass(&self) -> bool {
        self.0.only.is_some()
    }

    pub(crate) fn watch(&self, timings: &Timings) -> Watch {
        Watch { times: timings.0.clone(), ..self.0.clone() }
    }
}
