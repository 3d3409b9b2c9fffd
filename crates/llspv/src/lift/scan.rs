//! The first pass over the words: it checks the module's layout and notes where everything is.

use llspv_ir::limits::SPIRV_ID_BOUND;
use llspv_ir::{Error, Pos, Result};
use llspv_spirv::{Class, FpEncoding, Header, Instruction, Opcode, Target, instructions, split_string};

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
    pub has_body: bool,
    /// The offset of its first `OpLine`.
    pub first_line: Option<usize>,
}

pub fn scan(words: &[u32], target: Target) -> Result<(Source<'_>, Outline<'_>)> {
    let header = Header::parse(words).map_err(word_error)?;
    if header.bound > SPIRV_ID_BOUND {
        return Err(Error::limit("the id bound", SPIRV_ID_BOUND).at(Pos::new(3)));
    }
    let source = Source {
        words,
        ids: Ids::new(header.bound, words.len()),
        decorations: Decorations::default(),
        environment: Environment::new(header.version, target)?,
        replaced: Default::default(),
        computed: Default::default(),
        small_floats: Default::default(),
        debug: Default::default(),
    };
    let mut scanner = Scanner { source, outline: Outline::default(), function: None };
    let mut instructions = instructions(words);
    while let Some(instruction) = instructions.next_sound() {
        scanner.instruction(instruction).map_err(|error| error.at(Pos::new(instruction.offset)))?;
    }
    if let Some(Err(error)) = instructions.next() {
        return Err(scanner.source.environment.explain(word_error(error)));
    }
    match scanner.function {
        Some(function) => {
            Err(Error::invalid("the module ends inside a function").at(Pos::new(function.start)))
        }
        None => Ok((scanner.source, scanner.outline)),
    }
}

struct Scanner<'w> {
    source: Source<'w>,
    outline: Outline<'w>,
    /// The function that has begun and not ended.
    function: Option<FunctionOutline>,
}

impl<'w> Scanner<'w> {
    #[inline(always)]
    fn instruction(&mut self, instruction: Instruction<'w>) -> Result<()> {
        let Instruction { opcode, offset, result, .. } = instruction;
        if opcode == Opcode::TypeFloat || !self.source.small_floats.is_empty() {
            self.note_small_floats(instruction);
        }
        let Some(function) = &mut self.function else { return self.outside_functions(instruction) };
        function.instructions += 1;
        match opcode {
            Opcode::Label => function.has_body = true,
            Opcode::Line => function.first_line = function.first_line.or(Some(offset)),
            Opcode::Function => return Err(Error::invalid("a function begins inside another")),
            Opcode::FunctionEnd => {
                function.words = offset - function.start;
                self.outline.functions.extend(self.function.take());
            }
            // Producers declare these where they first need them.
            Opcode::AliasDomainDeclINTEL | Opcode::AliasScopeDeclINTEL | Opcode::AliasScopeListDeclINTEL => {
                return self.outside_functions(instruction);
            }
            _ => {}
        }
        if result != 0 || opcode.has_result() {
            self.source.ids.declare(result, Def::Local(offset as u32))?;
        }
        Ok(())
    }

    /// LLVM holds these in integers, so their encoding must be remembered until they are converted.
    #[inline(never)]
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
                split_string(name).ok_or_else(|| Error::invalid("a string has no terminator"))?;
                source.ids.set_name(id, offset + 2);
            }
            Decorate | DecorateId | DecorateString => source.add_decoration(instruction)?,
            GroupDecorate => source.add_group_decorations(instruction)?,
            Function => {
                let function = FunctionOutline {
                    id: result,
                    start: offset,
                    words: 0,
                    instructions: 0,
                    has_body: false,
                    first_line: None,
                };
                self.function = Some(function);
            }
            ModuleProcessed => outline.processes.push(*instruction),
            Nop | Line | NoLine | MemberName | SourceContinued | TypeForwardPointer => {}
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
