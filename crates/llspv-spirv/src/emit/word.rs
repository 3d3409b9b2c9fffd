//! The words of an instruction whose ids are still symbols.

use bstr::ByteSlice;
use llspv_grammar::{BuiltIn, Capability, Entry, Opcode, OperandKind, Version};
use llspv_ir::{Const, Error, FuncId, Literal, Md, Result, Strings, Symbol, Type};
use smallvec::SmallVec;

/// One word of an instruction, or what stands for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Word {
    /// A word that is final: a literal, or an id that the linker has given.
    Raw(u32),
    /// An enumerant or a mask, which may need a capability.
    Enumerant(OperandKind, u32),
    /// A literal string, of any number of words.
    String(Symbol),
    /// No word: the instruction needs this capability.
    Needs(Capability),
    /// No word: the instruction needs this version.
    NeedsVersion(Version),
    /// No word: the module has an instruction with this opcode.
    NeedsOpcode(Opcode),
    /// An id of the function being written.
    Local(u32),
    Type(Type),
    /// A pointer type with its pointee, even where other pointers are untyped.
    TypedPointer(Type),
    /// The type of the function being written, whose `byval` and `sret` pointers are always typed.
    SignatureOf(FuncId),
    /// One of [`Code::arrays`](super::code::Code::arrays).
    Array(u32),
    /// A private pointer to one of [`Code::arrays`](super::code::Code::arrays).
    ArrayPointer(u32),
    Const(Const),
    Function(FuncId),
    /// The input variable for a built-in value of this type.
    BuiltIn(BuiltIn, Type),
    /// The OpenCL.std instruction set.
    OpenClStd,
    /// A list of alias scopes.
    AliasScopes(Md),
}

pub type Words = SmallVec<[Word; 8]>;

/// The instruction for a decoration with these operands.
pub fn decorating_opcode(operands: &[Word]) -> Opcode {
    let takes_ids = operands.iter().any(|word| matches!(word, Word::Const(_) | Word::AliasScopes(_)));
    if takes_ids { Opcode::DecorateId } else { Opcode::Decorate }
}

/// The operands of a decoration or a mode. One that is an enumerant may have needs of its own.
pub fn literals(of: &Entry, literals: &[Literal]) -> Words {
    let word = |(place, literal): (usize, &Literal)| match *literal {
        Literal::Word(word) => {
            of.parameters().get(place).map_or(Word::Raw(word), |it| Word::Enumerant(it.kind, word))
        }
        Literal::String(text) => Word::String(text),
        Literal::Constant(constant) => Word::Const(constant),
    };
    literals.iter().enumerate().map(word).collect()
}

/// The bytes of a string, if SPIR-V can hold them.
pub fn string_bytes(strings: &Strings, text: Symbol) -> Result<&[u8]> {
    let text = &strings[text];
    if text.find_byte(0).is_some() || str::from_utf8(text).is_err() {
        let message = format_args!("{text:?} cannot be a SPIR-V string, which is UTF-8 with no zero byte");
        return Err(Error::unsupported(message).with_hint("rename it"));
    }
    Ok(text)
}
