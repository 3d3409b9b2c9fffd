//! The release of LLVM that output is for.

use llspv_ir::{Error, Remedy, Result};

/// A major release of LLVM, from 14 to 23.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Release(pub u32);

impl Release {
    pub fn has_typed_pointers(self) -> bool {
        self.0 <= 15
    }

    pub(crate) fn has_nameless_debug_variables(self) -> bool {
        self.0 >= 15
    }

    pub(crate) fn has_debug_records(self) -> bool {
        self.0 >= 19
    }

    /// An error unless this release has `what`, which came with the release `since`.
    pub(crate) fn require(self, since: u32, what: impl std::fmt::Display) -> Result<()> {
        if self.0 >= since {
            return Ok(());
        }
        Err(Error::unsupported(format_args!("LLVM {} does not have {what}", self.0))
            .with_remedy(Remedy::LlvmAtLeast(since)))
    }
}
