//! Turns symbols into ids, and keeps the module's sections.

use bstr::ByteSlice;
use llspv_grammar::{
    AddressingModel, BuiltIn, Capability, Decoration, Extension, Header, MemoryModel, Opcode, OperandKind,
    Requirements, first_word,
};
use llspv_ir::{
    AddressSpace, Body, Const, Decorated, Error, FuncId, IdMap, Md, Module, Remedy, Result, Symbol, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Code, Hole, Part, Splice, move_locals};
use super::debug::DebugState;
use super::entry_points::Uses;
use super::known_ids::KnownIds;
use super::sections::{Section, Sections};
use super::types::TypeState;
use super::word::{Word, Words, decorating_opcode, literals, string_bytes};
use super::{EmitOptions, function};

pub type Id = u32;

/// Final words.
pub type Resolved = SmallVec<[u32; 4]>;

/// The most words in one instruction, after its first.
const MAX_OPERAND_WORDS: usize = u16::MAX as usize - 1;

pub struct Linker<'m> {
    pub module: &'m Module,
    pub options: &'m EmitOptions,
    known: &'m KnownIds,
    pub requirements: Requirements,
    pub types: TypeState,
    pub constants: IdMap<Const, Id>,
    pub built_ins: FxHashMap<BuiltIn, (Id, Type)>,
    pub alias_nodes: FxHashMap<Md, Id>,
    pub asm_target: Option<Id>,
    pub uses: Uses,
    pub debug: DebugState,
    pub functions: IdMap<FuncId, Id>,
    /// Functions that are used and not defined, whose declarations are still to be written.
    imports: Vec<FuncId>,
    opencl_std: Option<Id>,
    /// The first id of the function being linked, and the types of its counted variables.
    first_local: Id,
    arrays: Vec<(Type, Const)>,
    bound: Id,
    sections: Sections,
    /// The instructions under way: resolving one word may declare other things.
    stack: Vec<u32>,
}

impl<'m> Linker<'m> {
    pub fn new(module: &'m Module, options: &'m EmitOptions, known: &'m KnownIds) -> Result<Self> {
        let mut requirements = Requirements::new(options.debug_info.widen(options.profile));
        for &capability in
            [Capability::Addresses, Capability::Kernel].iter().chain(&module.spirv.capabilities)
        {
            requirements.capability(capability)?;
        }
        module.spirv.extensions.iter().try_for_each(|&extension| requirements.extension(extension))?;
        Ok(Self {
            module,
            options,
            known,
            requirements,
            types: TypeState::default(),
            constants: IdMap::default(),
            built_ins: FxHashMap::default(),
            alias_nodes: FxHashMap::default(),
            asm_target: None,
            uses: Uses::new(module),
            debug: DebugState::default(),
            functions: IdMap::default(),
            imports: Vec::new(),
            opencl_std: None,
            first_local: 0,
            arrays: Vec::new(),
            bound: 1,
            sections: Default::default(),
            stack: Vec::new(),
        })
    }

    /// Adds the code of a function.
    pub fn link(&mut self, id: FuncId, code: Code) -> Result<()> {
        let home =
            if self.module.functions[id].is_declaration() { Section::Imports } else { Section::Functions };
        self.first_local = self.bound;
        self.bound += code.local_count;
        self.arrays = code.arrays;
        self.uses.enter(id, code.traits);
        self.add_part(home, code.instructions)?;
        self.add_part(Section::Names, code.names)?;
        self.add_part(Section::Annotations, code.annotations)?;
        self.uses.leave();
        Ok(())
    }

