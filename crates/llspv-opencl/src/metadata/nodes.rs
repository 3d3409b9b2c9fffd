//! Reads and writes the metadata nodes that hold numbers and literals.

use llspv_grammar::{Category, Entry, OperandKind, Quantifier};
use llspv_ir::{Error, Literal, Md, Metadata, Module, Result};

pub(super) fn word(module: &Module, node: Option<Md>) -> Option<u32> {
    u32::try_from(module.md_int(node?)?).ok()
}

pub(super) fn words_node(module: &Module, words: impl IntoIterator<Item = u32>) -> Md {
    module.new_md_tuple(words.into_iter().map(|word| module.new_md_constant(module.i32(word))))
}

/// The operands of a decoration or an execution mode, checked against the grammar.
pub(super) fn literals<List: FromIterator<Literal>>(
    module: &Module,
    entry: &Entry,
    items: &[Option<Md>],
) -> Result<List> {
    let error =
        || Error::invalid(format_args!("the metadata for {} does not have its operands", entry.name()));
    let grammar = entry.parameters();
    let repeated = grammar.last().filter(|operand| operand.quantifier == Quantifier::Any);
    if items.len() < grammar.iter().filter(|operand| operand.quantifier == Quantifier::One).count() {
        return Err(error());
    }
    let literal = |(index, &item): (usize, &Option<Md>)| {
        let kind = grammar.get(index).or(repeated)?.kind;
        match module.metadata[item?] {
            Metadata::String(text) if kind == OperandKind::LiteralString => Some(Literal::String(text)),
            Metadata::Constant(constant) if kind.category() == Category::Id => {
                Some(Literal::Constant(constant))
            }
            _ if kind == OperandKind::LiteralString => None,
            _ => word(module, item).map(Literal::Word),
        }
    };
    items.iter().enumerate().map(literal).collect::<Option<_>>().ok_or_else(error)
}

/// A decoration's or an execution mode's number and operands.
pub(super) fn literal_nodes<'a>(
    module: &'a Module,
    kind: u32,
    operands: &'a [Literal],
) -> impl Iterator<Item = Md> + 'a {
    [Literal::Word(kind)].into_iter().chain(operands.iter().copied()).map(|literal| match literal {
        Literal::Word(word) => module.new_md_constant(module.i32(word)),
        Literal::String(text) => module.metadata.push(Metadata::String(text)),
        Literal::Constant(constant) => module.new_md_constant(constant),
    })
}
