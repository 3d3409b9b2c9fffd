//! Tells inputs apart by their content, and names the mistake when one is of the wrong kind.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use llspv_grammar::Format;
use llspv_ir::analysis::Roots;
use llspv_ir::{Error, Module, Remedy, Result, limits};

use crate::Inspection;
use crate::diagnostic::{explain, explain_words};
use crate::pipelines::front::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Also whatever is none of the others: the reader of text says what it makes of that.
    LlvmText,
    Bitcode,
    Spirv(Format),
}

impl Kind {
    pub fn of(input: &[u8]) -> Self {
        if llspv_llvm::is_bitcode(input) {
            return Self::Bitcode;
        }
        Format::detect(input).map_or(Self::LlvmText, Self::Spirv)
    }

    pub fn is_text(self) -> bool {
        !matches!(self, Self::Bitcode | Self::Spirv(Format::Binary))
    }
}

/// The threads to spend on an input.
pub fn threads_for(bytes: usize, jobs: Option<NonZeroUsize>, inspection: &Inspection) -> NonZeroUsize {
    /// Less than this is done in about the time that threads take to start and finish.
    const BYTES_PER_THREAD: usize = 64 << 10;
    const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(256).unwrap();
    let worthwhile = NonZeroUsize::new(bytes / BYTES_PER_THREAD).filter(|count| count.get() > 1);
    let by_default = || Some(worthwhile?.min(std::thread::available_parallelism().ok()?));
    // What is printed of each function must come in order.
    jobs.or_else(by_default)
        .filter(|_| !inspection.prints())
        .map_or(NonZeroUsize::MIN, |count| count.min(MOST_THREADS))
}

pub fn check_size(bytes: usize) -> Result<(), crate::Error> {
    let error = match bytes {
        0 => Error::invalid("the input is empty"),
        1..=limits::INPUT_BYTES => return Ok(()),
        _ => Error::limit("the size of the input", format_args!("{} bytes", limits::INPUT_BYTES)),
    };
    // The error has no place, and to look for one would take a pass over the input.
    Err(explain(error, &[]))
}

/// An input on its way to SPIR-V. SPIR-V that is not taken passes for LLVM IR, whose reader names the mistake.
pub fn source(input: &[u8], takes_spirv: bool) -> Result<Source<'_>, crate::Error> {
    check_size(input.len())?;
    match Kind::of(input) {
        Kind::Spirv(_) if takes_spirv => read_spirv(input).map(Source::Spirv),
        _ => Ok(Source::Llvm(input)),
    }
}

pub fn read_llvm(input: &[u8], roots: Option<Roots>) -> Result<Module> {
    match Kind::of(input) {
        Kind::LlvmText => llspv_llvm::read_text(input),
        Kind::Bitcode => llspv_llvm::read_reached_bitcode(input, roots),
        Kind::Spirv(_) => {
            Err(Error::invalid("the input is SPIR-V, not LLVM IR").with_remedy(Remedy::TranslateToLlvm))
        }
    }
}

pub fn read_spirv(input: &[u8]) -> Result<Cow<'_, [u32]>, crate::Error> {
    check_size(input.len())?;
    let mistake = match Kind::of(input) {
        Kind::Spirv(_) => {
            return llspv_grammar::read_words(input).map_err(|error| explain_words(error, input));
        }
        Kind::Bitcode => "the input is LLVM bitcode, not SPIR-V",
        Kind::LlvmText if input.starts_with(b"\xff\xfe") || input.starts_with(b"\xfe\xff") => {
            return Err(explain(
                Error::invalid("the input is UTF-16 text").with_hint("save it as UTF-8"),
                input,
            ));
        }
        Kind::LlvmText => "the input is not SPIR-V, in binary or as text",
    };
    Err(explain(Error::invalid(mistake).with_remedy(Remedy::TranslateToSpirv), input))
}
