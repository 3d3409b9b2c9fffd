//! Lifts types, working out the sizes that SPIR-V leaves implied.

use llspv_grammar::DebugInfoFlags;
use llspv_ir::debug::{DebugKind, DebugNode, Field};
use llspv_ir::{AddressSpace, Md, Symbol};
use rustc_hash::FxHashMap;

use super::operands::Draft;
use super::{Entity, Reader, Record, constant, text};
use crate::DebugForm;
use crate::debug_info::vocabulary::{flag, is_signed_encoding};
use crate::debug_info::{DebugOp, Role};

/// An instruction of version 200, whose operands are a lower bound, an upper bound and a count.
const DEBUG_TYPE_SUBRANGE: u32 = 201;

impl<'w> Reader<'_, 'w> {
    pub(super) fn type_entity(&mut self, mut draft: Draft<'w>, record: Record<'w>) -> Option<Entity> {
        let (role, rest, base_bits) = (draft.role, draft.rest, draft.base.map_or(0, |base| base.bits));
        let (size, flags) = (draft.node.int(Field::Size), draft.node.int(Field::Flags));
        match role {
            Role::Basic => {
                let is_unsigned = !is_signed_encoding(draft.node.int(Field::Encoding));
                return Some(Entity { is_unsigned, ..self.finish(draft) });
            }
            Role::Pointer | Role::MemberPointer => {
                draft.node.set(Field::Size, self.module.layout.pointer_bits(AddressSpace::GLOBAL));
            }
            Role::Vector => {
                let lanes = u64::from(self.number(record, *rest.first()?));
                draft.node.set(Field::Flags, flag::VECTOR);
                draft
                    .node
                    .set(Field::Size, base_bits.checked_mul(if lanes == 3 { 4 } else { lanes }).unwrap_or(0));
                draft.node.set(Field::Elements, self.subranges(&[Some(lanes)]));
            }
            Role::Array => {
                let lengths = self.lengths(record.version, rest);
                let bits = lengths.iter().try_fold(base_bits, |bits, &length| bits.checked_mul(length?));
                draft.node.set(Field::Size, bits.unwrap_or(0));
                draft.node.set(Field::Elements, self.subranges(&lengths));
            }
            Role::Signature => {
                let types: Vec<_> =
                    rest.iter().map(|&id| Some(self.entity(id).filter(|it| it.role.is_type())?.md)).collect();
                draft.node.set(Field::Types, self.tuple(types));
            }
            Role::Enum => return Some(self.enumeration(draft)),
            Role::Composite if flags & flag::FORWARD_DECLARATION == 0 => {
                draft.node.distinct = true;
                let composite = self.finish(draft);
                self.unfinished.push((composite.md, rest));
                return Some(composite);
            }
            Role::Member if flags & flag::STATIC_MEMBER != 0 => {
                draft.node.set(Field::ExtraData, rest.first().and_then(|&value| self.literal(value)));
            }
            Role::Member if (1..base_bits).contains(&size) => {
                let storage = draft.node.int(Field::Offset) / base_bits * base_bits;
                let storage = self.module.new_md_constant(self.module.int(llspv_ir::Type::I64, storage));
                draft.node =
                    draft.node.with(Field::Flags, flags | flag::BIT_FIELD).with(Field::ExtraData, storage);
            }
            _ => {}
        }
        Some(self.finish(draft))
    }

    /// The length of each dimension, where it is a constant.
    fn lengths(&self, version: DebugForm, mut ids: &[u32]) -> Vec<Option<u64>> {
        let signed = |id| self.module.as_signed(constant(self.source, id)?);
        // `llvm-spirv` puts the dimensions' lower bounds after their lengths.
        let is_nothing = |id: &u32| {
            signed(*id) == Some(0)
                || self.records.get(id).is_some_and(|it| it.op() == Some(DebugOp::DebugInfoNone))
        };
        let (lengths, bounds) = ids.split_at(ids.len() / 2);
        if version != DebugForm::Shader200 && lengths.len() == bounds.len() && bounds.iter().all(is_nothing) {
            ids = lengths;
        }
        let length = |id: &u32| match self.records.get(id) {
            Some(&Record {
                instruction: DEBUG_TYPE_SUBRANGE, operands: &[lower, upper, count, ..], ..
            }) => signed(count).or_else(|| signed(upper)?.checked_sub(signed(lower)?)?.checked_add(1)),
            _ => signed(*id),
        };
        ids.iter().map(|id| length(id).filter(|&length| length > 0).map(|length| length as u64)).collect()
    }

    fn subranges(&self, lengths: &[Option<u64>]) -> Md {
        let subrange = |length: &Option<u64>| {
            let count = length.unwrap_or(-1_i64 as u64);
            self.module.new_debug_node(DebugNode::new(DebugKind::Subrange).with(Field::Count, count))
        };
        self.module.new_md_tuple(lengths.iter().map(subrange))
    }

    fn enumeration(&mut self, mut draft: Draft) -> Entity {
        let (module, is_unsigned) = (&*self.module, draft.base.is_some_and(|base| base.is_unsigned));
        let enumerators = draft.rest.as_chunks().0.iter().filter_map(|&[value, name]| {
            let value = constant(self.source, value)?;
            let value = if is_unsigned { module.as_int(value)? } else { module.as_signed(value)? as u64 };
            let node = DebugNode::new(DebugKind::Enumerator)
                .with(Field::Value, value)
                .with(Field::IsUnsigned, is_unsigned);
            Some(
                module
                    .new_debug_node(node.with(Field::Name, text(self.source, name).unwrap_or(Symbol::EMPTY))),
            )
        });
        draft.node.set(Field::Elements, module.new_md_tuple(enumerators));
        let entity = self.finish(draft);
        if entity.function.is_none() {
            self.listed.push((entity.unit, Field::Enums, entity.md));
        }
        entity
    }

    pub(super) fn finish_composites(&mut self) {
        while let Some((composite, ids)) = self.unfinished.pop() {
            let mut members = Vec::new();
            for &id in ids {
                let Some(member) = self.entity(id) else { continue };
                let scope = self.module.debug_node(member.md).and_then(|node| node.node(Field::Scope));
                match member.role {
                    Role::Member | Role::Inheritance if scope.is_none() => {
                        self.amend(member.md, Field::Scope, composite)
                    }
                    Role::Declaration if scope == Some(composite) => {}
                    _ => continue,
                }
                members.push(member.md);
            }
            self.amend(composite, Field::Elements, self.module.new_md_tuple(members));
        }
    }

    pub(super) fn template(&mut self, record: Record) -> Option<()> {
        let (&target, ids) = record.operands.split_first()?;
        let target = self
            .entity(target)
            .filter(|it| matches!(it.role, Role::Composite | Role::Function | Role::Declaration))?;
        let is_parameter = |it: &Entity| matches!(it.role, Role::TypeParameter | Role::ValueParameter);
        let parameters: Vec<Md> =
            ids.iter().filter_map(|&id| Some(self.entity(id).filter(is_parameter)?.md)).collect();
        self.amend(target.md, Field::TemplateParams, self.module.new_md_tuple(parameters));
        Some(())
    }

    /// Where nothing may refer forward, a composite refers to itself by way of a declaration. That has the
    /// composite's own name, place and linkage name.
    pub(super) fn match_declarations(&mut self, records: &[(u32, Record)]) {
        let (mut complete, mut declarations) = (FxHashMap::default(), Vec::new());
        for &(id, record) in records.iter().filter(|it| it.1.op() == Some(DebugOp::DebugTypeComposite)) {
            let &[name, tag, source, line, _, _, linkage, _, flags, ..] = record.operands else { continue };
            let key = [name, tag, source, line, linkage];
            if DebugInfoFlags::from_bits_retain(self.number(record, flags))
                .contains(DebugInfoFlags::FLAG_FWD_DECL)
            {
                declarations.push((id, key));
            } else {
                complete.entry(key).and_modify(|only| *only = None).or_insert(Some(id));
            }
        }
        self.definitions =
            declarations.iter().filter_map(|(id, key)| Some((*id, (*complete.get(key)?)?))).collect();
    }
}
