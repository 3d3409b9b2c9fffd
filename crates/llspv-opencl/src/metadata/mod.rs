//! Metadata, to and from execution modes, decorations and what a module says of its source.

pub(crate) mod arguments;
mod constructors;
mod decorations;
pub(crate) mod kernels;
mod operands;
mod source;

use llspv_grammar::{Category, Entry, OperandKind, Quantifier};
use llspv_ir::{Error, Literal, Md, Metadata, Module, Result};

use crate::{RecogniseOptions, SpellOptions};

pub(crate) fn recognise(module: &mut Module, options: &RecogniseOptions) -> Result<()> {
    source::recognise(module)?;
    kernels::recognise_listed_modes(module)?;
    constructors::recognise(module)?;
    for id in module.functions.ids() {
        if module.functions[id].is_kernel() {
            kernels::recognise_modes(module, id).map_err(|error| module.blame(id, error))?;
            operands::check_modes(module, &module.functions[id].modes)
                .map_err(|error| module.blame(id, error))?;
            arguments::recognise(module, id, options);
        }
    }
    decorations::recognise(module)
}

pub(crate) fn spell(module: &mut Module, options: &SpellOptions) {
    let kernels: Vec<_> =
        module.live_functions().filter(|(_, function)| function.is_kernel()).map(|(id, _)| id).collect();
    source::spell(module, &kernels);
    arguments::spell(module, &kernels, options);
    constructors::spell(module, &kernels);
    kernels::spell(module, &kernels, options.environment);
    decorations::spell(module);
}

fn word(module: &Module, node: Option<Md>) -> Option<u32> {
    u32::try_from(module.md_int(node?)?).ok()
}

fn words_node(module: &Module, words: impl IntoIterator<Item = u32>) -> Md {
    module.new_md_tuple(words.into_iter().map(|word| module.new_md_constant(module.i32(word))))
}

fn add_named(module: &mut Module, name: &str, nodes: Vec<Md>) {
    if module.named_md(name).is_none() {
        module.named_metadata.push((module.strings.intern(name), nodes));
    }
}

/// The operands of a decoration or an execution mode, checked against the grammar.
fn literals<List: FromIterator<Literal>>(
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
fn literal_nodes<'a>(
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
