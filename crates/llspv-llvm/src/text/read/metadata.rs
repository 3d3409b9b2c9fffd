//! Metadata nodes, attachments, and the debug instructions, whose operands are metadata.

use llspv_ir::{Attachment, Error, Flags, IdMap, Md, Metadata, Result, Type};
use rustc_hash::FxHashMap;

use super::instructions::Parsed;
use super::{Parser, Slot};
use crate::intrinsics::{DebugIntrinsic, make_debug_operands};
use crate::text::lexer::{Kind, decimal, unescape};

/// The nodes that have a number, by it.
pub(super) struct NumberedNodes {
    /// A table for the small numbers: those that a file of this size could reach by counting from zero.
    dense: IdMap<usize, Slot<Md>>,
    dense_limit: u64,
    sparse: FxHashMap<u64, Option<Slot<Md>>>,
}

impl NumberedNodes {
    pub(super) fn new(source_bytes: usize) -> Self {
        let dense_limit = (source_bytes / "!0 = !{}".len()) as u64;
        Self { dense: IdMap::default(), dense_limit, sparse: FxHashMap::default() }
    }

    fn slot(&mut self, number: u64) -> &mut Option<Slot<Md>> {
        if number < self.dense_limit {
            self.dense.slot(number as usize)
        } else {
            self.sparse.entry(number).or_default()
        }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Slot<Md>> {
        self.dense.values().chain(self.sparse.values().flatten())
    }
}

impl Parser<'_> {
    /// `!3 = …` or `!name = !{…}`
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let pos = self.pos();
        let name = self.advance().text;
        self.expect(b'=')?;
        let Some(number) = decimal(name) else { return self.named_metadata(name) };
        self.eat_word("metadata");
        let contents = self.node_contents()?;
        let value = match *self.nodes.slot(number) {
            None => self.module.metadata.push(contents),
            Some(Slot { awaited: None, .. }) => return Err(self.redefined(pos)),
            Some(Slot { value, .. }) => {
                self.module.metadata[value] = contents;
                value
            }
        };
        *self.nodes.slot(number) = Some(Slot { value, awaited: None });
        Ok(())
    }

    fn named_metadata(&mut self, name: &[u8]) -> Result<()> {
        let name = self.module.strings.intern(unescape(name));
        let mut nodes = Vec::new();
        self.expect(b'!')?;
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.node().map(|node| nodes.push(node)))?;
        match self.module.named_metadata.last_mut() {
            Some((last, earlier)) if *last == name => earlier.append(&mut nodes),
            _ => self.module.named_metadata.push((name, nodes)),
        }
        Ok(())
    }

    /// `!kind !3`
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let kind = unescape(self.take(Kind::Metadata, "a metadata attachment")?.text);
        Ok(Attachment { kind: self.module.strings.intern(kind), node: self.node()? })
    }

    /// A reference to a node, or one written in place.
    pub(super) fn node(&mut self) -> Result<Md> {
        let Some(number) = decimal(self.token.text).filter(|_| self.token.kind == Kind::Metadata) else {
            return self.node_contents().map(|contents| self.module.metadata.push(contents));
        };
        let awaited = Some(self.pos());
        self.advance();
        Ok(self
            .nodes
            .slot(number)
            .get_or_insert_with(|| Slot { value: self.module.new_md_tuple([]), awaited })
            .value)
    }

    fn node_contents(&mut self) -> Result<Metadata> {
        self.nested(|parser| {
            let distinct = parser.eat_word("distinct");
            if parser.token.kind == Kind::Metadata {
                return parser.specialised_node(distinct);
            }
            if !parser.eat(b'!') {
                return Err(parser.expected("metadata"));
            }
            if parser.token.kind == Kind::String {
                return parser.symbol().map(Metadata::String);
            }
            let mut items = Vec::new();
            parser.expect(b'{')?;
            parser.list(b'}', |parser| parser.item().map(|item| items.push(item)))?;
            Ok(Metadata::Tuple { distinct, items: items.into() })
        })
    }

    fn at_node(&self) -> bool {
        self.token.kind == Kind::Metadata || self.at(b'!') || self.word() == b"distinct"
    }

    /// `null`, a node, or a constant with its type.
    pub(super) fn item(&mut self) -> Result<Option<Md>> {
        self.eat_word("metadata");
        if self.eat_word("null") {
            Ok(None)
        } else if self.at_node() {
            self.node().map(Some)
        } else {
            self.typed_constant().map(|(_, constant)| Some(self.module.new_md_constant(constant)))
        }
    }

    /// What follows `metadata` in a call. A local value there means nothing to SPIR-V.
    pub(super) fn metadata_argument(&mut self) -> Result<Md> {
        if self.at_node() {
            return self.node();
        }
        let ty = self.ty()?;
        Ok(match self.value(ty)?.as_const() {
            Some(constant) => self.module.new_md_constant(constant),
            None => self.module.new_md_tuple([]),
        })
    }

    /// `#dbg_value(…)` and its like.
    pub(super) fn debug_record(&mut self) -> Result<Option<Parsed>> {
        let intrinsic = self.token.text.strip_prefix(b"dbg_").and_then(DebugIntrinsic::from_name);
        let intrinsic = intrinsic.ok_or_else(|| self.expected("an instruction"))?;
        let (parsed, last) = self.debug_arguments(intrinsic)?;
        Ok(parsed.map(|parsed| Parsed { location: last, ..parsed }))
    }

    /// A call of `@llvm.dbg.value` or its like, from the callee on.
    pub(super) fn debug_call(&mut self, intrinsic: DebugIntrinsic) -> Result<Option<Parsed>> {
        let (parsed, _) = self.debug_arguments(intrinsic)?;
        self.function_attributes()?;
        self.attributes.finish();
        Ok(parsed)
    }

    /// Also returns the last node among them.
    fn debug_arguments(&mut self, intrinsic: DebugIntrinsic) -> Result<(Option<Parsed>, Option<Md>)> {
        self.advance();
        let DebugIntrinsic::Describes(op) = intrinsic else {
            return self.skip_brackets(b'(', b')').map(|()| (None, None));
        };
        self.expect(b'(')?;
        self.eat_word("metadata");
        self.described_values()?;
        let mut nodes = smallvec::SmallVec::<[Md; 6]>::new();
        while self.eat(b',') {
            self.eat_word("metadata");
            if self.at_node() {
                nodes.push(self.node()?);
            } else {
                // The offset that `llvm.dbg.value` once had, or the address in `llvm.dbg.assign`.
                let ty = self.ty()?;
                self.value(ty)?;
            }
        }
        self.expect(b')')?;
        let variable = *nodes.first().ok_or_else(|| Error::invalid("a debug instruction has no variable"))?;
        make_debug_operands(&self.module, &mut self.locals.operands, variable, nodes.get(1).copied());
        Ok((Some(Parsed::new(op, Type::VOID, Flags::empty())), nodes.last().copied()))
    }

    /// A value, a `!DIArgList` of them, or an empty node for none.
    fn described_values(&mut self) -> Result<()> {
        let value = |parser: &mut Self| {
            let ty = parser.ty()?;
            parser.value(ty).map(|value| parser.locals.operands.push(value))
        };
        if self.token.kind == Kind::Metadata && self.token.text == b"DIArgList" {
            self.advance();
            self.expect(b'(')?;
            self.list(b')', value)?;
        } else if self.at_node() {
            self.node()?;
        } else {
            value(self)?;
        }
        Ok(())
    }
}
