//! Lifts a SPIR-V module into the IR.
//!
//! One scan of the words notes where each id is defined, named and decorated. Types, constants, variables and
//! function signatures are then lifted on demand, since they may refer forward; the bodies come last.
//!
//! What has a plain LLVM form gets it here. Every other instruction becomes an [`Op::Spirv`](llspv_ir::Op::Spirv)
//! by the grammar alone, for `llspv-opencl` to spell. Types of operands are left for the verifier to check.

mod body;
mod constants;
mod debug;
mod decorations;
mod entry_points;
mod environment;
mod fast_math;
mod fold;
mod for_spirv;
mod functions;
mod ids;
mod open_arrays;
mod scan;
mod spec_constants;
mod stored_bools;
mod symbols;
mod types;
mod variables;

use std::borrow::Cow;

use llspv_grammar::{
    BuiltIn, FpEncoding, Instruction, Instructions, Location, Opcode, Profile, split_string,
};
use llspv_ir::analysis::Roots;
use llspv_ir::limits::NESTING;
use llspv_ir::{Body, Const, DataLayout, Error, GlobalId, IdMap, Module, Pos, Result, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

pub use debug::remove_repeated_attachments;
use decorations::Decorations;
use environment::Environment;
use ids::{Def, Ids};
use scan::Outline;
pub use spec_constants::{SpecConstant, Specialisation, spec_constants};

pub struct LiftOptions {
    /// What the input may use.
    pub profile: Profile,
    pub spec_values: Vec<Specialisation>,
    /// Whether the other specialisation constants stay so, or take their defaults.
    pub keep_spec_constants: bool,
    pub destination: Destination,
    pub preserve_aux_data: bool,
}

/// What a module is lifted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Llvm {
        /// Decides what debug information the module can hold.
        release: u32,
    },
    /// Any operation on specialisation constants is a constant too.
    Spirv,
}

pub fn lift(words: &[u32], options: &LiftOptions) -> Result<Module> {
    lift_reached(words, options, None)
}

/// As [`lift`]. With `roots`, a body that they do not reach is not lifted, and is [`Body::unreachable`].
pub fn lift_reached(words: &[u32], options: &LiftOptions, roots: Option<Roots>) -> Result<Module> {
    let (mut source, outline) = scan::scan(words, options.profile)?;
    source.has_opaque_output = matches!(options.destination, Destination::Llvm { release: 16.. });
    let mut module = Module::default();
    module.input_bytes = size_of_val(words);
    let pointer_bits = source.environment.pointer_bits()?;
    module.triple =
        if pointer_bits == 32 { "spir-unknown-unknown" } else { "spir64-unknown-unknown" }.to_owned();
    module.layout = DataLayout::spir(pointer_bits);
    module.typed_pointers = !source.environment.has_untyped_pointers;
    let spec_values = spec_constants::bind(&source, &outline, &options.spec_values)?;
    let release = match options.destination {
        Destination::Llvm { release } => release,
        Destination::Spirv => u32::MAX,
    };
    let keeps_spec_constants = options.keep_spec_constants;
    let (is_for_spirv, tables) = (options.destination == Destination::Spirv, Tables::default());
    let mut lifter =
        Lifter { module, source, spec_values, keeps_spec_constants, is_for_spirv, tables, depth: 0 };
    lifter.lift_module(&outline, release, roots)?;
    lifter.check_open_arrays()?;
    if is_for_spirv {
        lifter.finish_for_spirv();
    }
    if options.preserve_aux_data {
        debug::lift_aux_data(&mut lifter.module, &lifter.source, &outline.definitions);
    }
    Ok(lifter.module)
}

/// A fault that the reader of words found.
pub fn word_error(error: llspv_grammar::Error) -> Error {
    let (Location::Word(offset) | Location::Byte(offset)) = error.location;
    Error::invalid(error.message).at(Pos::new(offset))
}

/// The input, and what its ids stand for so far.
struct Source<'w> {
    words: &'w [u32],
    ids: Ids,
    decorations: Decorations<'w>,
    environment: Environment,
    /// Read-only variables whose values no LLVM global can hold. Each is a removed global that bodies replace.
    replaced: FxHashMap<Const, Held>,
    /// Constants that LLVM cannot state, and that each function therefore computes.
    computed: FxHashSet<Const>,
    /// The encoding of each type of 8-bit or smaller floats, and of each value of such a type.
    small_floats: FxHashMap<u32, FpEncoding>,
    /// The length of each [open array](open_arrays), by the id of its type or of a private pointer to that.
    open_lengths: FxHashMap<u32, u32>,
    /// Whether the module is for an LLVM whose pointers have no pointees.
    has_opaque_output: bool,
    fast_math: fast_math::KernelDefaults,
    /// The instruction that declared each alias domain, scope and list of scopes.
    alias_declarations: FxHashMap<u32, Opcode>,
    debug: debug::DebugInfo,
}

