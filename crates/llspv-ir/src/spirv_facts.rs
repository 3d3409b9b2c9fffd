//! What a module says in SPIR-V's terms. Front ends spell these as metadata, in several ways.

use llspv_grammar::{Capability, Decoration, ExecutionMode, Extension, SourceLanguage};
use smallvec::SmallVec;

use crate::{Const, Symbol, Type};

/// An operand of a decoration or an execution mode.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Literal {
    Word(u32),
    String(Symbol),
    /// An `<id>` operand.
    Constant(Const),
}

/// A decoration that no LLVM attribute, flag or linkage stands for.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Decorated {
    pub kind: Decoration,
    pub operands: SmallVec<[Literal; 2]>,
}

impl Decorated {
    pub fn new(kind: Decoration, words: &[u32]) -> Self {
        Self { kind, operands: words.iter().copied().map(Literal::Word).collect() }
    }

    pub fn with_string(kind: Decoration, text: Symbol) -> Self {
        Self { kind, operands: SmallVec::from_slice(&[Literal::String(text)]) }
    }
}

/// An execution mode of a kernel.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Mode {
    pub kind: ExecutionMode,
    pub operands: SmallVec<[Literal; 3]>,
}

impl Mode {
    pub fn new(kind: ExecutionMode, words: &[u32]) -> Self {
        Self { kind, operands: words.iter().copied().map(Literal::Word).collect() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SpirvFacts {
    /// `OpSource`: the language and its version.
    pub source: Option<(SourceLanguage, u32)>,
    /// `OpSourceExtension`
    pub source_extensions: Vec<Symbol>,
    /// Each `OpString` that nothing refers to, such as `kernel_arg_type.NAME.TYPES`.
    pub strings: Vec<Symbol>,
    /// Capabilities to declare beyond those that the module's contents need.
    pub capabilities: Vec<Capability>,
    /// Extensions to declare beyond those that the module's contents need.
    pub extensions: Vec<Extension>,
    /// A struct, one of its members, and that member's decoration.
    pub member_decorations: Vec<(Type, u32, Decorated)>,
    /// Specialisation constants to declare even if nothing uses them: a driver refuses a value for an id that it lacks.
    pub spec_constants: Vec<Const>,
}
