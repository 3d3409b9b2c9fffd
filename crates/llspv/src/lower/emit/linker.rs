//! Turns symbols into ids, and keeps the module's sections.

use llspv_ir::{AddressSpace, Body, Const, Decorated, Error, FuncId, Md, Module, Result, Symbol, Type};
use llspv_spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, Extension, Header, MemoryModel, Opcode, OperandKind,
    Requirements, first_word,
};
use rustc_hash::FxHashMap;

use super::EmitOptions;
use super::code::{Code, Word, decoration, literals};
use super::debug::DebugState;
use super::entry_points::Uses;
use super::types::TypeState;

pub type Id = u32;

/// The most words in one instruction, after its first.
const MAX_OPERAND_WORDS: usize = u16::MAX as usize - 1;

/// The parts of a module, in the order that the specification gives them.
#[derive(Clone, Copy)]
pub enum Section {
    Capabilities,
    Setup,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    AliasScopes,
    Annotations,
    Declarations,
    Debug,
    Imports,
    Functions,
}

/// An id for each number in a range that may grow; zero where there is none yet.
#[derive(Default)]
pub struct IdTable(Vec<Id>);

impl IdTable {
    #[inline]
    pub fn get(&self, index: impl Into<usize>) -> Option<Id> {
        self.0.get(index.into()).copied().filter(|&id| id != 0)
    }

    pub fn set(&mut self, index: impl Into<usize>, id: Id) -> Id {
        let index = index.into();
        if self.0.len() <= index {
            self.0.resize(index + 1, 0);
        }
        self.0[index] = id;
        id
    }
}

pub struct Linker<'m> {
    pub module: &'m Module,
    pub options: &'m EmitOptions,
    pub requirements: Requirements,
    pub types: TypeState,
    pub constants: IdTable,
    pub built_ins: FxHashMap<BuiltIn, (Id, Type)>,
    pub alias_nodes: FxHashMap<Md, Id>,
    pub asm_target: Option<Id>,
    pub uses: Uses,
    pub debug: DebugState,
    pub functions: IdTable,
    /// Functions that are used and not defined, whose declarations are still to be written.
    imports: Vec<FuncId>,
    opencl_std: Option<Id>,
    /// The ids of the function being linked, and the types of its counted variables.
    locals: Vec<Id>,
    arrays: Vec<(Type, Const)>,
    bound: Id,
    /// Every section but the last.
    sections: [Vec<u32>; Section::Functions as usize],
    /// The section of functions, and after it the instructions under way, since resolving one word may declare
    /// other things. Most instructions are thus written where they stay.
    stack: Vec<u32>,
}

impl<'m> Linker<'m> {
    pub fn new(module: &'m Module, options: &'m EmitOptions) -> Result<Self> {
        let mut requirements = Requirements::new(options.debug_info.widen(options.target));
        for &capability in
            [Capability::Addresses, Capability::Kernel].iter().chain(&module.spirv.capabilities)
        {
            requirements.capability(capability)?;
        }
        module.spirv.extensions.iter().try_for_each(|&extension| requirements.extension(extension))?;
        Ok(Self {
            module,
            options,
            requirements,
            types: TypeState::default(),
            constants: IdTable::default(),
            built_ins: FxHashMap::default(),
            alias_nodes: FxHashMap::default(),
            asm_target: None,
            uses: Uses::new(module),
            debug: DebugState::default(),
            functions: IdTable::default(),
            imports: Vec::new(),
            opencl_std: None,
            locals: Vec::new(),
            arrays: Vec::new(),
            bound: 1,
            sections: Default::default(),
            stack: Vec::new(),
        })
    }

    /// Makes room for so many instructions at once. Growing step by step would leave as much again behind.
    pub fn reserve_for(&mut self, instructions: usize) {
        const WORDS_EACH: usize = 7;
        self.stack.reserve(instructions * WORDS_EACH);
    }

    /// Adds the code of a function.
    pub fn link(&mut self, id: FuncId, code: &Code) -> Result<()> {
        let home =
            if self.module.functions[id].is_declaration() { Section::Imports } else { Section::Functions };
        self.locals.clear();
        self.locals.resize(code.local_count as usize, 0);
        self.arrays.clone_from(&code.arrays);
        self.uses.enter(id, code.traits);
        let mut marks = code.marks.iter();
        for (opcode, words, pos) in code.instructions() {
            let section = match opcode {
                Opcode::Name => Section::Names,
                Opcode::Decorate | Opcode::DecorateId => Section::Annotations,
                Opcode::Line => {
                    marks.next().map_or(Ok(()), |&mark| self.write_mark(mark))?;
                    continue;
                }
                _ => home,
            };
            self.write(section, opcode, words).map_err(|error| error.at(pos))?;
        }
        self.uses.leave();
        Ok(())
    }

