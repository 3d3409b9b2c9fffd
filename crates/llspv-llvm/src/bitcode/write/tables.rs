//! The tables of types and attributes.

use llspv_ir::{Attributes, Attrs, Slot, Symbol, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::Writer;
use crate::attributes::{self, Argument};
use crate::bitcode::codes::{FLOAT_TYPES, attribute, block, form, ty};

impl Writer<'_> {
    pub(super) fn types(&mut self) {
        let types = &self.prepared.inventory.types.items;
        self.out.begin_block(block::TYPES);
        self.out.record(ty::COUNT, &[types.len() as u64]);
        types.iter().for_each(|&ty| self.type_record(ty));
        self.out.end_block();
    }

    fn type_record(&mut self, written: Type) {
        let module = self.module;
        let mut name = Symbol::EMPTY;
        // The numbers before and after those of the type's parts.
        let (code, before, after): (u64, Option<u64>, &[u32]) = match &module.types[written] {
            TypeKind::Void => (ty::VOID, None, &[]),
            TypeKind::Label => (ty::LABEL, None, &[]),
            TypeKind::Metadata => (ty::METADATA, None, &[]),
            TypeKind::Token => (ty::TOKEN, None, &[]),
            TypeKind::Int(bits) => (ty::INTEGER, None, &[*bits]),
            TypeKind::Float(kind) => {
                (FLOAT_TYPES.iter().find(|entry| entry.1 == *kind).map_or(0, |entry| entry.0), None, &[])
            }
            TypeKind::Pointer { space, .. } if module.typed_pointers => (ty::POINTER, None, &[space.0]),
            TypeKind::Pointer { space, .. } => return self.out.record(ty::OPAQUE_POINTER, &[space.0.into()]),
            TypeKind::Vector { len, .. } => (ty::VECTOR, Some((*len).into()), &[]),
            TypeKind::Array { len, .. } => (ty::ARRAY, Some(*len), &[]),
            TypeKind::Function(signature) => (ty::FUNCTION, Some(signature.variadic.into()), &[]),
            TypeKind::Struct(made) => {
                name = made.name.unwrap_or(Symbol::EMPTY);
                let code = match made.name {
                    None => ty::LITERAL_STRUCT,
                    Some(_) if made.is_opaque() => ty::OPAQUE_STRUCT,
                    Some(_) => ty::NAMED_STRUCT,
                };
                (code, Some(made.is_packed().into()), &[])
            }
            TypeKind::Target(target) => {
                name = target.name;
                (ty::TARGET, Some(target.types.len() as u64), &target.ints)
            }
        };
        if name != Symbol::EMPTY {
            self.out.text_record(ty::NAME, &[], &module.strings[name]);
        }
        let parts = module.types.parts(written).map(|part| self.ty(part));
        let numbers: Vec<u64> =
            before.into_iter().chain(parts).chain(after.iter().map(|&int| int.into())).collect();
        self.out.record(code, &numbers);
    }

    /// The number of a list; zero for none.
    #[inline]
    pub(super) fn attributes(&self, attrs: Attrs) -> u64 {
        if attrs == Attrs::NONE { 0 } else { self.prepared.inventory.attributes.of(attrs) + 1 }
    }

    /// Every release reads the old forms of `memory` and `captures`, which unlike the new ones never changed.
    pub(super) fn attribute_lists(&mut self) {
        let mut groups = FxHashMap::default();
        let mut lists = Vec::new();
        self.out.begin_block(block::ATTRIBUTE_GROUPS);
        for &attrs in &self.prepared.inventory.attributes.items {
            let attributes = self.module.attributes(attrs);
            let mut list = Vec::new();
            let mut contents = vec![self.function_group(attributes)];
            let count = attributes
                .params
                .len()
                .max(attributes.value_strings.iter().map(|it| slot_number(it.0) as usize).max().unwrap_or(0));
            let slots = [Slot::Result].into_iter().chain((0..count as u32).map(Slot::Param));
            contents.extend(slots.map(|slot| self.value_group(attributes, slot)));
            for group in contents.into_iter().filter(|group| group.len() > 1) {
                let next = groups.len() as u64 + 1;
                list.push(*groups.entry(group).or_insert_with_key(|group: &Vec<u64>| {
                    self.out.record(attribute::GROUP, &[&[next], &group[..]].concat());
                    next
                }));
            }
            lists.push(list);
        }
        self.out.end_block();
        self.out.begin_block(block::ATTRIBUTE_LISTS);
        lists.iter().for_each(|list| self.out.record(attribute::LIST, list));
        self.out.end_block();
    }

    fn function_group(&self, attributes: &Attributes) -> Vec<u64> {
        let mut group = vec![attribute::ON_FUNCTION];
        for kind in attributes::of_function(self.module, attributes, self.prepared.release) {
            group.extend([form::KEYWORD, kind.0]);
        }
        self.add_strings(&mut group, attributes.strings.iter().copied());
        group
    }

    fn add_strings(&self, group: &mut Vec<u64>, strings: impl Iterator<Item = (Symbol, Symbol)>) {
        for (key, value) in strings {
            group.push(form::KEY_AND_VALUE);
            for text in [key, value] {
                // A zero ends the text, so none may be in it.
                group.extend(
                    self.module.strings[text].iter().map(|&byte| u64::from(byte)).filter(|&byte| byte != 0),
                );
                group.push(0);
            }
        }
    }

    fn value_group(&self, attributes: &Attributes, slot: Slot) -> Vec<u64> {
        let mut group = vec![slot_number(slot)];
        for (kind, argument) in attributes::of_value(attributes.value(slot)) {
            match argument {
                Argument::None => group.extend([form::KEYWORD, kind.0]),
                Argument::Int(number) => group.extend([form::INT, kind.0, number]),
                Argument::Type(ty) => group.extend([form::TYPE, kind.0, self.ty(ty)]),
            }
        }
        self.add_strings(&mut group, attributes.strings_of(slot));
        group
    }
}

fn slot_number(slot: Slot) -> u64 {
    match slot {
        Slot::Result => 0,
        Slot::Param(index) => u64::from(index) + 1,
    }
}
