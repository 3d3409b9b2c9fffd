//! The one error type of every stage.

use std::fmt::{self, Display};

use crate::{FuncId, Remedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A place in the input: a byte offset in text, a word offset in SPIR-V, or in bitcode the number of an
/// instruction within its function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Pos(u32);

impl Pos {
    pub const UNKNOWN: Self = Self(u32::MAX);

    #[inline]
    pub fn new(offset: usize) -> Self {
        u32::try_from(offset).map_or(Self::UNKNOWN, Self)
    }

    pub fn offset(self) -> Option<usize> {
        (self != Self::UNKNOWN).then_some(self.0 as usize)
    }
}

impl Default for Pos {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorKind {
    /// The input breaks the rules of its format.
    Invalid,
    /// The input is sound, but the output cannot express it, at least not with these options.
    Unsupported,
    /// The input is past one of the [`limits`](crate::limits).
    Limit,
    /// llspv broke one of its own rules.
    Bug,
}

/// What went wrong and where. It is one pointer wide, which keeps `Result`s cheap on hot paths.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    notes: Vec<String>,
    hint: Option<String>,
    remedies: Vec<Remedy>,
    pos: Pos,
    function: Option<(FuncId, String)>,
}

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            notes: Vec::new(),
            hint: None,
            remedies: Vec::new(),
            pos: Pos::UNKNOWN,
            function: None,
        }))
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// `what` (such as "the width of an integer type") is more than `limit`.
    pub fn limit(what: impl Display, limit: impl Display) -> Self {
        Self::new(ErrorKind::Limit, format_args!("{what} is over the limit of {limit}"))
    }

    pub fn bug(message: impl Display) -> Self {
        Self::new(ErrorKind::Bug, message)
    }

    /// Adds a line that says more of the cause.
    pub fn with_note(mut self, note: impl Display) -> Self {
        self.0.notes.push(note.to_string());
        self
    }

    /// Adds a way out that is a matter of options. Several are alternatives.
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedies.push(remedy);
        self
    }

    /// Gives advice in plain words. It never names an option, since each caller spells those its own way.
    pub fn with_hint(mut self, hint: impl Display) -> Self {
        self.0.hint = Some(hint.to_string());
        self
    }

    /// Gives the error a place, unless it has one: the innermost is the most exact.
    pub fn at(mut self, pos: Pos) -> Self {
        if self.0.pos == Pos::UNKNOWN {
            self.0.pos = pos;
        }
        self
    }

    /// Names the function that the error is in, unless one is named.
    pub fn in_function(mut self, id: FuncId, name: impl Display) -> Self {
        self.0.function.get_or_insert_with(|| (id, name.to_string()));
        self
    }

    /// Gives the error the place and the function's id that it has in another module. If its function is not there, the id
    /// is one that no module has.
    pub fn relocated(mut self, pos: Pos, function: Option<FuncId>) -> Self {
        self.0.pos = pos;
        if let Some((id, _)) = &mut self.0.function {
            *id = function.unwrap_or(FuncId::new(u32::MAX as usize));
        }
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    pub fn pos(&self) -> Pos {
        self.0.pos
    }

    pub fn function(&self) -> Option<(FuncId, &str)> {
        self.0.function.as_ref().map(|(id, name)| (*id, name.as_str()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl From<llspv_grammar::Unmet> for Error {
    fn from(unmet: llspv_grammar::Unmet) -> Self {
        let mut error = Self::unsupported(&unmet);
        error.0.remedies.extend(unmet.extension().map(Remedy::AllowExtension));
        error.0.remedies.extend(unmet.version().map(Remedy::AllowVersion));
        error.0.hint = unmet.advice().map(str::to_owned);
        error
    }
}
