//! The records of debug nodes.

use llspv_ir::debug::{DebugKind, DebugNode, Field, FieldType, FieldValue, sp_flags};
use llspv_ir::{Metadata, Result};

use super::metadata::NodeReader;
use super::record::Fields;
use super::stream::damaged;
use crate::bitcode::codes::decode_signed;
use crate::bitcode::debug_layout::{
    EXPORTS_SYMBOLS, HAS_SP_FLAGS, IS_LANGUAGE_NAME, IS_UNSIGNED, IS_WIDE, layout, sizes_are_nodes,
};

impl NodeReader<'_> {
    pub(super) fn debug_node(&mut self, kind: DebugKind, mut fields: Fields) -> Result<Metadata> {
        let (len, header) = (fields.len(), fields.next()?);
        let mut node = DebugNode::new(kind);
        node.distinct = header & 1 == 1;
        for (field, &number) in layout(kind, header, len).iter().zip(fields.0) {
            if let Some(field) = *field {
                node.set(field, self.field_value(field, number, sizes_are_nodes(kind, header))?);
            }
        }
        set_irregular_fields(&mut node, header, fields.0);
        Ok(Metadata::Debug(Box::new(node)))
    }

    fn field_value(&mut self, field: Field, number: u64, sizes_are_nodes: bool) -> Result<FieldValue> {
        Ok(match field.ty() {
            FieldType::Node => self.optional(number)?.into(),
            FieldType::String => match self.optional(number)?.map(|node| &self.module.metadata[node]) {
                None => FieldValue::Absent,
                Some(&Metadata::String(text)) => text.into(),
                Some(_) => {
                    return Err(damaged(format_args!("a debug node's `{}` is no string", field.keyword())));
                }
            },
            FieldType::Bound => self.number_or_node(number, true)?,
            FieldType::Size if sizes_are_nodes => self.number_or_node(number, false)?,
            FieldType::Optional => number.checked_sub(1).map_or(FieldValue::Absent, FieldValue::Int),
            FieldType::Bool => (number != 0).into(),
            FieldType::Size | FieldType::Unsigned | FieldType::Signed | FieldType::Named(_) => number.into(),
        })
    }

    fn number_or_node(&mut self, number: u64, signed: bool) -> Result<FieldValue> {
        let (node, module) = (self.optional(number)?, self.module);
        let value = node.and_then(|node| module.md_constant(node)).and_then(|constant| match signed {
            true => module.as_signed(constant).map(FieldValue::from),
            false => module.as_int(constant).map(FieldValue::from),
        });
        Ok(value.unwrap_or(node.into()))
    }
}

/// Sets what is in the header, shares a number with something else, or had another form in old releases.
fn set_irregular_fields(node: &mut DebugNode, header: u64, numbers: &[u64]) {
    match (node.kind, numbers) {
        (DebugKind::Namespace, _) => node.set(Field::ExportSymbols, header & EXPORTS_SYMBOLS != 0),
        (DebugKind::Enumerator, &[first, _, ref words @ ..]) => {
            let is_unsigned = header & IS_UNSIGNED != 0;
            let value = decode_signed(if header & IS_WIDE == 0 { first } else { Fields(words).or_zero() });
            let unused = if header & IS_WIDE == 0 || is_unsigned { 0 } else { 64 - first.clamp(1, 64) };
            node.set(Field::Value, value << unused >> unused);
            node.set(Field::IsUnsigned, is_unsigned);
        }
        (DebugKind::Subrange, &[count, lower, ..]) if header >> 1 < 2 => {
            if header >> 1 == 0 {
                node.set(Field::Count, count);
            }
            if lower != 0 {
                node.set(Field::LowerBound, decode_signed(lower));
            }
        }
        (DebugKind::CompileUnit, &[language, ..]) => {
            if language & IS_LANGUAGE_NAME != 0 {
                node.set(Field::Language, FieldValue::Absent);
                node.set(Field::LanguageName, language & !IS_LANGUAGE_NAME);
            }
            if numbers.len() < 16 {
                node.set(Field::SplitDebugInlining, true);
            }
        }
        (
            DebugKind::Subprogram,
            &[_, _, _, _, _, _, local, definition, _, _, virtuality, _, _, optimized, ..],
        ) if header & HAS_SP_FLAGS == 0 => {
            let flag = |number: u64, flag| if number == 0 { 0 } else { flag };
            let flags = flag(local, sp_flags::LOCAL_TO_UNIT)
                | flag(definition, sp_flags::DEFINITION)
                | flag(optimized, sp_flags::OPTIMIZED);
            node.set(Field::SpFlags, flags | virtuality & (sp_flags::VIRTUAL | sp_flags::PURE_VIRTUAL));
        }
        _ => {}
    }
}