    fn add_part(&mut self, section: Section, Part { mut words, holes, splices }: Part) -> Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        move_locals(&mut words, self.first_local);
        for hole @ Hole { word, pos, .. } in holes {
            if let Some(value) = self.value_of(word).map_err(|error| error.at(pos))? {
                hole.fill(&mut words, value);
                // The id of a constant that holds an address is not shared with other threads: the linker must see
                // each function that uses it, to work out the interfaces of entry points. The same goes for
                // specialisation constants.
                if !matches!(word, Word::Const(constant) if self.uses.is_late_bound(constant)) {
                    self.known.set(word, value);
                }
            }
        }
        if section == Section::Functions && splices.is_empty() {
            self.sections.push_function(words);
            return Ok(());
        }
        let mut done = 0;
        for (index, splice) in splices {
            if done < index {
                self.sections.push(section, &words[done..index]);
            }
            done = index;
            match splice {
                Splice::Mark(mark) => self.write_mark(mark)?,
                Splice::Long { opcode, len, pos } => {
                    done += len;
                    let operands: Words = words[index + 1..done].iter().copied().map(Word::Raw).collect();
                    self.write(section, opcode, &operands).map_err(|error| error.at(pos))?;
                }
            }
        }
        self.sections.push(section, &words[done..]);
        Ok(())
    }

    #[inline]
    pub fn fresh_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    #[inline]
    pub fn write(&mut self, section: Section, opcode: Opcode, words: &[Word]) -> Result<()> {
        self.write_after(section, opcode, [], words)
    }

    /// As [`write`](Self::write), after some words that are final.
    #[inline]
    pub fn write_after<const N: usize>(
        &mut self,
        section: Section,
        opcode: Opcode,
        first: [u32; N],
        words: &[Word],
    ) -> Result<()> {
        let start = self.open();
        self.stack.extend(first);
        for &word in words {
            self.resolve(word)?;
        }
        self.flush(section, opcode, start)
    }

    /// As [`write`](Self::write), where all the words are final.
    #[inline]
    pub fn write_final<const N: usize>(
        &mut self,
        section: Section,
        opcode: Opcode,
        words: [u32; N],
    ) -> Result<()> {
        self.requirements.opcode(opcode)?;
        self.sections.push(section, &[first_word(opcode, 1 + N).expect("an array of operands is short")]);
        self.sections.push(section, &words);
        Ok(())
    }

    /// Declares a type (which has no `ty`), a constant or a variable, after whatever its operands need.
    pub fn declare(&mut self, opcode: Opcode, ty: Option<Word>, operands: &[Word]) -> Result<Id> {
        let start = self.open();
        ty.into_iter().try_for_each(|ty| self.resolve(ty))?;
        let result = self.stack.len();
        self.stack.push(0);
        operands.iter().try_for_each(|&word| self.resolve(word))?;
        let id = self.fresh_id();
        self.stack[result] = id;
        self.flush(Section::Declarations, opcode, start)?;
        Ok(id)
    }

    /// The final words for `words`.
    pub fn resolved(&mut self, words: &[Word]) -> Result<Resolved> {
        let start = self.stack.len();
        words.iter().try_for_each(|&word| self.resolve(word))?;
        Ok(self.stack.drain(start..).collect())
    }

    pub fn name(&mut self, id: Id, name: Symbol) -> Result<()> {
        let strings = &self.module.strings;
        let name = if strings[name].is_utf8() { name } else { strings.intern(strings[name].to_string()) };
        if name == Symbol::EMPTY {
            Ok(())
        } else {
            self.write(Section::Names, Opcode::Name, &[Word::Raw(id), Word::String(name)])
        }
    }

    pub fn decorate(&mut self, id: Id, kind: Decoration, operands: &[Word]) -> Result<()> {
        let mut words =
            Words::from_slice(&[Word::Raw(id), Word::Enumerant(OperandKind::Decoration, kind as u32)]);
        words.extend_from_slice(operands);
        self.write(Section::Annotations, decorating_opcode(operands), &words)
    }

    pub fn decorate_with(&mut self, id: Id, decorated: &Decorated) -> Result<()> {
        self.decorate(id, decorated.kind, &literals(decorated.kind.entry(), &decorated.operands))
    }

    /// Pushes the words that `word` stands for.
    #[inline(always)]
    fn resolve(&mut self, word: Word) -> Result<()> {
        match (self.value_of(word)?, word) {
            (Some(value), _) => self.stack.push(value),
            (None, Word::String(text)) => {
                llspv_grammar::push_string(&mut self.stack, &self.module.strings[text])
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// Declares what `word` needs, and gives its value if that is one word.
    #[inline(always)]
    fn value_of(&mut self, word: Word) -> Result<Option<u32>> {
        match word {
            Word::Type(ty) => self.value_type(ty).map(Some),
            Word::Const(constant) => self.constant(constant).map(Some),
            Word::Raw(raw) => Ok(Some(raw)),
            _ => self.rare_value_of(word),
        }
    }

    fn rare_value_of(&mut self, word: Word) -> Result<Option<u32>> {
        Ok(Some(match word {
            Word::Raw(_) | Word::Type(_) | Word::Const(_) => return self.value_of(word),
            Word::Needs(capability) => return Ok(self.requirements.capability(capability).map(|()| None)?),
            Word::NeedsVersion(version) => return Ok(self.requirements.version(version).map(|()| None)?),
            Word::NeedsOpcode(opcode) => return Ok(self.requirements.opcode(opcode).map(|()| None)?),
            Word::String(text) => return string_bytes(&self.module.strings, text).map(|_| None),
            Word::Local(local) => self.first_local + local,
            Word::Enumerant(kind, value) => self.requirements.enumerant(kind, value).map(|()| value)?,
            Word::TypedPointer(ty) => self.typed_pointer(ty)?,
            Word::SignatureOf(function) => self.signature_of(function)?,
            Word::Array(index) => self.counted_array(self.arrays[index as usize])?,
            Word::ArrayPointer(index) => {
                let array = self.counted_array(self.arrays[index as usize])?;
                self.pointer_to(array, AddressSpace::PRIVATE)?
            }
            Word::Function(function) => self.function(function),
            Word::BuiltIn(variable, ty) => self.built_in(variable, ty)?,
            Word::OpenClStd => match self.opencl_std {
                Some(id) => id,
                None => {
                    let id = self.import_set("OpenCL.std")?;
                    *self.opencl_std.insert(id)
                }
            },
            Word::AliasScopes(list) => self.alias_scopes(list)?,
        }))
    }

    pub fn string(&self, text: impl AsRef<[u8]>) -> Word {
        Word::String(self.module.strings.intern(text))
    }

    pub fn import_set(&mut self, name: &str) -> Result<Id> {
        let id = self.fresh_id();
        self.write(Section::Setup, Opcode::ExtInstImport, &[Word::Raw(id), self.string(name)])?;
        Ok(id)
    }

    pub fn function(&mut self, function: FuncId) -> Id {
        self.uses.note(self.module.functions[function].address());
        self.function_id(function)
    }

    /// The id of a function, which the one being linked does not thereby use.
    pub fn function_id(&mut self, function: FuncId) -> Id {
        self.functions.get(function).unwrap_or_else(|| {
            if self.module.functions[function].is_declaration() {
                self.imports.push(function);
            }
            let id = self.fresh_id();
            *self.functions.slot(function).insert(id)
        })
    }

    /// Starts an instruction, and gives the place of its first word.
    #[inline]
    fn open(&mut self) -> usize {
        self.stack.push(0);
        self.stack.len() - 1
    }

    /// Ends the instruction that was opened at `start`, and moves it to its section.
    #[inline]
    fn flush(&mut self, section: Section, opcode: Opcode, start: usize) -> Result<()> {
        self.requirements.opcode(opcode)?;
        let Some(first) = first_word(opcode, self.stack.len() - start) else {
            return self.flush_long(section, opcode, start);
        };
        self.stack[start] = first;
        self.sections.push(section, &self.stack[start..]);
        self.stack.truncate(start);
        Ok(())
    }

    #[cold]
    fn flush_long(&mut self, section: Section, opcode: Opcode, start: usize) -> Result<()> {
        let too_long = Error::limit(format_args!("the length of an {opcode}"), "65,535 words");
        let continued = match opcode {
            Opcode::TypeStruct => Opcode::TypeStructContinuedINTEL,
            Opcode::ConstantComposite => Opcode::ConstantCompositeContinuedINTEL,
            Opcode::SpecConstantComposite => Opcode::SpecConstantCompositeContinuedINTEL,
            Opcode::CompositeConstruct => Opcode::CompositeConstructContinuedINTEL,
            _ => return Err(too_long),
        };
        if !self.options.profile.permits(Extension::IntelLongComposites) {
            return Err(too_long.with_remedy(Remedy::AllowExtension(Extension::IntelLongComposites)));
        }
        let words = self.stack.split_off(start);
        for (index, part) in words[1..].chunks(MAX_OPERAND_WORDS).enumerate() {
            let start = self.open();
            self.stack.extend_from_slice(part);
            self.flush(section, if index == 0 { opcode } else { continued }, start)?;
        }
        Ok(())
    }

    /// Writes what depends on the whole module.
    pub fn finish(mut self) -> Result<Sections> {
        let module = self.module;
        self.finish_debug_info()?;
        if self.options.debug_info.aux_data {
            self.write_aux_data()?;
        }
        let mut scratch = function::Scratch::default();
        for id in std::mem::take(&mut self.imports) {
            function::write(
                module,
                self.options,
                self.known,
                &mut scratch,
                id,
                &Body::new(&module.signature(id).params),
            )
            .and_then(|code| self.link(id, code))
            .map_err(|error| module.blame(id, error))?;
        }
        self.write_member_decorations()?;
        self.finish_types()?;
        self.write_sources()?;
        self.write_entry_points()?;
        let addressing = match module.layout.pointer_bits(AddressSpace::GLOBAL) {
            32 => AddressingModel::Physical32,
            _ => AddressingModel::Physical64,
        };
        let model = [addressing as u32, MemoryModel::OpenCL as u32].map(Word::Raw);
        self.write(Section::Setup, Opcode::MemoryModel, &model)?;
        let requirements = self.requirements.clone();
        for capability in requirements.capabilities() {
            self.write(Section::Capabilities, Opcode::Capability, &[Word::Raw(capability as u32)])?;
        }
        for extension in requirements.extensions() {
            self.write(Section::Capabilities, Opcode::Extension, &[self.string(extension.name())])?;
        }
        let header = Header { version: requirements.min_version(), generator: 0, bound: self.bound };
        self.sections.push(Section::Header, &header.words());
        Ok(self.sections)
    }

    fn write_sources(&mut self) -> Result<()> {
        let facts = &self.module.spirv;
        for &text in &facts.strings {
            let id = self.fresh_id();
            self.write(Section::Sources, Opcode::String, &[Word::Raw(id), Word::String(text)])?;
        }
        for &extension in &facts.source_extensions {
            self.write(Section::Sources, Opcode::SourceExtension, &[Word::String(extension)])?;
        }
        let Some((language, version)) = facts.source else { return Ok(()) };
        let language = Word::Enumerant(OperandKind::SourceLanguage, language as u32);
        self.write(Section::Sources, Opcode::Source, &[language, Word::Raw(version)])
    }
}
