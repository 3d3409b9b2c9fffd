//! Intrinsics are calls in LLVM and operations in the IR. Their names and operands vary by release.

mod imports;
mod recognise;
mod spell;

pub use imports::recognise_imported_intrinsics;
pub(crate) use recognise::{DebugIntrinsic, Recogniser, make_debug_operands};
pub(crate) use spell::Speller;
