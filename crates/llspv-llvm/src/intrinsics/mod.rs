//! Intrinsics are calls in LLVM and operations in the IR. Their names and operands vary by release.

mod recognise;
mod spell;

pub(crate) use recognise::{DebugIntrinsic, Recogniser, make_debug_operands};
pub(crate) use spell::Speller;
