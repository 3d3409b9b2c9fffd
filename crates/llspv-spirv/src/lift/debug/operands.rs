//! Fills a node's fields from the operands of a debug instruction.

use llspv_grammar::DebugInfoFlags;
use llspv_ir::debug::{DebugKind, DebugNode, Field};
use llspv_ir::{Md, Metadata, Symbol};

use super::{Entity, Reader, Record, constant, new_file, text};
use crate::debug_info::vocabulary::{ADDRESS_SPACES, ENCODINGS, set_flags, tag};
use crate::debug_info::{Role, Slot};

/// A node as its shape's operands give it, and what else they said.
pub struct Draft<'w> {
    pub role: Role,
    pub node: DebugNode,
    pub parent: Option<Entity>,
    /// Its first operand that is a type.
    pub base: Option<Entity>,
    pub subject: Option<u32>,
    pub path: Symbol,
    /// The operands after those of the shape.
    pub rest: &'w [u32],
}

impl Draft<'_> {
    /// Sets a field, unless this kind of node lacks it.
    fn offer(&mut self, field: Field, value: impl Into<llspv_ir::debug::FieldValue>) {
        if self.node.kind.has(field) {
            self.node.set(field, value);
        }
    }
}

impl<'w> Reader<'_, 'w> {
    /// `None` if an operand is missing or, where the node makes no sense without it, unusable.
    pub(super) fn draft(&mut self, role: Role, record: Record<'w>) -> Option<Draft<'w>> {
        let (shape, mut words) = (role.shape(), record.operands.iter());
        let node = DebugNode::new(shape.kind);
        let mut draft =
            Draft { role, node, parent: None, base: None, subject: None, path: Symbol::EMPTY, rest: &[] };
        shape.tags.first().into_iter().for_each(|&tag| draft.node.set(Field::Tag, tag));
        for slot in shape.slots(record.version) {
            // `llvm-spirv` leaves a gap before the source of an import.
            if (role, slot) == (Role::Import, Slot::Source) && record.operands.len() == 8 {
                words.next();
            }
            self.fill(&mut draft, record, slot, *words.next()?)?;
        }
        Some(Draft { rest: words.as_slice(), ..draft })
    }

    fn fill(&mut self, draft: &mut Draft, record: Record, slot: Slot, word: u32) -> Option<()> {
        let number = self.number(record, word);
        match slot {
            Slot::Text(field) => draft.node.set(field, text(self.source, word).unwrap_or(Symbol::EMPTY)),
            Slot::Number(Field::Column) => {
                draft.node.set(Field::Column, u16::try_from(number).map_or(0, u32::from))
            }
            Slot::Number(Field::IsDecl) => draft.node.set(Field::IsDecl, number != 0),
            Slot::Number(field) => draft.node.set(field, number),
            Slot::Bits(field) => draft.node.set(field, self.integer(word).unwrap_or(0)),
            Slot::Type(field) => self.fill_type(draft, field, word),
            Slot::BasicType => self.fill_type(draft, Field::BaseType, word),
            Slot::Signature => {
                let signature = self.entity(word).filter(|it| it.role == Role::Signature);
                draft.node.set(Field::Type, signature.map_or_else(|| self.unknown_signature(), |it| it.md));
            }
            Slot::Source => {
                draft.path = self.info.paths.get(&word).copied().unwrap_or(Symbol::EMPTY);
                draft.offer(Field::File, self.file(draft.path));
            }
            Slot::Parent => {
                draft.parent =
                    self.entity(word).filter(|it| it.role.is_scope() || matches!(it.role, Role::Module));
                draft.offer(Field::Scope, draft.parent.filter(|it| it.role != Role::Unit).map(|it| it.md));
            }
            Slot::Entity => {
                use Role::*;
                let can_be_imported = |it: &Entity| {
                    it.role.is_type()
                        || matches!(it.role, Namespace | Module | Function | Declaration | Global)
                };
                draft.node.set(Field::Entity, self.entity(word).filter(can_be_imported)?.md);
            }
            Slot::Flags => set_flags(&mut draft.node, DebugInfoFlags::from_bits_retain(number)),
            Slot::Encoding => match ENCODINGS.to_dwarf(number) {
                Some(encoding) => draft.node.set(Field::Encoding, encoding),
                None => draft.node.set(Field::Tag, tag::UNSPECIFIED_TYPE),
            },
            Slot::Tag => draft.node.set(Field::Tag, *draft.role.shape().tags.get(number as usize)?),
            Slot::Space => ADDRESS_SPACES
                .to_dwarf(number)
                .into_iter()
                .for_each(|it| draft.node.set(Field::AddressSpace, it)),
            Slot::Zero | Slot::ShaderZero => {}
            Slot::Subject | Slot::OpenClSubject => draft.subject = Some(word),
        }
        Some(())
    }

    /// A missing type is `void` where it may be, and otherwise unknown.
    fn fill_type(&mut self, draft: &mut Draft, field: Field, id: u32) {
        use Role::*;
        let is_variable = matches!(draft.role, Local | Global);
        let ty = self.entity(id).filter(|it| it.role.is_type() && !(is_variable && it.role == Signature));
        let may_be_void = matches!(draft.role, Pointer | Qualifier | Typedef | Enum | TypeParameter);
        draft.base = draft.base.or(ty);
        draft.node.set(field, ty.map(|it| it.md).or_else(|| (!may_be_void).then(|| self.unknown_type())));
    }

    fn unknown_type(&self) -> Md {
        let node = DebugNode::new(DebugKind::BasicType).with(Field::Tag, tag::UNSPECIFIED_TYPE);
        self.module.new_debug_node(node.with(Field::Name, self.module.strings.intern("unknown")))
    }

    pub(super) fn unknown_signature(&self) -> Md {
        self.module
            .new_debug_node(DebugNode::new(DebugKind::SubroutineType).with(Field::Types, self.tuple([None])))
    }

    pub(super) fn number(&self, record: Record, word: u32) -> u32 {
        record.number(self.module, self.source, word)
    }

    pub(super) fn integer(&self, id: u32) -> Option<u64> {
        self.module.as_int(constant(self.source, id)?)
    }

    /// A constant that is a plain number, as metadata.
    pub(super) fn literal(&self, id: u32) -> Option<Md> {
        use llspv_ir::ConstKind::{Float, Int};
        let constant = constant(self.source, id)
            .filter(|&it| matches!(self.module.constant(it).kind, Int(_) | Float(_)));
        constant.map(|constant| self.module.new_md_constant(constant))
    }

    pub(super) fn file(&mut self, path: Symbol) -> Option<Md> {
        (path != Symbol::EMPTY)
            .then(|| *self.info.files.entry(path).or_insert_with(|| new_file(self.module, path)))
    }

    pub(super) fn tuple(&self, items: impl IntoIterator<Item = Option<Md>>) -> Md {
        self.module.metadata.push(Metadata::Tuple { distinct: false, items: items.into_iter().collect() })
    }

    /// Changes a node that has been made.
    pub(super) fn amend(&mut self, md: Md, field: Field, value: Md) {
        if let Metadata::Debug(node) = &mut self.module.metadata[md] {
            node.set(field, value);
        }
    }
}
