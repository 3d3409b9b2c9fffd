//! Lifts function bodies, an instruction at a time.

mod arithmetic;
mod calls;
mod composites;
mod control;
mod conversions;
mod direct;
mod matrices;
mod memory;
mod results;
mod skipped_casts;
mod values;

use llspv_grammar::{Class, Instruction, Instructions, Opcode};
use llspv_ir::{
    Align, Block, Body, Builder, Const, Error, Flags, FuncId, IdMap, Inst, Intrinsic, Md, Module, Op, Pos,
    Result, Type, Value,
};
use rustc_hash::FxHashMap;

use super::debug::Tracker;
use super::environment::Environment;
use super::fast_math::Defaults;
use super::scan::FunctionOutline;
use super::{Source, continues};
pub use results::fits;

/// What a thread keeps from one function to the next, to save work.
pub struct Scratch<'w> {
    /// Remembers the opcodes and enumerants that have been checked against the profile.
    environment: Environment,
    /// The mask for each list of components that `OpVectorShuffle` has had. Few differ.
    masks: FxHashMap<&'w [u32], Const>,
    /// That of each type that a variable has had.
    alignments: IdMap<Type, Align>,
    /// The value or block of each result of this function, by half its offset in the function.
    locals: Vec<Option<Value>>,
    /// Holds the instructions of the block being built, so that each block allocates only once.
    spare: Vec<Inst>,
    /// Holds the operands of a call.
    operands: Vec<Value>,
}

impl Scratch<'_> {
    pub fn new(source: &Source) -> Self {
        let environment = source.environment.clone();
        let (masks, alignments, locals, spare, operands) = Default::default();
        Self { environment, masks, alignments, locals, spare, operands }
    }
}

pub fn lift_function<'w>(
    module: &Module,
    source: &Source<'w>,
    scratch: &mut Scratch<'w>,
    id: FuncId,
    outline: &FunctionOutline,
) -> Result<Body> {
    scratch.locals.clear();
    scratch.locals.resize(outline.words / 2, None);
    let mut body = Body::with_capacity(&module.signature(id).params, outline.instructions, outline.words / 3);
    body.reserve_blocks(1 + outline.blocks);
    let mut params = body.params();
    let mut instructions = Instructions::at(&source.words[..outline.start + outline.words], outline.start);
    instructions.next_sound();
    let prologue = body.add_block();
    let mut lifter =
        BodyLifter::new(Builder::at_end(module, &mut body, prologue), source, scratch, Some(prologue));
    lifter.start = outline.start;
    lifter.fast_math = source.fast_math.of(id);
    let mut tracker = Tracker::new(module, source, outline.id);
    while let Some(instruction) = instructions.next_sound() {
        lifter.b.pos = Pos::new(instruction.offset);
        if let Some(tracker) = &mut tracker {
            lifter.track(tracker, &instruction);
        }
        let lifted = match instruction.opcode {
            Opcode::FunctionParameter => match params.next() {
                Some(param) => {
                    lifter.bind(&instruction, param.into(), true);
                    Ok(())
                }
                None => Err(Error::invalid("a parameter is out of place")),
            },
            _ => lifter.instruction(&instruction),
        };
        lifted.map_err(|error| error.at(lifter.b.pos))?;
    }
    lifter.finish(prologue).map_err(|error| error.at(Pos::new(outline.start + outline.words)))?;
    Ok(body)
}

/// Lifts the operation of an `OpSpecConstantOp` into a body of its own, and gives its result.
pub fn lift_operation<'w>(
    module: &Module,
    source: &Source<'w>,
    operation: &Instruction<'w>,
) -> Result<(Body, Value)> {
    let mut body = Body::default();
    let mut scratch = Scratch::new(source);
    let mut lifter = BodyLifter::new(Builder::new(module, &mut body), source, &mut scratch, None);
    let ty = lifter.type_at(operation.result_type)?;
    let result = lifter.operation(operation, ty)?;
    if let Some(inst) = result.as_inst() {
        lifter.decorate(operation.result, inst)?;
    }
    drop(lifter);
    Ok((body, result))
}

struct BodyLifter<'a, 'w> {
    b: Builder<'a>,
    source: &'a Source<'w>,
    scratch: &'a mut Scratch<'w>,
    /// The offset of the function's first word.
    start: usize,
    /// Whether a block has begun and not ended.
    is_in_block: bool,
    /// Collects what goes before the entry block's own instructions. A constant operation has none.
    prologue: Option<Block>,
    /// What the prologue has made of [`Source::computed`] constants.
    computed: FxHashMap<Const, Value>,
    /// For each value that was used before its definition: its placeholder, and the value once that is known.
    forward: FxHashMap<Inst, Option<Value>>,
    /// The `llvm.loop` node of each loop that has one, by its header.
    loops: FxHashMap<Block, Md>,
    /// Whether each block has begun.
    begun: Vec<bool>,
    /// Whether some lifetime marker is not on a whole variable.
    has_partial_lifetimes: bool,
    fast_math: Option<&'a Defaults>,
}

impl<'a, 'w> BodyLifter<'a, 'w> {
    fn new(
        b: Builder<'a>,
        source: &'a Source<'w>,
        scratch: &'a mut Scratch<'w>,
        prologue: Option<Block>,
    ) -> Self {
        Self {
            b,
            source,
            scratch,
            start: 0,
            is_in_block: false,
            prologue,
            computed: FxHashMap::default(),
            forward: FxHashMap::default(),
            loops: FxHashMap::default(),
            begun: Vec::new(),
            has_partial_lifetimes: false,
            fast_math: None,
        }
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction<'w>) -> Result<()> {
        use Opcode::*;
        match instruction.opcode {
            Load if self.is_in_block => self.load(instruction),
            Store if self.is_in_block => self.store(instruction),
            Bitcast
                if self.is_in_block && self.source.has_opaque_output && self.skip_cast(instruction)? =>
            {
                Ok(())
            }
            Line => Ok(()),
            _ if self.is_in_block
                && let Some(inst) = self.direct_instruction(instruction)? =>
            {
                self.define_new(instruction, self.b.body[inst].ty, inst)
            }
            _ => self.other_instruction(*instruction),
        }
    }

