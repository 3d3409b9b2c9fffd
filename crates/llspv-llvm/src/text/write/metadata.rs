//! Metadata. Strings, constants and expressions are written where they are used.

use std::fmt::{self, Display, Formatter};

use llspv_ir::debug::{DebugKind, DebugNode, Field, FieldType, FieldValue};
use llspv_ir::{Attachment, Location, Md, Metadata};

use super::{Printer, commas, escaped, is_plain_in_name, quoted, when};
use crate::dwarf::{self, Names};
use crate::prepare::Inventory;

impl Printer<'_> {
    pub(super) fn number_nodes(&mut self, inventory: &Inventory) {
        for &node in inventory.nodes.items.iter().chain(&inventory.locations.items) {
            if !matches!(self.module.metadata[node], Metadata::Expression(_)) {
                self.nodes.add(node);
            }
        }
    }

    pub(super) fn node(&self, node: Option<Md>) -> impl Display {
        fmt::from_fn(move |f| {
            let Some(node) = node else { return f.write_str("null") };
            match &self.module.metadata[node] {
                Metadata::String(text) => write!(f, "!{}", quoted(&self.module.strings[*text])),
                Metadata::Constant(constant) => self.typed_constant(*constant).fmt(f),
                Metadata::Expression(elements) => expression(f, elements),
                _ if self.prepared.is_none() => f.write_str("!…"),
                _ => write!(f, "!{}", self.nodes.of(node)),
            }
        })
    }

    /// Each attachment, after `separator`.
    pub(super) fn attachments(&self, attachments: &[Attachment], separator: &str) -> impl Display {
        fmt::from_fn(move |f| {
            attachments.iter().try_for_each(|&Attachment { kind, node }| {
                let kind = escaped(&self.module.strings[kind], is_plain_in_name);
                write!(f, "{separator}!{kind} {}", self.node(Some(node)))
            })
        })
    }

    pub(super) fn metadata(&self, f: &mut Formatter) -> fmt::Result {
        for (index, (name, nodes)) in self.module.named_metadata.iter().enumerate() {
            let name = escaped(&self.module.strings[*name], is_plain_in_name);
            let nodes = commas(nodes.iter().map(|&node| self.node(Some(node))));
            writeln!(f, "{}!{name} = !{{{nodes}}}", when(index == 0, "\n"))?;
        }
        for (number, &node) in self.nodes.items.iter().enumerate() {
            write!(f, "{}!{number} = ", when(number == 0, "\n"))?;
            match &self.module.metadata[node] {
                Metadata::Location(location) => self.location(f, location)?,
                Metadata::Debug(node) => self.debug_node(f, node)?,
                contents => {
                    let items = commas(self.module.md_items(node).iter().map(|&item| self.node(item)));
                    write!(
                        f,
                        "{}!{{{items}}}",
                        when(matches!(contents, Metadata::Tuple { distinct: true, .. }), "distinct ")
                    )?;
                }
            }
            f.write_str("\n")?;
        }
        Ok(())
    }

    fn location(&self, f: &mut Formatter, at: &Location) -> fmt::Result {
        write!(f, "{}!DILocation(line: {}, ", when(at.distinct, "distinct "), at.line)?;
        if at.column != 0 {
            write!(f, "column: {}, ", at.column)?;
        }
        write!(f, "scope: {}", self.node(Some(at.scope)))?;
        if at.inlined_at.is_some() {
            write!(f, ", inlinedAt: {}", self.node(at.inlined_at))?;
        }
        f.write_str(")")
    }

    fn debug_node(&self, f: &mut Formatter, node: &DebugNode) -> fmt::Result {
        let implied = DebugNode::new(node.kind);
        let is_written = |&&field: &&Field| match (field, node.get(field)) {
            (Field::SplitDebugInlining, _) => !node.flag(field),
            (Field::TargetFuncName, _) if self.release.0 < 15 => false,
            (Field::Size | Field::Offset, FieldValue::Node(_)) if self.release.0 < 21 => false,
            (_, value) => value != implied.get(field) || is_required(node, field),
        };
        let fields = node.kind.fields().iter().filter(is_written).map(|&field| {
            fmt::from_fn(move |f| {
                write!(f, "{}: ", field.keyword()).and_then(|()| self.field(f, node, field))
            })
        });
        write!(f, "{}!{}({})", when(node.distinct, "distinct "), node.kind.keyword(), commas(fields))
    }

    fn field(&self, f: &mut Formatter, node: &DebugNode, field: Field) -> fmt::Result {
        match (field.ty(), node.node(field)) {
            (FieldType::Node, inner) | (_, inner @ Some(_)) => self.node(inner).fmt(f),
            (FieldType::String, _) => quoted(&self.module.strings[node.string(field)]).fmt(f),
            (FieldType::Bool, _) => node.flag(field).fmt(f),
            (FieldType::Signed | FieldType::Bound, _) if !node.flag(Field::IsUnsigned) => {
                (node.int(field) as i64).fmt(f)
            }
            (FieldType::Named(vocabulary), _) => named(f, Names::of(vocabulary), node.int(field)),
            _ => node.int(field).fmt(f),
        }
    }
}

/// Whether LLVM refuses a node without the field, or assumes something other than zero.
fn is_required(node: &DebugNode, field: Field) -> bool {
    use {DebugKind as K, Field::*};
    match (node.kind, field) {
        (K::CompileUnit, Language) => !node.flag(LanguageName),
        (K::CompileUnit, File | IsOptimized | RuntimeVersion | EmissionKind)
        | (K::File, Filename | Directory)
        | (K::DerivedType, Tag | BaseType)
        | (K::CompositeType | K::ImportedEntity, Tag)
        | (K::SubroutineType, Types)
        | (K::Enumerator | K::Module | K::Label | K::Macro, Name)
        | (K::Enumerator, Value)
        | (K::Subprogram, SpFlags)
        | (K::LexicalBlockFile, Discriminator)
        | (K::TemplateTypeParameter, Type)
        | (K::TemplateValueParameter, TemplateValue)
        | (K::GlobalVariable, IsLocal | IsDefinition)
        | (K::GlobalVariableExpression, _)
        | (K::Label, File | Line)
        | (K::Macro, MacroKind)
        | (K::MacroFile, File) => true,
        (kind, Scope) => !matches!(kind, K::DerivedType | K::CompositeType),
        _ => false,
    }
}

/// A value by its name, or a mask by those of its bits. What has no name is a number.
fn named(f: &mut Formatter, names: &Names, value: u64) -> fmt::Result {
    let one = |f: &mut Formatter, value: u64| match names.name(value) {
        Some(name) => name.fmt(f),
        None => value.fmt(f),
    };
    if !names.are_bits || value == 0 {
        return one(f, value);
    }
    let bits = (0..u64::BITS).map(|bit| 1 << bit).filter(|mask| value & mask != 0);
    bits.enumerate()
        .try_for_each(|(index, mask)| f.write_str(when(index > 0, " | ")).and_then(|()| one(f, mask)))
}

fn expression(f: &mut Formatter, mut elements: &[u64]) -> fmt::Result {
    f.write_str("!DIExpression(")?;
    while let Some(&operation) = elements.split_off_first() {
        named(f, &dwarf::OPERATIONS, operation)?;
        let arguments = elements.split_off(..dwarf::argument_count(operation)).unwrap_or_default();
        arguments.iter().try_for_each(|argument| write!(f, ", {argument}"))?;
        f.write_str(when(!elements.is_empty(), ", "))?;
    }
    f.write_str(")")
}
