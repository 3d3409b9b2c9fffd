//! The module's metadata. Strings are numbered first, then constants, then the other nodes.

use llspv_ir::debug::{DebugKind, DebugNode, Field, FieldType, FieldValue};
use llspv_ir::{Attachment, Md, Metadata, Module, Type};

use super::Writer;
use super::stream::Stream;
use crate::bitcode::codes::{block, encode_signed, metadata};
use crate::bitcode::debug_layout::{
    CODES, EXPORTS_SYMBOLS, IS_LANGUAGE_NAME, IS_UNSIGNED, layout, written_header,
};

/// In bitcode, a bound that is a number is a node too.
pub(super) fn make_bounds_nodes(module: &mut Module) {
    const SIGNED_CONSTANT: u64 = 0x11;
    for id in module.metadata.ids() {
        let Some(kind) = module.debug_node(id).map(|node| node.kind) else { continue };
        for &field in kind.fields().iter().filter(|field| field.ty() == FieldType::Bound) {
            let Some(FieldValue::Int(value)) = module.debug_node(id).map(|node| node.get(field)) else {
                continue;
            };
            let bound = module.metadata.push(match kind {
                DebugKind::GenericSubrange => Metadata::Expression([SIGNED_CONSTANT, value].into()),
                _ => Metadata::Constant(module.int(Type::I64, value)),
            });
            if let Metadata::Debug(node) = &mut module.metadata[id] {
                node.set(field, bound);
            }
        }
    }
}