    #[inline(never)]
    fn other_instruction(&mut self, instruction: Instruction<'w>) -> Result<()> {
        use Opcode::*;
        let (opcode, instruction) = (instruction.opcode, &instruction);
        match opcode {
            Nop | NoLine | AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => Ok(()),
            Label => self.begin_block(instruction.result),
            ExtInst | ExtInstWithForwardRefsKHR if self.is_non_semantic(instruction) => Ok(()),
            // `llvm-spirv` puts these after the terminator of some blocks.
            LoopMerge | LoopControlINTEL => self.loop_control(instruction),
            SelectionMerge => Ok(()),
            _ if !self.is_in_block => Err(Error::invalid(format_args!("{opcode} is outside any block"))),
            _ if continues(opcode) => Ok(()),
            _ if opcode.has_result_type() => {
                let (ty, first_new) = (self.type_at(instruction.result_type)?, self.b.body.inst_count());
                let value = self.operation(instruction, ty)?;
                match value.as_inst() {
                    Some(inst) if inst.index() >= first_new && self.b.body[inst].ty == ty => {
                        self.define_new(instruction, ty, inst)
                    }
                    _ => self.define(*instruction, ty, value, first_new),
                }
            }
            CopyMemory | CopyMemorySized | LifetimeStart | LifetimeStop | RestoreMemoryINTEL
            | MaskedScatterINTEL => self.memory_statement(instruction),
            Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable => {
                self.terminator(instruction)
            }
            // LLVM has nowhere to send the message.
            AbortKHR => {
                self.b.intrinsic(Intrinsic::Trap, Type::VOID, &[]);
                self.terminator(instruction)
            }
            _ => self.builtin(instruction, Type::VOID).map(drop),
        }
    }

    #[inline(always)]
    fn track(&mut self, tracker: &mut Tracker<'_, 'w>, instruction: &Instruction<'w>) {
        let (source, locals, start) = (self.source, &self.scratch.locals, self.start);
        let local =
            |id| skipped_casts::known_address(source, locals, start, id).filter(|it| it.as_inst().is_some());
        tracker.before(instruction, self.is_in_block, &mut self.b, local);
    }

    /// Lifts an instruction that has a result.
    #[inline(always)]
    fn operation(&mut self, instruction: &Instruction<'w>, ty: Type) -> Result<Value> {
        use Opcode::*;
        let plain = match (instruction.opcode, instruction.opcode.class()) {
            (Undef, _) => Some(self.b.undef(ty)),
            (PoisonKHR, _) => Some(self.b.module.poison(ty).into()),
            (FreezeKHR, _) => Some(self.push_ids::<1>(Op::Freeze, ty, instruction)?),
            (Phi, _) => Some(self.phi(instruction, ty)?),
            (FunctionCall | FunctionPointerCallINTEL | AsmCallINTEL, _) => Some(self.call(instruction, ty)?),
            (ExtInst, _) => Some(self.opencl(instruction, ty)?),
            (SizeOf, _) | (_, Class::Memory) => self.memory(instruction, ty)?,
            (CopyObject | Select | Bitcast, _) | (_, Class::Composite) => self.composite(instruction, ty)?,
            (FConvert | ConvertSToF | ConvertUToF | ConvertFToS | ConvertFToU, _)
                if self.has_small_numbers(instruction, ty) =>
            {
                Some(self.convert_small(instruction, ty)?)
            }
            // Cooperative matrices have no plain operations.
            _ if ty.is_handle() => None,
            (CrossWorkgroupCastToPtrALTERA | PtrCastToCrossWorkgroupALTERA, _) | (_, Class::Conversion) => {
                self.conversion(instruction, ty)?
            }
            _ => self.arithmetic(instruction, ty)?,
        };
        plain.map_or_else(|| self.builtin(instruction, ty), Ok)
    }

    fn finish(mut self, prologue: Block) -> Result<()> {
        if self.is_in_block {
            return Err(Error::invalid("the function's last block has no terminator"));
        }
        self.resolve_forward_references()?;
        let body = &mut *self.b.body;
        if self.has_partial_lifetimes {
            // Markers only let memory be reused, so all may go, whereas a start or an end must not lose its partner.
            body.retain(|op| !op.is_lifetime_marker());
        }
        let first = std::mem::take(&mut body.blocks[prologue]);
        if let Some(&entry) = body.layout.first().filter(|_| !first.is_empty()) {
            body.blocks[entry].splice(0..0, first);
        }
        Ok(())
    }

    /// Any instruction, with operands given as ids.
    #[inline]
    fn push_ids<const N: usize>(&mut self, op: Op, ty: Type, instruction: &Instruction) -> Result<Value> {
        let operands = self.values::<N>(instruction)?;
        // The IR allows this for front ends whose handles are pointers.
        if matches!(op, Op::ICmp(_)) && self.b.type_of(operands[0]).is_handle() {
            return Err(Error::invalid(format_args!("{} cannot compare handles", instruction.opcode)));
        }
        Ok(self.b.add(op, Flags::empty(), ty, &operands).into())
    }
}
