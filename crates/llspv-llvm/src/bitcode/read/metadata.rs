//! Blocks of metadata, of the module or of one function.

use llspv_ir::{Attachment, Error, Location, Md, Metadata, Module, Result, Type, limits};
use rustc_hash::FxHashMap;

use super::constants::lookup_constant;
use super::record::{Fields, Record, lookup, missing};
use super::stream::{Bits, RawBlock, damaged};
use super::{Tables, Typed, unknown};
use crate::bitcode::codes::metadata;
use crate::bitcode::debug_layout::CODES;

/// What a metadata number stands for.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Node(Md),
    /// The number of a function-local value.
    Local(u64),
    /// `DIArgList`: a range of [`Nodes::arguments`].
    Arguments(u32, u32),
}

#[derive(Clone, Default)]
pub(super) struct Nodes {
    pub items: Vec<Item>,
    pub arguments: Vec<u64>,
    /// The placeholders of nodes that are used before their record.
    awaited: FxHashMap<u64, Md>,
    /// Nodes that were referred to before they were defined, each with its placeholder. They are stored later,
    /// since the module cannot be changed while threads share it.
    pub filled: Vec<(Md, Metadata)>,
    /// An instruction states its location in full, even if an equal one is a node.
    locations: FxHashMap<Location, Md>,
}

pub(super) fn fill_placeholders(module: &mut Module, filled: Vec<(Md, Metadata)>) {
    for (placeholder, contents) in filled {
        module.metadata[placeholder] = contents;
    }
}

impl Nodes {
    /// Forgets what a function added to the module's nodes.
    pub(super) fn reset_to(&mut self, module: &Self) {
        self.items.truncate(module.items.len());
        self.arguments.truncate(module.arguments.len());
        self.locations.clear();
        // The next clearing takes time in proportion to the capacity.
        self.locations.shrink_to(1 << 10);
    }

    /// A node whose record has been read.
    #[inline]
    pub(super) fn get(&self, index: u64) -> Result<Md> {
        match lookup(&self.items, index, "metadata node")? {
            Item::Node(node) => Ok(node),
            _ => Err(missing("metadata node", index)),
        }
    }

    pub(super) fn location(&mut self, module: &Module, tables: &Tables, location: Location) -> Md {
        let new = || module.metadata.push(Metadata::Location(location));
        let outside = tables.nodes.locations.get(&location).copied();
        outside.unwrap_or_else(|| *self.locations.entry(location).or_insert_with(new))
    }

    pub(super) fn check_complete(&self) -> Result<()> {
        self.awaited.keys().min().map_or(Ok(()), |&index| Err(missing("metadata node", index)))
    }

    /// Pairs of a kind and a node.
    pub(super) fn attachments(
        &self,
        tables: &Tables,
        fields: Fields,
    ) -> impl Iterator<Item = Result<Attachment>> {
        fields.0.chunks_exact(2).map(|pair| {
            let kind = *tables.kinds.get(&pair[0]).ok_or_else(|| missing("kind of attachment", pair[0]))?;
            Ok(Attachment { kind, node: self.get(pair[1])? })
        })
    }
}

pub(super) fn read_module_block(module: &mut Module, tables: &mut Tables, block: RawBlock) -> Result<()> {
    let mut nodes = std::mem::take(&mut tables.nodes);
    let mut kinds = Vec::new();
    let mut name = None;
    block.for_each_record(&tables.info, &mut Record::default(), |code, record| {
        let mut fields = record.fields();
        match code {
            metadata::KIND => kinds.push((fields.next()?, module.strings.intern(fields.text()))),
            metadata::NAME => name = Some(module.strings.intern(fields.text())),
            metadata::NAMED => {
                let name = name.take().ok_or_else(|| damaged("named metadata has no name"))?;
                let listed = fields.0.iter().map(|&index| nodes.get(index)).collect::<Result<_>>()?;
                module.named_metadata.push((name, listed));
            }
            metadata::GLOBAL_ATTACHMENT => {
                let address = lookup_constant(&tables.values, fields.next()?)?;
                let attachments: Vec<_> = nodes.attachments(tables, fields).collect::<Result<_>>()?;
                if let Some(id) = module.as_function(address) {
                    module.functions[id].attachments.extend(attachments);
                } else if let Some(id) = module.as_global(address) {
                    module.globals[id].attachments.extend(attachments);
                }
            }
            _ => NodeReader { module, tables, values: &tables.values, nodes: &mut nodes }
                .record(code, record)?,
        }
        Ok(())
    })?;
    nodes.check_complete()?;
    fill_placeholders(module, std::mem::take(&mut nodes.filled));
    tables.kinds.extend(kinds);
    tables.nodes = nodes;
    Ok(())
}

/// Reads the records that define nodes.
pub(super) struct NodeReader<'r> {
    pub module: &'r Module,
    pub tables: &'r Tables<'r>,
    pub values: &'r [Typed],
    pub nodes: &'r mut Nodes,
}

