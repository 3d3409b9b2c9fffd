//! Internal to llspv: the passes from IR to IR.
//!
//! A [`Pass`] has a name, and says which [`Invariants`] it needs and leaves. A pipeline is a list of them, which a
//! [`Session`] runs. The lists themselves are in the `llspv` crate.

mod concerned;
mod control;
pub mod emulate;
pub mod fit;
pub mod for_llvm;
pub mod legalise;
pub mod link;
mod lists;
mod pass;
pub mod profile;
pub mod promotion;
mod session;
pub mod symbols;

pub use pass::{Changed, Invariants, Pass, first_out_of_order};
pub use session::{PassOptions, Session, Watch};
