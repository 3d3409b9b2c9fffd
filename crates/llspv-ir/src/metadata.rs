//! Metadata. Nodes are not interned, and may form cycles: a reader pushes a placeholder for a node that it
//! has not met yet, and assigns to it later.

use bstr::BStr;

use crate::debug::DebugNode;
use crate::tables::define_id;
use crate::{Const, Module, Symbol};

define_id! {
    /// A metadata node.
    Md
}

#[derive(Clone, PartialEq, Debug)]
pub enum Metadata {
    String(Symbol),
    Constant(Const),
    Tuple {
        distinct: bool,
        items: Box<[Option<Md>]>,
    },
    /// `DILocation`
    Location(Location),
    /// `DIExpression`: DWARF operations, each followed by its arguments.
    Expression(Box<[u64]>),
    /// Any other `!DI…` node.
    Debug(Box<DebugNode>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Location {
    pub line: u32,
    pub column: u16,
    pub distinct: bool,
    pub scope: Md,
    pub inlined_at: Option<Md>,
}

/// A node attached to a function, a global or an instruction, as in `!reqd_work_group_size !3`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Attachment {
    pub kind: Symbol,
    pub node: Md,
}

impl Module {
    /// The named metadata with which a module lets any product and sum be fused, unless a kernel's mode forbids it.
    pub const ALLOWS_CONTRACTION: &str = "opencl.enable.FP_CONTRACT";

    pub fn new_md_string(&self, text: impl AsRef<[u8]>) -> Md {
        self.metadata.push(Metadata::String(self.strings.intern(text)))
    }

    pub fn new_md_constant(&self, constant: Const) -> Md {
        self.metadata.push(Metadata::Constant(constant))
    }

    pub fn new_md_tuple(&self, items: impl IntoIterator<Item = Md>) -> Md {
        self.metadata.push(Metadata::Tuple { distinct: false, items: items.into_iter().map(Some).collect() })
    }

    /// A distinct tuple whose first item is itself, as a loop's or an alias scope's is.
    pub fn new_md_identity(&self, rest: impl IntoIterator<Item = Md>) -> Md {
        let items = |node| [node].into_iter().chain(rest).map(Some).collect();
        self.metadata.push_with(|node| Metadata::Tuple { distinct: true, items: items(node) })
    }

    pub fn new_attachment(&self, kind: &str, node: Md) -> Attachment {
        Attachment { kind: self.strings.intern(kind), node }
    }

    /// A tuple's items; empty for any other node.
    pub fn md_items(&self, node: Md) -> &[Option<Md>] {
        match &self.metadata[node] {
            Metadata::Tuple { items, .. } => items,
            _ => &[],
        }
    }

    pub fn md_item(&self, node: Md, index: usize) -> Option<Md> {
        *self.md_items(node).get(index)?
    }

    pub fn md_string(&self, node: Md) -> Option<&BStr> {
        match self.metadata[node] {
            Metadata::String(text) => Some(&self.strings[text]),
            _ => None,
        }
    }

    pub fn md_constant(&self, node: Md) -> Option<Const> {
        match self.metadata[node] {
            Metadata::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn md_int(&self, node: Md) -> Option<u64> {
        self.as_int(self.md_constant(node)?)
    }

    /// The nodes of `!name = !{…}`.
    pub fn named_md(&self, name: &str) -> Option<&[Md]> {
        self.named_metadata.iter().find(|entry| self.strings[entry.0] == name).map(|entry| &entry.1[..])
    }

    /// Adds `!name = !{…}`, unless the module has it.
    pub fn add_named_md(&mut self, name: &str, nodes: Vec<Md>) {
        if self.named_md(name).is_none() {
            self.named_metadata.push((self.strings.intern(name), nodes));
        }
    }

    /// The first node of the given kind among `attachments`.
    pub fn attached(&self, attachments: &[Attachment], kind: &str) -> Option<Md> {
        attachments.iter().find(|attachment| self.strings[attachment.kind] == kind).map(|found| found.node)
    }
}