/// What a variable in [`Source::replaced`] holds.
#[derive(Clone, Copy)]
enum Held {
    BuiltIn(BuiltIn),
    Computed(Const),
    /// The initialiser of a variable that could be written. It stands only while nothing but loads use the variable.
    Initial(Const),
}

impl<'w> Source<'w> {
    /// The instructions from one that the scan has seen.
    fn instructions_at(&self, offset: usize) -> impl Iterator<Item = Instruction<'w>> + use<'w> {
        Instructions::at(self.words, offset).map_while(Result::ok)
    }

    fn instruction_at(&self, offset: usize) -> Instruction<'w> {
        Instructions::at(self.words, offset).next_sound().expect("the scan has read this instruction")
    }

    /// The operands of an instruction, and of the `SPV_INTEL_long_composites` ones that continue it.
    fn continued(&self, instruction: &Instruction<'w>) -> Cow<'w, [u32]> {
        let mut operands = Cow::Borrowed(instruction.operands);
        let mut rest = Instructions::at(self.words, instruction.offset);
        rest.next_sound();
        while let Some(next) = rest.next_sound().filter(|next| continues(next.opcode)) {
            operands.to_mut().extend(next.operands);
        }
        operands
    }

    /// What `OpName` calls an id.
    fn name(&self, id: u32) -> Option<Cow<'w, [u8]>> {
        Some(split_string(&self.words[self.ids.name(id)?..])?.0)
    }
}

fn continues(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        TypeStructContinuedINTEL
            | ConstantCompositeContinuedINTEL
            | SpecConstantCompositeContinuedINTEL
            | CompositeConstructContinuedINTEL
    )
}

/// An instruction's first `N` operands, and the rest.
#[inline]
fn leading<'w, const N: usize>(instruction: &Instruction<'w>) -> Result<([u32; N], &'w [u32])> {
    match instruction.operands.split_first_chunk() {
        Some((first, rest)) => Ok((*first, rest)),
        None => Err(too_few_operands(instruction.opcode)),
    }
}

#[cold]
fn too_few_operands(opcode: Opcode) -> Error {
    Error::invalid(format_args!("{opcode} has too few operands"))
}

/// An instruction's operands, of which there must be `N`.
#[inline]
fn exactly<const N: usize>(instruction: &Instruction) -> Result<[u32; N]> {
    instruction.operands.try_into().map_err(|_| {
        let (opcode, count) = (instruction.opcode, instruction.operands.len());
        Error::invalid(format_args!("{opcode} has {count} operands where it takes {N}"))
    })
}

/// The string at the start of `words`, and the words after it.
fn raw_string(words: &[u32]) -> Result<(Cow<'_, [u8]>, &[u32])> {
    split_string(words).ok_or_else(|| Error::invalid("a string has no terminator"))
}

/// As [`raw_string`], interned.
fn string<'w>(module: &Module, words: &'w [u32]) -> Result<(Symbol, &'w [u32])> {
    let (text, rest) = raw_string(words)?;
    Ok((module.strings.intern(text), rest))
}

/// Lifts what is outside function bodies.
struct Lifter<'w> {
    module: Module,
    source: Source<'w>,
    /// The bits that the options give a specialisation constant, by its result id.
    spec_values: FxHashMap<u32, u64>,
    /// Whether the others stay specialisation constants.
    keeps_spec_constants: bool,
    is_for_spirv: bool,
    tables: Tables,
    /// How many definitions are waiting for one that they refer forward to.
    depth: usize,
}

#[derive(Default)]
struct Tables {
    type_depths: types::Depths<llspv_ir::Type>,
    constant_depths: types::Depths<Const>,
    /// The structs that will never get members.
    opaque_types: FxHashSet<llspv_ir::Type>,
    /// The constant samplers, and the composites that hold one.
    with_samplers: FxHashSet<Const>,
    symbols: symbols::Symbols,
    /// Initialisers come after all variables, which they may refer to.
    initializers: Vec<(GlobalId, u32)>,
}

impl<'w> Lifter<'w> {
    fn lift_module(&mut self, outline: &Outline<'w>, release: u32, roots: Option<Roots>) -> Result<()> {
        let at = |instruction: &Instruction| {
            let pos = Pos::new(instruction.offset);
            move |error: Error| error.at(pos)
        };
        let kernels = self.plan_kernels(outline)?;
        for instruction in &outline.definitions {
            self.resolve(instruction.result).map_err(at(instruction))?;
            if instruction.opcode == Opcode::TypeStruct {
                self.define_struct(instruction).map_err(at(instruction))?;
            }
        }
        self.module.settle();
        for function in &outline.functions {
            self.resolve(function.id)?;
        }
        self.initialize_globals()?;
        self.finish_kernels(&kernels, &outline.modes)?;
        for instruction in &outline.notes {
            self.note(instruction).map_err(at(instruction))?;
        }
        self.lift_bodies(outline, release, roots)?;
        if !kernels.is_empty() {
            self.split_called_kernels()?;
        }
        self.name_local_symbols();
        Ok(())
    }

