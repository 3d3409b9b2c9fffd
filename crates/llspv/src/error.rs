//! The public error: what went wrong, where, and the way out.

use std::fmt::{self, Display};

use crate::hint::{Hint, Wording};

/// Why a translation failed. Its text never holds a control character, whatever the input held.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Box<Details>);

#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<Hint>,
    /// Which of several inputs it is in.
    pub input_name: Option<String>,
    pub function: Option<String>,
    pub line: Option<Line>,
    /// More about the place: the instruction at fault, and where it came from in the original source.
    pub notes: Vec<String>,
}

/// The line of text input that an error is in.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub number: usize,
    pub column: usize,
    /// The line's text before the place and from it, each cut short if it is long.
    pub before: String,
    pub after: String,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the rules of its format.
    Invalid,
    /// The input is sound, but the output cannot express it, at least not with these options.
    Unsupported,
    /// The input is past one of llspv's limits.
    Limit,
    /// llspv broke one of its own rules.
    Bug,
}

impl Error {
    /// Whose fault the error is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The way out, if there is one.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_ref().map(|hint| hint.neutral.as_str())
    }

    /// As [`hint`](Self::hint), with options named as a program or a binding spells them.
    pub fn hint_in(&self, wording: &dyn Wording) -> Option<String> {
        self.0.hint.as_ref().map(|hint| hint.in_words_of(wording))
    }

    /// The name of the input of [`link`](crate::link) that the error is in. A report uses this name, if there is one.
    pub fn input_name(&self) -> Option<&str> {
        self.0.input_name.as_deref()
    }

    pub(crate) fn in_input(mut self, name: &str) -> Self {
        self.0.input_name = Some(crate::diagnostic::printable(name));
        self
    }

    /// The function that the error is in.
    pub fn function(&self) -> Option<&str> {
        self.0.function.as_deref()
    }

    /// The line and column, each from 1, if the input is text.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.line.as_ref().map(|line| (line.number, line.column))
    }

    /// The whole report, for a person to read. `input_name` says what to call the input, and `colour`
    /// whether to use a terminal's escape sequences.
    pub fn report(&self, input_name: &str, colour: bool) -> String {
        crate::diagnostic::render(&self.0, self.hint(), input_name, colour)
    }

    /// As [`report`](Self::report), with a hint that names options as a program or a binding spells them.
    pub fn report_in(&self, wording: &dyn Wording, input_name: &str, colour: bool) -> String {
        crate::diagnostic::render(&self.0, self.hint_in(wording).as_deref(), input_name, colour)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.input_name(), self.line_and_column()) {
            (Some(name), Some((line, column))) => write!(f, "{name}:{line}:{column}: ")?,
            (Some(name), None) => write!(f, "{name}: ")?,
            (None, Some((line, column))) => write!(f, "{line}:{column}: ")?,
            (None, None) => {}
        }
        f.write_str(self.message())?;
        self.function().map_or(Ok(()), |function| write!(f, " (in `{function}`)"))
    }
}

impl std::error::Error for Error {}
