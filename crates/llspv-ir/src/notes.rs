//! The names, metadata and decorations of a body's instructions.

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Attachment, Body, Decorated, Inst, Value, ValueKind};

/// What few instructions have, and in most bodies none.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    attachments: FxHashMap<Inst, SmallVec<[Attachment; 2]>>,
    decorations: FxHashMap<Inst, Vec<Decorated>>,
    /// Whether each instruction was ever in one of those tables, which saves most searches of them.
    is_noted: Vec<bool>,
    name_bytes: Vec<u8>,
    inst_names: Vec<NameSpan>,
    block_names: Vec<NameSpan>,
}

#[derive(Clone, Copy, Default)]
struct NameSpan {
    start: u32,
    end: u32,
}

impl Body {
    /// The metadata attached to an instruction, its debug location aside.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        self.notes_on(inst).and_then(|notes| notes.attachments.get(&inst)).map_or(&[], |list| list)
    }

    /// Those of every instruction ever made, in no order.
    pub fn all_attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.notes.iter().flat_map(|notes| notes.attachments.values().flatten())
    }

    pub fn attach(&mut self, inst: Inst, attachment: Attachment) {
        self.note(inst).attachments.entry(inst).or_default().push(attachment);
    }

    #[inline]
    pub fn take_attachments(&mut self, inst: Inst) -> SmallVec<[Attachment; 2]> {
        self.notes_on_mut(inst).and_then(|notes| notes.attachments.remove(&inst)).unwrap_or_default()
    }

    #[inline]
    pub fn has_attachments(&self) -> bool {
        self.notes.as_ref().is_some_and(|notes| !notes.attachments.is_empty())
    }

    #[inline]
    pub fn decorations(&self, inst: Inst) -> &[Decorated] {
        self.notes_on(inst).and_then(|notes| notes.decorations.get(&inst)).map_or(&[], |list| list)
    }

    /// Those of every instruction ever made, in no order.
    pub fn all_decorations(&self) -> impl Iterator<Item = &Decorated> {
        self.notes.iter().flat_map(|notes| notes.decorations.values().flatten())
    }

    pub fn decorate(&mut self, inst: Inst, decoration: Decorated) {
        self.note(inst).decorations.entry(inst).or_default().push(decoration);
    }

    #[inline]
    pub fn take_decorations(&mut self, inst: Inst) -> Vec<Decorated> {
        self.notes_on_mut(inst).and_then(|notes| notes.decorations.remove(&inst)).unwrap_or_default()
    }

    pub fn retain_decorations(&mut self, is_kept: impl Fn(&Decorated) -> bool) {
        let Some(notes) = &mut self.notes else { return };
        notes.decorations.retain(|_, list| {
            list.retain(&is_kept);
            !list.is_empty()
        });
    }

    #[inline]
    pub fn has_decorations(&self) -> bool {
        self.notes.as_ref().is_some_and(|notes| !notes.decorations.is_empty())
    }

    /// The name of an instruction, parameter or block; empty if it has none. Names need not differ.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &BStr {
        let Some(notes) = &self.notes else { return BStr::new("") };
        let NameSpan { start, end } = notes.name_span(value.into());
        notes.name_bytes[start as usize..end as usize].as_bstr()
    }

    #[inline]
    pub fn has_names(&self) -> bool {
        self.notes.as_ref().is_some_and(|notes| !notes.name_bytes.is_empty())
    }

    pub fn set_name(&mut self, value: impl Into<Value>, name: &[u8]) {
        let notes = self.notes_mut();
        let start = notes.name_bytes.len() as u32;
        notes.name_bytes.extend_from_slice(name);
        notes.set_name_span(value.into(), NameSpan { start, end: notes.name_bytes.len() as u32 });
    }

    /// Gives `to` the name of `from`, unless it has one.
    pub fn pass_name(&mut self, from: Inst, to: Inst) {
        if !self.name(from).is_empty() && self.name(to).is_empty() {
            let notes = self.notes_mut();
            notes.set_name_span(to.into(), notes.name_span(from.into()));
        }
    }

    /// Moves an instruction's metadata and decorations to the one that replaces it.
    pub fn pass_annotations(&mut self, from: Inst, to: Inst) {
        if self.has_attachments() {
            self.take_attachments(from).into_iter().for_each(|attachment| self.attach(to, attachment));
        }
        if self.has_decorations() {
            self.take_decorations(from).into_iter().for_each(|decoration| self.decorate(to, decoration));
        }
    }

    /// As [`pass_annotations`](Self::pass_annotations), for one of several that replace it.
    pub fn copy_annotations(&mut self, from: Inst, to: Inst) {
        self.attachments(from).to_vec().into_iter().for_each(|attachment| self.attach(to, attachment));
        self.decorations(from).to_vec().into_iter().for_each(|decoration| self.decorate(to, decoration));
    }

    #[inline(always)]
    fn notes_on(&self, inst: Inst) -> Option<&Notes> {
        self.notes.as_deref().filter(|notes| notes.is_noted.get(inst.index()) == Some(&true))
    }

    #[inline(always)]
    fn notes_on_mut(&mut self, inst: Inst) -> Option<&mut Notes> {
        self.notes.as_deref_mut().filter(|notes| notes.is_noted.get(inst.index()) == Some(&true))
    }

    fn note(&mut self, inst: Inst) -> &mut Notes {
        let (room, notes) = (2 * inst.index() + 1, self.notes_mut());
        if notes.is_noted.len() <= inst.index() {
            notes.is_noted.resize(room, false);
        }
        notes.is_noted[inst.index()] = true;
        notes
    }

    fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }
}

impl Notes {
    /// Makes way for a new instruction numbered `param`.
    pub(crate) fn insert(&mut self, param: Inst, renumbered: impl Fn(Inst) -> Inst) {
        self.attachments = self.attachments.drain().map(|(inst, list)| (renumbered(inst), list)).collect();
        self.decorations = self.decorations.drain().map(|(inst, list)| (renumbered(inst), list)).collect();
        if param.index() < self.is_noted.len() {
            self.is_noted.insert(param.index(), false);
        }
        if param.index() < self.inst_names.len() {
            self.inst_names.insert(param.index(), NameSpan::default());
        }
    }

    #[inline]
    fn name_span(&self, value: Value) -> NameSpan {
        let span = match value.kind() {
            ValueKind::Inst(inst) => self.inst_names.get(inst.index()),
            ValueKind::Block(block) => self.block_names.get(block.index()),
            ValueKind::Const(_) => None,
        };
        span.copied().unwrap_or_default()
    }

    fn set_name_span(&mut self, value: Value, span: NameSpan) {
        let (spans, index) = match value.kind() {
            ValueKind::Inst(inst) => (&mut self.inst_names, inst.index()),
            ValueKind::Block(block) => (&mut self.block_names, block.index()),
            ValueKind::Const(_) => return,
        };
        if spans.len() <= index {
            spans.resize(index + 1, NameSpan::default());
        }
        spans[index] = span;
    }
}