    #[inline]
    pub fn fresh_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    #[inline]
    pub fn write(&mut self, section: Section, opcode: Opcode, words: &[Word]) -> Result<()> {
        let start = self.open();
        for &word in words {
            self.resolve(word)?;
        }
        self.flush(section, opcode, start)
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
    pub fn resolved(&mut self, words: &[Word]) -> Result<Vec<u32>> {
        let start = self.stack.len();
        words.iter().try_for_each(|&word| self.resolve(word))?;
        Ok(self.stack.split_off(start))
    }

    pub fn name(&mut self, id: Id, name: Symbol) -> Result<()> {
        let name = self.module.strings.intern(self.module.strings[name].to_string());
        if name == Symbol::EMPTY {
            Ok(())
        } else {
            self.write(Section::Names, Opcode::Name, &[Word::Raw(id), Word::String(name)])
        }
    }

    pub fn decorate(&mut self, id: Id, kind: Decoration, operands: &[Word]) -> Result<()> {
        let (opcode, words) = decoration(Word::Raw(id), kind, operands);
        self.write(Section::Annotations, opcode, &words)
    }

    pub fn decorate_with(&mut self, id: Id, decorated: &Decorated) -> Result<()> {
        self.decorate(id, decorated.kind, &literals(decorated.kind.entry(), &decorated.operands))
    }

    /// Pushes the words that `word` stands for.
    #[inline(always)]
    fn resolve(&mut self, word: Word) -> Result<()> {
        let resolved = match word {
            Word::Raw(raw) => raw,
            Word::Local(local) => {
                if self.locals[local as usize] == 0 {
                    self.locals[local as usize] = self.fresh_id();
                }
                self.locals[local as usize]
            }
            Word::Type(ty) => self.value_type(ty)?,
            Word::Const(constant) => self.constant(constant)?,
            _ => return self.resolve_rare(word),
        };
        self.stack.push(resolved);
        Ok(())
    }

    fn resolve_rare(&mut self, word: Word) -> Result<()> {
        let resolved = match word {
            Word::Raw(_) | Word::Local(_) | Word::Type(_) | Word::Const(_) => return self.resolve(word),
            Word::Needs(capability) => return Ok(self.requirements.capability(capability)?),
            Word::NeedsVersion(version) => return Ok(self.requirements.version(version)?),
            Word::String(text) => return self.push_string(text),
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
        };
        self.stack.push(resolved);
        Ok(())
    }

    fn push_string(&mut self, text: Symbol) -> Result<()> {
        let text = &self.module.strings[text];
        if text.contains(&0) || str::from_utf8(text).is_err() {
            let message =
                format_args!("{text:?} cannot be a SPIR-V string, which is UTF-8 with no zero byte");
            return Err(Error::unsupported(message).with_hint("rename it"));
        }
        llspv_spirv::push_string(&mut self.stack, text);
        Ok(())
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
            self.functions.set(function, id)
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
        if let Some(words) = self.sections.get_mut(section as usize) {
            words.extend_from_slice(&self.stack[start..]);
            self.stack.truncate(start);
        }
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
        if !self.options.target.supports(continued) {
            return Err(
                too_long.with_hint(format_args!("pass --spirv-ext=+{}", Extension::IntelLongComposites))
            );
        }
        let words = self.stack.split_off(start);
        for (index, part) in words[1..].chunks(MAX_OPERAND_WORDS).enumerate() {
            let start = self.open();
            self.stack.extend_from_slice(part);
            self.flush(section, if index == 0 { opcode } else { continued }, start)?;
        }
        Ok(())
    }

    /// Writes what depends on the whole module, and joins the sections.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let module = self.module;
        self.finish_debug_info()?;
        if self.options.debug_info.aux_data {
            self.write_aux_data()?;
        }
        for id in std::mem::take(&mut self.imports) {
            super::function::write(module, self.options, id, &Body::new(&module.signature(id).params))
                .and_then(|code| self.link(id, &code))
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
        let header = header.words();
        let parts =
            [&header[..]].into_iter().chain(self.sections.iter().chain([&self.stack]).map(Vec::as_slice));
        Ok(llspv_spirv::to_bytes(&parts.collect::<Vec<_>>()))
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