impl NodeReader<'_> {
    pub(super) fn record(&mut self, code: u64, record: &Record) -> Result<()> {
        let mut fields = record.fields();
        let contents = match code {
            metadata::INDEX_OFFSET | metadata::INDEX => return Ok(()),
            metadata::STRINGS => return self.strings(fields.next()?, fields.next()?, record.blob),
            metadata::OLD_STRING => Metadata::String(self.module.strings.intern(fields.text())),
            metadata::VALUE | metadata::OLD_LOCAL if let &[_, value] = fields.0 => {
                match lookup_constant_or_local(self.values, value) {
                    Some(constant) => Metadata::Constant(constant),
                    None => return self.add_local(Item::Local(value)),
                }
            }
            metadata::ARGUMENTS if fields.len() > limits::DEBUG_VALUES => {
                return Err(Error::limit("the number of values in a `DIArgList`", limits::DEBUG_VALUES));
            }
            metadata::ARGUMENTS => {
                let start = self.nodes.arguments.len() as u32;
                self.nodes.arguments.extend(fields.0);
                return self.add_local(Item::Arguments(start, self.nodes.arguments.len() as u32));
            }
            metadata::TUPLE | metadata::DISTINCT_TUPLE => {
                let items = fields.0.iter().map(|&number| self.optional(number)).collect::<Result<_>>()?;
                Metadata::Tuple { distinct: code == metadata::DISTINCT_TUPLE, items }
            }
            metadata::OLD_TUPLE => {
                let items = fields.0.chunks_exact(2).map(|pair| self.old_item(pair[0], pair[1]));
                Metadata::Tuple { distinct: false, items: items.collect::<Result<_>>()? }
            }
            metadata::LOCATION => Metadata::Location(Location {
                distinct: fields.next()? & 1 == 1,
                line: fields.next()? as u32,
                column: fields.next()?.try_into().unwrap_or(0),
                scope: self.node(fields.next()?)?,
                inlined_at: self.optional(fields.next()?)?,
            }),
            metadata::EXPRESSION => fields.next().map(|_| Metadata::Expression(fields.0.into()))?,
            metadata::FIXED_POINT_TYPE => self.debug_node(llspv_ir::debug::DebugKind::BasicType, fields)?,
            // Nothing in SPIR-V's debug information corresponds to these.
            metadata::ASSIGN_ID
            | metadata::OBJC_PROPERTY
            | metadata::SUBRANGE_TYPE
            | metadata::GENERIC
            | metadata::OLD_LOCAL => {
                Metadata::Tuple { distinct: fields.or_zero() & 1 == 1, items: [].into() }
            }
            _ => match CODES.iter().find(|entry| entry.0 == code) {
                Some(&(_, kind)) => self.debug_node(kind, fields)?,
                None => return Err(unknown("kind of metadata", code)),
            },
        };
        self.add(contents);
        Ok(())
    }

    fn add(&mut self, contents: Metadata) {
        let location = if let Metadata::Location(location) = contents { Some(location) } else { None };
        let node = match self.nodes.awaited.remove(&(self.nodes.items.len() as u64)) {
            Some(placeholder) => {
                self.nodes.filled.push((placeholder, contents));
                placeholder
            }
            None => self.module.metadata.push(contents),
        };
        self.nodes.locations.extend(location.map(|location| (location, node)));
        self.nodes.items.push(Item::Node(node));
    }

    /// A node that refers to a local value this way keeps its placeholder, an empty tuple.
    fn add_local(&mut self, item: Item) -> Result<()> {
        self.nodes.awaited.remove(&(self.nodes.items.len() as u64));
        self.nodes.items.push(item);
        Ok(())
    }

    /// `blob` holds the lengths, and from `offset` on the bytes.
    fn strings(&mut self, count: u64, offset: u64, blob: &[u8]) -> Result<()> {
        let malformed = || damaged("the metadata strings are malformed");
        let split = usize::try_from(offset).ok().and_then(|offset| blob.split_at_checked(offset));
        let (lengths, mut bytes) = split.ok_or_else(malformed)?;
        let mut lengths = Bits::new(lengths);
        for _ in 0..count {
            let len = usize::try_from(lengths.variable(6)).ok().filter(|_| !lengths.is_past_end());
            let text = len.and_then(|len| bytes.split_off(..len)).ok_or_else(malformed)?;
            self.add(Metadata::String(self.module.strings.intern(text)));
        }
        Ok(())
    }

    /// A node, which may be a forward reference.
    fn node(&mut self, index: u64) -> Result<Md> {
        if index < self.nodes.items.len() as u64 {
            return self.nodes.get(index);
        }
        Ok(*self.nodes.awaited.entry(index).or_insert_with(|| self.module.new_md_tuple([])))
    }

    /// A node's number plus one, or zero for none.
    pub(super) fn optional(&mut self, number: u64) -> Result<Option<Md>> {
        number.checked_sub(1).map(|index| self.node(index)).transpose()
    }

    /// Before LLVM 3.6, nodes were values.
    fn old_item(&mut self, ty: u64, index: u64) -> Result<Option<Md>> {
        match self.tables.ty(ty)? {
            Type::VOID => Ok(None),
            Type::METADATA => self.node(index).map(Some),
            _ => lookup_constant(self.values, index)
                .map(|constant| Some(self.module.new_md_constant(constant))),
        }
    }
}

/// `None` for a parameter, or for an instruction, which has not been read yet.
fn lookup_constant_or_local(values: &[Typed], index: u64) -> Option<llspv_ir::Const> {
    values.get(usize::try_from(index).ok()?)?.value.as_const()
}
