//! Writes LLVM text: a whole module, or one instruction for a message.

mod globals;
mod instructions;
mod metadata;
mod values;

use std::cell::Cell;
use std::fmt::{self, Display};

use llspv_ir::{Attrs, Block, Error, FuncId, Inst, Md, Module, Result, Type, limits};
use rustc_hash::FxHashMap;

use self::instructions::BodyPrinter;
use crate::Release;
use crate::prepare::{Numbering, Prepared};

/// Writes a verified module, which up to LLVM 15 must be strictly typed.
pub fn write_text(module: Module, release: Release) -> Result<Vec<u8>> {
    let prepared = Prepared::new(module, release)?;
    let printer = Printer::new(&prepared.module, Some(&prepared));
    let limit =
        prepared.module.input_bytes.saturating_mul(limits::TEXT_GROWTH).saturating_add(limits::TEXT_BYTES);
    let mut output = Bounded { text: String::new(), limit };
    fmt::write(&mut output, format_args!("{}", fmt::from_fn(|f| printer.module(f, &prepared)))).map_err(
        |_| {
            Error::limit("the size of the LLVM text", format_args!("{limit} bytes"))
                .with_hint("write bitcode, which states each type and constant only once")
        },
    )?;
    Ok(output.text.into_bytes())
}

/// A buffer for text, in which a write past a limit fails.
struct Bounded {
    text: String,
    limit: usize,
}

impl fmt::Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.text.push_str(more);
        if self.text.len() > self.limit { Err(fmt::Error) } else { Ok(()) }
    }
}

/// A type as LLVM writes it, for a message.
pub fn print_type(module: &Module, ty: Type) -> String {
    module.show(ty).to_string()
}

/// An instruction much as LLVM writes it, for a message. The module need not be valid.
pub fn print_instruction(module: &Module, function: FuncId, inst: Inst) -> String {
    let body = module.body(function).filter(|body| inst.index() < body.inst_count());
    let printer = Printer::new(module, None);
    body.map(|body| BodyPrinter::new(&printer, body).instruction(inst).to_string()).unwrap_or_default()
}

/// A block's name or number, with its `%`.
pub fn print_block(module: &Module, function: FuncId, block: Block) -> String {
    let body = module.body(function).filter(|body| block.index() < body.blocks.len());
    let printer = Printer::new(module, None);
    body.map(|body| BodyPrinter::new(&printer, body).value(block.into()).to_string()).unwrap_or_default()
}

/// How many constants a message shows.
const CONSTANTS_IN_MESSAGE: usize = 40;

struct Printer<'p> {
    module: &'p Module,
    /// `None` for a message, which leaves out attribute groups and metadata, and shortens what is long.
    prepared: Option<&'p Prepared>,
    release: Release,
    constants_left: Cell<usize>,
    /// The numbers of what has no name.
    structs: Numbering<Type>,
    addresses: Numbering<llspv_ir::Const>,
    nodes: Numbering<Md>,
    /// The text of each group of function attributes, and which group each list has.
    groups: Vec<String>,
    group_of: FxHashMap<Attrs, usize>,
}

impl<'p> Printer<'p> {
    fn new(module: &'p Module, prepared: Option<&'p Prepared>) -> Self {
        let (structs, addresses, nodes, groups, group_of) = Default::default();
        let mut printer = Self {
            module,
            prepared,
            release: prepared.map_or(Release(23), |prepared| prepared.release),
            constants_left: Cell::new(if prepared.is_some() { usize::MAX } else { CONSTANTS_IN_MESSAGE }),
            structs,
            addresses,
            nodes,
            groups,
            group_of,
        };
        printer.number_unnamed_globals();
        if let Some(prepared) = prepared {
            printer.number_the_rest(&prepared.inventory);
        }
        printer
    }
}

/// The items, with commas between them.
fn commas<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}

/// The text, if the condition holds.
fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// Bytes between quotes.
fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "\"{}\"", escaped(bytes, |_, byte| matches!(byte, b' '..=b'~') && !b"\\\"".contains(&byte)))
    })
}

/// Bytes, of which those that are not plain where they stand become `\4A`.
fn escaped(bytes: &[u8], is_plain: impl Fn(usize, u8) -> bool) -> impl Display {
    fmt::from_fn(move |f| {
        bytes.iter().enumerate().try_for_each(|(index, &byte)| match is_plain(index, byte) {
            true => fmt::Write::write_char(f, byte.into()),
            false => write!(f, "\\{byte:02X}"),
        })
    })
}

fn is_plain_in_name(index: usize, byte: u8) -> bool {
    // At the start, a digit would make it a number, and `$` would make a label a comdat.
    super::lexer::is_name_byte(byte) && !(index == 0 && matches!(byte, b'0'..=b'9' | b'$' | b'-'))
}

/// A name without its sigil, in quotes if it needs them.
fn name(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| match str::from_utf8(bytes) {
        Ok(text) if bytes.iter().enumerate().all(|(index, &byte)| is_plain_in_name(index, byte)) => {
            f.write_str(text)
        }
        _ => quoted(bytes).fmt(f),
    })
}