    fn lift_bodies(&mut self, outline: &Outline<'w>, release: u32, roots: Option<Roots>) -> Result<()> {
        let functions = self.functions_to_define(outline)?;
        self.module.settle();
        self.source.fast_math.find_common(&self.module, functions.iter().map(|&(id, _)| id));
        self.source.debug =
            debug::lift_debug_info(&mut self.module, &self.source, outline, &functions, release);
        let (module, source) = (&self.module, &self.source);
        let lift = |scratch: &mut _, (id, outline)| {
            let body = body::lift_function(module, source, scratch, id, outline);
            Ok((id, body.map_err(|error| module.blame(id, error))?))
        };
        let bodies = match roots {
            None => llspv_ir::parallel::map(functions, || body::Scratch::new(source), lift)?,
            Some(roots) => {
                let (outlines, mut scratch): (IdMap<_, _>, _) =
                    (functions.iter().copied().collect(), body::Scratch::new(source));
                let read =
                    |id| outlines.get(id).map(|outline| Ok(lift(&mut scratch, (id, outline))?.1)).transpose();
                let mut reached = module.read_reached(roots, read)?;
                let unread = |id| Body::unreachable(&module.signature(id).params);
                functions
                    .iter()
                    .map(|&(id, _)| (id, reached.slot(id).take().unwrap_or_else(|| unread(id))))
                    .collect()
            }
        };
        for (id, body) in bodies.into_iter().rev() {
            self.module.set_body(id, body);
        }
        Ok(())
    }

    /// What a module-level id stands for, lifting its definition if that is still to do.
    #[inline]
    fn resolve(&mut self, id: u32) -> Result<Def> {
        match self.source.ids.get(id) {
            Def::Pending(offset) => self.resolve_pending(id, offset),
            def => Ok(def),
        }
    }

    #[inline(never)]
    fn resolve_pending(&mut self, id: u32, offset: u32) -> Result<Def> {
        let instruction = self.source.instruction_at(offset as usize);
        let pos = Pos::new(instruction.offset);
        // This recursion has large stack frames, so its limit is lower. Only a faulty module has a long chain of
        // forward references.
        if self.depth == NESTING / 4 {
            return Err(Error::invalid(format_args!("%{id} depends on itself, or is used too early")).at(pos));
        }
        self.depth += 1;
        let def = self.define(&instruction).map_err(|error| error.at(pos))?;
        self.depth -= 1;
        match def {
            Def::Type(ty) => self.module.origins.note_type(ty, pos),
            Def::Const(constant) | Def::Computed(constant) => {
                self.module.origins.note_constant(constant, pos)
            }
            _ => {}
        }
        self.source.ids.set(id, def);
        Ok(def)
    }

    fn define(&mut self, instruction: &Instruction<'w>) -> Result<Def> {
        use Opcode::*;
        Ok(match instruction.opcode {
            String => {
                let text = string(&self.module, instruction.operands)?.0;
                self.module.spirv.strings.push(text);
                Def::String(text)
            }
            ExtInstImport => Def::Set(ids::Set::named(
                &self.module.strings[string(&self.module, instruction.operands)?.0],
            )?),
            ExtInst | ExtInstWithForwardRefsKHR => match self.resolve(leading::<1>(instruction)?.0[0])? {
                Def::Set(ids::Set::Debug(_) | ids::Set::AuxData | ids::Set::NonSemantic) => Def::Inert,
                _ => return Err(Error::invalid("this extended instruction belongs in a function")),
            },
            DecorationGroup | AsmTargetINTEL => Def::Inert,
            AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => {
                Def::Metadata(self.alias_declaration(instruction)?)
            }
            Function => Def::Const(self.declare_function(instruction)?),
            Variable | UntypedVariableKHR => self.declare_variable(instruction)?,
            opcode if opcode.has_result_type() => self.lift_constant(instruction)?,
            _ => Def::Type(self.lift_type(instruction)?),
        })
    }

    /// Keeps what the module says of its source, and of the members of its structs.
    fn note(&mut self, instruction: &Instruction<'w>) -> Result<()> {
        match instruction.opcode {
            Opcode::Source => {
                let ([language, version], _) = leading(instruction)?;
                self.module.spirv.source =
                    llspv_grammar::SourceLanguage::from_word(language).map(|it| (it, version));
            }
            Opcode::SourceExtension => {
                let name = string(&self.module, instruction.operands)?.0;
                self.module.spirv.source_extensions.push(name);
            }
            _ => self.decorate_members(instruction)?,
        }
        Ok(())
    }
}
