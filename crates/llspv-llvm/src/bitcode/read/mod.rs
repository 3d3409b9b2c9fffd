//! Reads the bitcode of LLVM 3.2 and later.
//!
//! The module's own blocks are read first, into [`Tables`] that then never change. Each function's block is
//! read against those and a shared `&Module`, and so depends on no other function's.

mod attributes;
mod body;
mod calls;
mod constants;
mod debug;
mod globals;
mod instructions;
mod metadata;
mod other_instructions;
mod record;
mod stream;
mod types;

use bstr::ByteSlice;
use llspv_ir::analysis::Roots;
use llspv_ir::{Body, Error, FuncId, IdMap, Module, Result, Symbol, SyncScope, Type, Value, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use self::attributes::AttributeLists;
use self::body::{BodyReader, ReadBody};
use self::metadata::Nodes;
use self::record::{Record, lookup};
use self::stream::{Bits, BlockInfo, Entry, RawBlock, damaged};
use super::MAGIC;
use super::codes::{self, block, entry};
use crate::intrinsics::Recogniser;

const WRAPPER_MAGIC: &[u8; 4] = b"\xde\xc0\x17\x0b";

/// Whether `bytes` start as bitcode does, with or without the wrapper that Apple's tools add.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// Reads a module from bitcode. An instruction's position is its number in its function, from zero.
pub fn read_bitcode(bytes: &[u8]) -> Result<Module> {
    read_reached_bitcode(bytes, None)
}

/// As [`read_bitcode`]. With `roots`, a body that they do not reach is not decoded, and is [`Body::unreachable`].
pub fn read_reached_bitcode(bytes: &[u8], roots: Option<Roots>) -> Result<Module> {
    if bytes.len() > limits::INPUT_BYTES {
        return Err(Error::limit("the size of the input in bytes", limits::INPUT_BYTES));
    }
    let file = File::read(unwrapped(bytes)?)?;
    let mut module = Module::default();
    module.input_bytes = bytes.len();
    let tables = Tables::read(&mut module, file)?;
    check_names(&module)?;
    read_bodies(&mut module, &tables, roots)?;
    Ok(module)
}

/// Records refer to symbols by number, so nothing else shows that two have one name.
fn check_names(module: &Module) -> Result<()> {
    let mut seen = FxHashSet::default();
    match module.symbol_names().find(|&name| name != Symbol::EMPTY && !seen.insert(name)) {
        Some(name) => Err(damaged(format_args!("two symbols are named {:?}", &module.strings[name]))),
        None => Ok(()),
    }
}

/// What follows the magic number.
fn unwrapped(mut bytes: &[u8]) -> Result<&[u8]> {
    if bytes.starts_with(WRAPPER_MAGIC) {
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let inner = word(8).zip(word(12)).and_then(|(offset, size)| bytes.get(offset..)?.get(..size));
        bytes = inner.ok_or_else(|| damaged("its wrapper points outside the file"))?;
    }
    bytes.strip_prefix(MAGIC).ok_or_else(|| match bytes {
        [] => Error::invalid("the input is empty"),
        _ => Error::invalid("the input is not LLVM bitcode"),
    })
}

/// The error for a record or value that no release up to the newest known one writes.
#[cold]
fn unknown(what: &str, number: u64) -> Error {
    Error::unsupported(format_args!("the bitcode has an unknown {what}, numbered {number}"))
        .with_hint("llspv reads LLVM up to 23: this file is from a later release, or is damaged")
}

/// The outermost blocks.
struct File<'a> {
    info: BlockInfo,
    module: RawBlock<'a>,
    strings: &'a [u8],
}

impl<'a> File<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let (mut bits, mut record) = (Bits::new(bytes), Record::default());
        let (mut info, mut module, mut strings) = (BlockInfo::default(), None, &[][..]);
        // Whatever is not a block is padding.
        while bits.remaining() > 0 && bits.fixed(2) == entry::BLOCK {
            let found = bits.block()?;
            match found.id {
                block::INFO => info.read(found)?,
                block::IDENTIFICATION => check_epoch(found, &info)?,
                block::MODULE if module.is_none() => module = Some(found),
                block::MODULE => {
                    let error = Error::unsupported("the bitcode holds more than one module");
                    return Err(error.with_hint("take one out with `llvm-modextract`"));
                }
                block::STRINGS => found.for_each_record(&info, &mut record, |_, record| {
                    strings = record.blob;
                    Ok(())
                })?,
                _ => {}
            }
        }
        Ok(Self {
            info,
            module: module.ok_or_else(|| Error::invalid("the bitcode holds no module"))?,
            strings,
        })
    }
}

fn check_epoch(identification: RawBlock, info: &BlockInfo) -> Result<()> {
    let mut producer = record::Text::new();
    identification.for_each_record(info, &mut Record::default(), |code, record| {
        match (code, record.fields().or_zero()) {
            (codes::identification::PRODUCER, _) => producer = record.fields().text(),
            (codes::identification::EPOCH, 1..) => {
                let message = format_args!("`{}` wrote the bitcode in a newer format", producer.as_bstr());
                return Err(Error::unsupported(message).with_hint("llspv reads LLVM up to 23"));
            }
            _ => {}
        }
        Ok(())
    })
}