impl Writer<'_> {
    pub(super) fn node(&self, node: Md) -> u64 {
        let inventory = &self.prepared.inventory;
        let (strings, constants) = (&inventory.node_strings, &inventory.node_constants);
        match self.module.metadata[node] {
            Metadata::String(text) => strings.of(text),
            Metadata::Constant(constant) => strings.items.len() as u64 + constants.of(constant),
            _ => (strings.items.len() + constants.items.len()) as u64 + inventory.nodes.of(node),
        }
    }

    /// A node's number plus one, or zero for none.
    pub(super) fn optional_node(&self, node: Option<Md>) -> u64 {
        node.map_or(0, |node| self.node(node) + 1)
    }

    /// The number of an empty tuple that follows the module's own nodes, if a debug instruction needs it.
    pub(super) fn empty_tuple(&self) -> u64 {
        let inventory = &self.prepared.inventory;
        (inventory.node_strings.items.len()
            + inventory.node_constants.items.len()
            + inventory.nodes.items.len()) as u64
    }

    /// Writes a record of the number of what has the attachments, if any, and then those.
    pub(super) fn attachments(&mut self, code: u64, owner: Option<u64>, attachments: &[Attachment]) {
        if !attachments.is_empty() {
            let kinds = &self.prepared.inventory.kinds;
            let pairs = attachments
                .iter()
                .flat_map(|attachment| [kinds.of(attachment.kind), self.node(attachment.node)]);
            let numbers: smallvec::SmallVec<[u64; 16]> = owner.into_iter().chain(pairs).collect();
            self.out.record(code, &numbers);
        }
    }

    pub(super) fn metadata(&mut self) {
        let (module, inventory) = (self.module, &self.prepared.inventory);
        self.out.begin_block(block::METADATA_KINDS);
        for (number, &kind) in (0..).zip(&inventory.kinds.items) {
            self.out.text_record(metadata::KIND, &[number], &module.strings[kind]);
        }
        self.out.end_block();

        self.out.begin_block(block::METADATA);
        self.node_strings();
        for &constant in &inventory.node_constants.items {
            self.out
                .record(metadata::VALUE, &[self.ty(module.constant(constant).ty), self.constant(constant)]);
        }
        let mut numbers = Vec::new();
        for &node in &inventory.nodes.items {
            numbers.clear();
            let code = self.node_record(node, &mut numbers);
            self.out.record(code, &numbers);
        }
        if inventory.has_valueless_debug {
            self.out.record(metadata::TUPLE, &[]);
        }
        for (name, nodes) in &module.named_metadata {
            self.out.text_record(metadata::NAME, &[], &module.strings[*name]);
            self.out.record(metadata::NAMED, &nodes.iter().map(|&node| self.node(node)).collect::<Vec<_>>());
        }
        let declarations = module.live_functions().filter(|(_, function)| function.is_declaration());
        let declarations = declarations.map(|(_, function)| (function.address(), &function.attachments));
        for (address, attachments) in declarations
            .chain(module.live_globals().map(|(_, global)| (global.address(), &global.attachments)))
        {
            self.attachments(metadata::GLOBAL_ATTACHMENT, Some(self.constant(address)), attachments);
        }
        self.out.end_block();
    }

    /// One blob holds the lengths and then the bytes.
    fn node_strings(&mut self) {
        let strings = &self.prepared.inventory.node_strings.items;
        if strings.is_empty() {
            return;
        }
        let mut lengths = Stream::default();
        strings.iter().for_each(|&text| lengths.variable(self.module.strings[text].len() as u64, 6));
        let mut blob = lengths.into_bytes();
        let header = [strings.len() as u64, blob.len() as u64];
        strings.iter().for_each(|&text| blob.extend_from_slice(&self.module.strings[text]));
        self.out.blob_record(metadata::STRINGS, &header, &blob);
    }

    /// Returns the record's code.
    fn node_record(&self, node: Md, numbers: &mut Vec<u64>) -> u64 {
        const EXPRESSION_VERSION: u64 = 3;
        match &self.module.metadata[node] {
            Metadata::Location(at) => {
                let (scope, inlined_at) = (self.node(at.scope), self.optional_node(at.inlined_at));
                numbers.extend([at.distinct.into(), at.line.into(), at.column.into(), scope, inlined_at, 0]);
                metadata::LOCATION
            }
            Metadata::Expression(elements) => {
                numbers.push(EXPRESSION_VERSION << 1);
                numbers.extend(elements);
                metadata::EXPRESSION
            }
            Metadata::Debug(node) => {
                self.debug_record(node, numbers);
                CODES.iter().find(|entry| entry.1 == node.kind).map_or(0, |entry| entry.0)
            }
            contents => {
                numbers.extend(self.module.md_items(node).iter().map(|&item| self.optional_node(item)));
                if let Metadata::Tuple { distinct: true, .. } = contents {
                    metadata::DISTINCT_TUPLE
                } else {
                    metadata::TUPLE
                }
            }
        }
    }

    fn debug_record(&self, node: &DebugNode, numbers: &mut Vec<u64>) {
        let header = written_header(node.kind);
        numbers.push(header | u64::from(node.distinct));
        numbers.extend(layout(node.kind, header, usize::MAX).iter().map(|field| {
            match field.map_or(FieldValue::Absent, |field| node.get(field)) {
                FieldValue::Absent => 0,
                FieldValue::Int(value) if *field == Some(Field::AddressSpace) => value.wrapping_add(1),
                FieldValue::Int(value) => value,
                FieldValue::String(text) => self.prepared.inventory.node_strings.of(text) + 1,
                FieldValue::Node(_) if field.is_some_and(|field| field.ty() == FieldType::Size) => 0,
                FieldValue::Node(inner) => self.node(inner) + 1,
            }
        }));
        match node.kind {
            DebugKind::Namespace if node.flag(Field::ExportSymbols) => numbers[0] |= EXPORTS_SYMBOLS,
            DebugKind::Enumerator => {
                numbers[0] |= if node.flag(Field::IsUnsigned) { IS_UNSIGNED } else { 0 };
                numbers[1] = u64::BITS.into();
                numbers.push(encode_signed(node.int(Field::Value) as i64));
            }
            DebugKind::CompileUnit if node.flag(Field::LanguageName) => {
                numbers[1] = node.int(Field::LanguageName) | IS_LANGUAGE_NAME;
            }
            // Old releases refuse the version of a language, and tell an empty source from none.
            DebugKind::CompileUnit => drop(numbers.pop()),
            DebugKind::File => drop(numbers.pop_if(|source| *source == 0)),
            _ => {}
        }
    }
}
