//! The first pass over the words: it checks the module's layout and notes where everything is.

use llspv_grammar::{Class, FpEncoding, Header, Instruction, Instructions, Opcode, Profile, instructions};
use llspv_ir::limits::SPIRV_ID_BOUND;
use llspv_ir::{Error, Pos, Result};

use super::decorations::Decorations;
use super::environment::Environment;
use super::ids::{Def, Ids};
use super::{Source, continues, leading, word_error};

#[derive(Default)]
pub struct Outline<'w> {
    /// Everything outside functions that has a result id.
    pub definitions: Vec<Instruction<'w>>,
    pub entry_points: Vec<Instruction<'w>>,
    pub modes: Vec<Instruction<'w>>,
    /// `OpSource`, `OpSourceExtension` and the decorations of members.
    pub notes: Vec<Instruction<'w>>,
    /// `OpModuleProcessed`
    pub processes: Vec<Instruction<'w>>,
    pub functions: Vec<FunctionOutline>,
}

pub struct FunctionOutline {
    pub id: u32,
    /// The offset of its `OpFunction`.
    pub start: usize,
    pub words: usize,
    pub instructions: usize,
    pub blocks: usize,
    /// The offset of its first `OpLine`.
    pub first_line: Option<usize>,
}

pub fn scan(words: &[u32], profile: Profile) -> Result<(Source<'_>, Outline<'_>)> {
    let header = Header::parse(words).map_err(word_error)?;
    if header.bound > SPIRV_ID_BOUND {
        return Err(Error::limit("the id bound", SPIRV_ID_BOUND).at(Pos::new(3)));
    }
    let source = Source {
        words,
        ids: Ids::new(header.bound, words.len()),
        decorations: Decorations::default(),
        environment: Environment::new(header.version, profile)?,
        replaced: Default::default(),
        computed: Default::default(),
        small_floats: Default::default(),
        fast_math: Default::default(),
        open_lengths: Default::default(),
        has_opaque_output: false,
        alias_declarations: Default::default(),
        debug: Default::default(),
    };
    let mut scanner = Scanner { source, outline: Outline::default() };
    let mut rest = instructions(words);
    while let Some(instruction) = rest.next_sound() {
        if instruction.opcode == Opcode::TypeFloat || !scanner.source.small_floats.is_empty() {
            scanner.note_small_floats(instruction);
        }
        scanner.outside_functions(instruction).map_err(at(instruction))?;
        if instruction.opcode == Opcode::Function {
            rest = scanner.function(instruction, rest.offset())?;
        }
    }
    scanner.check_end(rest.offset()).map(|()| (scanner.source, scanner.outline))
}

#[inline]
fn at(instruction: Instruction) -> impl Fn(Error) -> Error {
    move |error| error.at(Pos::new(instruction.offset))
}

struct Scanner<'w> {
    source: Source<'w>,
    outline: Outline<'w>,
}

impl<'w> Scanner<'w> {
    /// Fails if the scan stopped at a malformed instruction rather than at the end of the module.
    fn check_end(&self, offset: usize) -> Result<()> {
        let mut rest = Instructions::at(self.source.words, offset);
        rest.next().transpose().map(drop).map_err(|error| self.source.environment.explain(word_error(error)))
    }

    /// Scans what follows an `OpFunction`, and gives what follows its end.
    #[inline(never)]
    fn function(&mut self, first: Instruction, next: usize) -> Result<Instructions<'w>> {
        use Opcode::*;
        let mut rest = Instructions::at(self.source.words, next);
        let (id, start, has_small_floats) =
            (first.result, first.offset, !self.source.small_floats.is_empty());
        let (mut instructions, mut blocks, mut first_line) = (0, 0, None);
        while let Some(instruction @ Instruction { opcode, offset, result, .. }) = rest.next_sound() {
            instructions += 1;
            // Rare work reads the instruction again, so that this loop can keep it in registers.
            if has_small_floats {
                self.note_small_floats(self.source.instruction_at(offset));
            }
            match opcode {
                Label => blocks += 1,
                Line => first_line = first_line.or(Some(offset)),
                Function => return Err(at(instruction)(Error::invalid("a function begins inside another"))),
                FunctionEnd => {
                    let words = offset - start;
                    let function = FunctionOutline { id, start, words, instructions, blocks, first_line };
                    self.outline.functions.push(function);
                    return Ok(rest);
                }
                // Producers declare these where they first need them.
                AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => {
                    self.outside_functions(self.source.instruction_at(offset)).map_err(at(instruction))?;
                    continue;
                }
                _ => {}
            }
            if result != 0 || opcode.has_result() {
                self.source.ids.declare(result, Def::Local(offset as u32)).map_err(at(instruction))?;
            }
        }
        self.check_end(rest.offset())?;
        Err(at(first)(Error::invalid("the module ends inside a function")))
    }

    /// LLVM holds these in integers, so their encoding must be remembered until they are converted.
    fn note_small_floats(&mut self, instruction: Instruction) {
        let small_floats = &mut self.source.small_floats;
        let encoding = match (instruction.opcode, instruction.operands) {
            (Opcode::TypeFloat, &[..=8, encoding]) => FpEncoding::from_word(encoding),
            (
                Opcode::TypeVector | Opcode::TypeVectorIdEXT | Opcode::TypeCooperativeMatrixKHR,
                [element, ..],
            ) => small_floats.get(element).copied(),
            _ => small_floats.get(&instruction.result_type).copied(),
        };
        small_floats.extend(encoding.map(|encoding| (instruction.result, encoding)));
    }

    #[inline(never)]
    fn outside_functions(&mut self, instruction: Instruction<'w>) -> Result<()> {
        use Opcode::*;
        let instruction = &instruction;
        let Instruction { opcode, offset, result, .. } = *instruction;
        let (source, outline) = (&mut self.source, &mut self.outline);
        if opcode.has_result() {
            source.ids.declare(result, Def::Pending(offset as u32))?;
        }
        match opcode {
            Capability | Extension | MemoryModel => source.environment.declare(instruction)?,
            EntryPoint => outline.entry_points.push(*instruction),
            ExecutionMode | ExecutionModeId => outline.modes.push(*instruction),
            Source | SourceExtension | MemberDecorate | MemberDecorateString | GroupMemberDecorate => {
                outline.notes.push(*instruction);
            }
            Name => {
                let ([id], name) = leading(instruction)?;
                super::raw_string(name)?;
                source.ids.set_name(id, offset + 2);
            }
            Decorate | DecorateId | DecorateString => source.add_decoration(instruction)?,
            GroupDecorate => source.add_group_decorations(instruction)?,
            ModuleProcessed => outline.processes.push(*instruction),
            Function | Nop | Line | NoLine | MemberName | SourceContinued | TypeForwardPointer => {}
            _ if continues(opcode) => {}
            _ if opcode.has_result() && (opcode.class() != Class::ControlFlow) => {
                source.environment.admit(opcode)?;
                source.environment.has_untyped_pointers |= opcode == TypeUntypedPointerKHR;
                outline.definitions.push(*instruction);
            }
            _ => {
                source.environment.admit(opcode)?;
                return Err(Error::invalid(format_args!("{opcode} is outside any function")));
            }
        }
        Ok(())
    }
}