/// A value with the type that the file gives it, which for the address of a global may lack its pointee.
#[derive(Clone, Copy)]
struct Typed {
    value: Value,
    ty: Type,
}

/// What the numbers in records refer to, outside any function.
#[derive(Default)]
struct Tables<'a> {
    info: BlockInfo,
    /// From version 1, operands count back from the instruction; from 2, names are in the string table.
    version: u64,
    types: Vec<Type>,
    attributes: AttributeLists,
    values: Vec<Typed>,
    nodes: Nodes,
    /// The kinds of attachment.
    kinds: FxHashMap<u64, Symbol>,
    scopes: Vec<SyncScope>,
    bodies: Vec<(FuncId, RawBlock<'a>)>,
}

impl<'a> Tables<'a> {
    fn read(module: &mut Module, file: File<'a>) -> Result<Self> {
        let mut record = Record::default();
        let early = blocks_before_globals(&file, &mut record)?;
        let each = |id| early.iter().copied().filter(move |inner| inner.id == id);
        let mut tables = Self { info: file.info, ..Self::default() };
        each(block::INFO).try_for_each(|info| tables.info.read(info))?;
        for types in each(block::TYPES) {
            tables.types = types::read(module, types, &tables.info)?;
        }
        for list in each(block::ATTRIBUTE_GROUPS).chain(each(block::ATTRIBUTE_LISTS)) {
            let Self { info, types, attributes, .. } = &mut tables;
            list.for_each_record(info, &mut record, |code, record| {
                attributes.add(module, types, code, record)
            })?;
        }
        let pending = globals::declare(module, &mut tables, file.module, file.strings)?;
        let each = |id| pending.blocks.iter().copied().filter(move |inner| inner.id == id);
        let (mut values, mut constants) = (std::mem::take(&mut tables.values), constants::Reader::default());
        each(block::CONSTANTS)
            .try_for_each(|list| constants.read(module, &tables, list, &mut record, &mut values))?;
        tables.values = values;
        pending.set_initializers(module, &tables)?;
        if tables.version < 2 {
            each(block::NAMES).try_for_each(|names| globals::read_names(module, &tables, names))?;
        }
        for nodes in each(block::METADATA_KINDS).chain(each(block::METADATA)) {
            metadata::read_module_block(module, &mut tables, nodes)?;
        }
        tables.read_scopes(each(block::SYNC_SCOPES).next())?;
        if pending.defined.len() != each(block::FUNCTION).count() {
            return Err(damaged("it does not have one body for each defined function"));
        }
        tables.bodies = pending.defined.iter().copied().zip(each(block::FUNCTION)).collect();
        Ok(tables)
    }

    fn read_scopes(&mut self, names: Option<RawBlock>) -> Result<()> {
        let Some(names) = names else {
            self.scopes = codes::SYNC_SCOPES[..2].to_vec();
            return Ok(());
        };
        names.for_each_record(&self.info, &mut Record::default(), |_, record| {
            self.scopes.push(SyncScope::from_name(&record.fields().text()));
            Ok(())
        })
    }

    #[inline]
    fn ty(&self, index: u64) -> Result<Type> {
        lookup(&self.types, index, "type")
    }
}

/// These hold the types and attributes that the records of globals refer to.
fn blocks_before_globals<'a>(file: &File<'a>, record: &mut Record<'a>) -> Result<Vec<RawBlock<'a>>> {
    use codes::module::{ALIAS, FUNCTION, GLOBAL, OLD_ALIAS};
    let (mut cursor, mut blocks) = (file.module.open(&file.info), Vec::new());
    loop {
        match cursor.next(record)? {
            Entry::Block(inner) => blocks.push(inner),
            Entry::Record(GLOBAL | FUNCTION | ALIAS | OLD_ALIAS) | Entry::End => return Ok(blocks),
            Entry::Record(_) => {}
        }
    }
}

fn read_bodies(module: &mut Module, tables: &Tables, roots: Option<Roots>) -> Result<()> {
    module.settle();
    let recogniser = Recogniser::new(module);
    let shared = &*module;
    let new_reader = || BodyReader::new(shared, tables, &recogniser);
    let all = match roots {
        None => llspv_ir::parallel::map(tables.bodies.clone(), new_reader, |reader, (id, block)| {
            reader.read(id, block)
        })?,
        Some(roots) => {
            let (blocks, mut reader): (IdMap<_, _>, _) =
                (tables.bodies.iter().copied().collect(), new_reader());
            let mut reached = shared
                .read_reached(roots, |id| blocks.get(id).map(|block| reader.read(id, block)).transpose())?;
            let unread = |id| ReadBody {
                body: Body::unreachable(&shared.signature(id).params),
                ..ReadBody::default()
            };
            tables
                .bodies
                .iter()
                .map(|&(id, _)| reached.slot(id).take().unwrap_or_else(|| unread(id)))
                .collect()
        }
    };
    let mut still_called = Vec::new();
    for (&(id, _), read) in tables.bodies.iter().zip(all) {
        module.set_body(id, read.body);
        module.functions[id].attachments.extend(read.attachments);
        metadata::fill_placeholders(module, read.filled);
        still_called.extend(read.still_called);
    }
    recogniser.remove_declarations(module, &still_called);
    Ok(())
}
