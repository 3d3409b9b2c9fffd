//! Makes the operands of debug instructions from the fields of nodes.

use bstr::ByteSlice;
use llspv_grammar::{Capability, DebugInfoFlags, Opcode, StorageClass, Workarounds};
use llspv_ir::debug::{DebugNode, Field};
use llspv_ir::{Md, Result, Symbol, Type};

use super::{Entity, LIST_LENGTH};
use crate::debug_info::vocabulary::{ADDRESS_SPACES, ENCODINGS, flags_of};
use crate::debug_info::{DebugOp, Role, Slot};
use crate::emit::linker::{Id, Linker};
use crate::emit::sections::Section;
use crate::emit::word::{Word, Words};

/// The most bytes of a string that are written; an instruction cannot hold many more.
const STRING_BYTES: usize = 4 * LIST_LENGTH;

/// A list longer than this is read only [`LONG_LIST_READS`] times. Nodes may share a list, but instructions
/// cannot, so that the output could otherwise grow as the square of the input.
const LONG_LIST: usize = 64;
const LONG_LIST_READS: u8 = 8;

/// The size of an enumeration that has none, as C's `int`: `spirv-val` refuses zero.
const ENUM_BITS: u64 = 32;

fn is_absolute(path: &[u8]) -> bool {
    matches!(path, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}

impl<'m> Linker<'m> {
    /// The operands that every instruction in this role has. `subject` is the one that no field holds.
    pub(super) fn slot_words(&mut self, role: Role, md: Md, subject: Option<Word>) -> Result<Words> {
        let mut words = Words::new();
        let Some(node) = self.module.debug_node(md) else { return Ok(words) };
        for slot in role.shape().slots(self.debug_version()) {
            let word = match slot {
                Slot::Text(Field::Name) if node.string(Field::Name) == Symbol::EMPTY => {
                    self.debug_string(self.debug.borrowed_names.get(&md).copied().unwrap_or(Symbol::EMPTY))?
                }
                Slot::Text(field) => self.debug_string(node.string(field))?,
                Slot::Number(field) => self.debug_number(node.int(field)),
                Slot::Bits(field) if role == Role::Enum && node.int(field) == 0 => {
                    self.debug_constant(ENUM_BITS)
                }
                Slot::Bits(field) => self.debug_constant(node.int(field)),
                Slot::Type(Field::BaseType) | Slot::BasicType
                    if self.options.profile.needs(Workarounds::NO_VOID_DEBUG_TYPES) =>
                {
                    let base = self.entity(node.node(Field::BaseType))?.filter(|base| base.role.is_type());
                    let id = base
                        .and_then(|base| if slot == Slot::BasicType { base.basic } else { Some(base.id) });
                    Word::Raw(id.map_or_else(|| self.named_void(), Ok)?)
                }
                Slot::Type(field) => self.debug_type(node.node(field))?,
                Slot::BasicType => {
                    let basic = self.entity(node.node(Field::BaseType))?.and_then(|base| base.basic);
                    self.or_none(basic)?
                }
                Slot::Signature => match self.entity(node.node(Field::Type))? {
                    Some(Entity { id, role: Role::Signature, .. }) => Word::Raw(id),
                    _ => {
                        let unknown = [self.debug_number(0), Word::Type(Type::VOID)];
                        Word::Raw(self.describe(DebugOp::DebugTypeFunction, &unknown)?)
                    }
                },
                Slot::Source => Word::Raw(self.debug_file(node.node(Field::File))?.1),
                Slot::Parent => {
                    let scope = self.entity(node.node(Field::Scope))?.filter(|scope| scope.role.is_scope());
                    self.or_none(scope.or(self.debug.unit).map(|scope| scope.id))?
                }
                Slot::Entity => {
                    let entity = self.entity(node.node(Field::Entity))?;
                    self.or_none(entity.map(|entity| entity.id))?
                }
                Slot::Flags => self.debug_flags(flags_of(node)),
                Slot::Encoding => {
                    self.debug_number(ENCODINGS.to_spirv(node.int(Field::Encoding)).unwrap_or(0).into())
                }
                Slot::Tag => {
                    let position = role.shape().tags.iter().position(|&tag| tag == node.int(Field::Tag));
                    self.debug_number(position.unwrap_or(0) as u64)
                }
                Slot::Space => self.debug_storage_class(node)?,
                Slot::Zero | Slot::ShaderZero => self.debug_number(0),
                Slot::Subject | Slot::OpenClSubject => subject.map_or_else(|| self.or_none(None), Ok)?,
            };
            words.push(word);
        }
        Ok(words)
    }

    pub(super) fn or_none(&mut self, id: Option<Id>) -> Result<Word> {
        if let Some(id) = id.or(self.debug.none) {
            return Ok(Word::Raw(id));
        }
        let none = self.describe(DebugOp::DebugInfoNone, &[])?;
        Ok(Word::Raw(*self.debug.none.insert(none)))
    }

    fn named_void(&mut self) -> Result<Id> {
        if let Some(id) = self.debug.void {
            return Ok(id);
        }
        let mut operands =
            vec![self.debug_string(self.module.strings.intern("void"))?, self.debug_constant(0)];
        operands.resize(Role::Basic.shape().slots(self.debug_version()).count(), self.debug_number(0));
        let id = self.describe(DebugOp::DebugTypeBasic, &operands)?;
        Ok(*self.debug.void.insert(id))
    }

    pub(super) fn debug_type(&mut self, node: Option<Md>) -> Result<Word> {
        let ty = self.entity(node)?.filter(|entity| entity.role.is_type());
        self.or_none(ty.map(|ty| ty.id))
    }

    /// A number that does not fit in 32 bits becomes zero, which means unknown.
    pub(super) fn debug_number(&self, number: u64) -> Word {
        let number = u32::try_from(number).unwrap_or(0);
        if self.debug_version().is_non_semantic() {
            Word::Const(self.module.i32(number))
        } else {
            Word::Raw(number)
        }
    }

    pub(super) fn debug_flags(&self, flags: DebugInfoFlags) -> Word {
        self.debug_number(flags.bits().into())
    }

    /// A constant of 32 bits, if that means the same with either signedness, and otherwise of 64.
    pub(super) fn debug_constant(&self, value: u64) -> Word {
        Word::Const(self.module.int(if i32::try_from(value).is_ok() { Type::I32 } else { Type::I64 }, value))
    }

    fn debug_storage_class(&mut self, pointer: &DebugNode) -> Result<Word> {
        let mut class = ADDRESS_SPACES.to_spirv(pointer.int(Field::AddressSpace));
        if class == Some(StorageClass::Generic as u32)
            && self.options.profile.forbidden.contains(Capability::GenericPointer)
        {
            // This is the type of the tagged pointer that stands for it.
            class = Some(StorageClass::CrossWorkgroup as u32);
        }
        if class == Some(StorageClass::Generic as u32) && !self.debug_version().is_non_semantic() {
            self.requirements.capability(Capability::GenericPointer)?;
        }
        Ok(self.debug_number(class.unwrap_or(StorageClass::Function as u32).into()))
    }

    /// As much of `text` as a SPIR-V string can hold.
    pub(super) fn fitting_string(&self, text: &[u8]) -> Word {
        let text = text.split_str("\0").next().unwrap_or_default().to_str_lossy();
        self.string(&text[..text.floor_char_boundary(STRING_BYTES)])
    }

    pub(super) fn debug_string(&mut self, text: Symbol) -> Result<Word> {
        self.string_id(text).map(Word::Raw)
    }

    /// An `OpString`.
    fn string_id(&mut self, text: Symbol) -> Result<Id> {
        if let Some(id) = self.debug.strings.get(text) {
            return Ok(id);
        }
        let id = self.fresh_id();
        let words = [Word::Raw(id), self.fitting_string(&self.module.strings[text])];
        self.write(Section::Sources, Opcode::String, &words)?;
        self.debug.strings.insert(text, id);
        Ok(id)
    }

    /// The `OpString` of a file's path, and its `DebugSource`.
    pub(super) fn debug_file(&mut self, file: Option<Md>) -> Result<(Id, Id)> {
        if let Some(&ids) = self.debug.files.get(&file) {
            return Ok(ids);
        }
        let module = self.module;
        let node = file.and_then(|file| module.debug_node(file));
        let [directory, name] = [Field::Directory, Field::Filename]
            .map(|field| module.strings[node.map_or(Symbol::EMPTY, |node| node.string(field))].as_bytes());
        let path = module.strings.intern(match directory.last() {
            Some(b'/' | b'\\') if !is_absolute(name) => [directory, name].concat(),
            Some(_) if !is_absolute(name) => [directory, b"/", name].concat(),
            _ => name.to_vec(),
        });
        let path = self.string_id(path)?;
        let mut operands = Words::from_slice(&[Word::Raw(path)]);
        // The text is optional, but `llvm-spirv` 14 and 15 crash without it. Version 200 has a checksum there.
        if !self.debug_version().is_non_semantic() {
            operands.push(self.debug_string(Symbol::EMPTY)?);
        }
        let ids = (path, self.describe(DebugOp::DebugSource, &operands)?);
        self.debug.files.insert(file, ids);
        Ok(ids)
    }

    /// The items of a list in a node.
    pub(super) fn debug_items(&mut self, node: &DebugNode, field: Field) -> &'m [Option<Md>] {
        let Some(list) = node.node(field) else { return &[] };
        let items = self.module.md_items(list);
        if items.len() > LONG_LIST {
            let reads = self.debug.list_reads.entry(list).or_default();
            if *reads == LONG_LIST_READS {
                return &[];
            }
            *reads += 1;
        }
        items
    }
}
