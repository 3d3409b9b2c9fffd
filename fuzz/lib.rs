//! What the targets share with the mutation test.

#[path = "../crates/llspv/tests/mutations/translate.rs"]
mod translate;

pub use translate::*;
