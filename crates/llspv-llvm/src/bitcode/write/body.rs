//! A function's block: the numbering of its values, and all in it that is not an instruction.

use llspv_ir::{Body, Function, Inst, Kinds, Md, Metadata, Op, Type, Value, ValueKind};
use smallvec::SmallVec;

use super::stream::Stream;
use super::{INSTRUCTION_BYTES, Writer};
use crate::bitcode::codes::{bit, block, inst, metadata, name};
use crate::prepare::Prepared;

/// Writes one body after another, with the same buffers.
pub(super) struct BodyWriter<'p> {
    pub writer: Writer<'p>,
    /// The number of each instruction's result, and of each block.
    values: Vec<u32>,
    blocks: Vec<u32>,
    /// The number that the result of the instruction being written has, or would have.
    pub next_value: u64,
    /// The record being made.
    pub numbers: Vec<u64>,
    /// The metadata number of what each debug instruction describes, the last first.
    described: Vec<u64>,
}

impl<'p> BodyWriter<'p> {
    pub(super) fn new(prepared: &'p Prepared) -> Self {
        let writer = Writer { prepared, module: &prepared.module, out: Stream::default() };
        let (values, blocks, numbers, described) = Default::default();
        Self { writer, values, blocks, next_value: 0, numbers, described }
    }

    /// The number of a value or a block.
    #[inline(always)]
    pub(super) fn number(&self, value: Value) -> u64 {
        if let Some(&number) = value.entry_in(&self.values) {
            return number.into();
        }
        match value.kind() {
            ValueKind::Inst(inst) => self.values[inst.index()].into(),
            ValueKind::Const(constant) => self.writer.constant(constant),
            ValueKind::Block(block) => self.blocks[block.index()].into(),
        }
    }

    pub(super) fn write(&mut self, function: &Function, body: &Body) -> Vec<u8> {
        self.number_values(body);
        self.writer.out.reserve(INSTRUCTION_BYTES * body.inst_count());
        let has_debug = body.insts_of(Kinds::DEBUG).next().is_some();
        self.writer.out.begin_block(block::FUNCTION);
        self.writer.out.record(inst::BLOCK_COUNT, &[body.layout.len() as u64]);
        if has_debug {
            self.described_values(body);
        }
        self.instructions(body, has_debug && self.writer.prepared.release.has_debug_records());
        self.names(body);
        self.attachments(function, body);
        self.writer.out.end_block();
        self.writer.out.take_blocks()
    }

    #[inline(never)]
    fn instructions(&mut self, body: &Body, has_records: bool) {
        let mut last_location = None;
        for &block in &body.layout {
            let mut records = SmallVec::<[Inst; 8]>::new();
            for &inst in &body.blocks[block] {
                let instruction = &body[inst];
                if has_records && instruction.op.is_debug() {
                    records.push(inst);
                    continue;
                }
                self.instruction(body, inst, instruction);
                self.next_value += u64::from(instruction.ty != Type::VOID);
                if let Some(location) = instruction.location {
                    self.location(location, last_location.replace(location));
                }
                // In bitcode, a debug record follows the instruction that it precedes in the program.
                if has_records && !records.is_empty() {
                    records.drain(..).for_each(|record| self.debug_record(body, record));
                }
            }
        }
    }

    fn is_record(&self, body: &Body, inst: Inst) -> bool {
        body[inst].op.is_debug() && self.writer.prepared.release.has_debug_records()
    }

    #[inline(never)]
    fn number_values(&mut self, body: &Body) {
        self.values.resize(body.inst_count(), 0);
        self.blocks.resize(body.blocks.len(), 0);
        let mut next = self.writer.prepared.inventory.constants.items.len() as u32;
        self.next_value = u64::from(next) + body.params().len() as u64;
        let values = &mut self.values[..body.inst_count()];
        let mut number = |inst: Inst| {
            values[inst.index()] = next;
            next += u32::from(body[inst].ty != Type::VOID);
        };
        body.params().for_each(&mut number);
        for (index, &block) in (0..).zip(&body.layout) {
            self.blocks[block.index()] = index;
            body.blocks[block].iter().for_each(|&inst| number(inst));
        }
    }

    /// The function's own metadata, which wraps the values that debug instructions describe.
    fn described_values(&mut self, body: &Body) {
        let empty = self.writer.empty_tuple();
        let mut next = empty + u64::from(self.writer.prepared.inventory.has_valueless_debug);
        self.writer.out.begin_block(block::METADATA);
        for inst in body.insts().filter(|&inst| body[inst].op.is_debug()) {
            let (values, first) = (&body.operands(inst)[2..], next);
            for &value in values {
                let numbers = [self.writer.ty(body.type_of(self.writer.module, value)), self.number(value)];
                self.writer.out.record(metadata::VALUE, &numbers);
                next += 1;
            }
            if values.len() > 1 {
                self.writer.out.record(metadata::ARGUMENTS, &(first..next).collect::<Vec<_>>());
                next += 1;
            }
            self.described.push(if values.is_empty() { empty } else { next - 1 });
        }
        self.described.reverse();
        self.writer.out.end_block();
    }

    /// The metadata numbers of the next debug instruction's values, variable and expression.
    fn debug_operands(&mut self, body: &Body, inst: Inst) -> [u64; 3] {
        let node = |index: usize| {
            let operand = body.operands(inst)[index].as_const();
            operand
                .and_then(|operand| self.writer.module.as_metadata(operand))
                .map_or(0, |node| self.writer.node(node))
        };
        let (variable, expression) = (node(0), node(1));
        [self.described.pop().unwrap_or_default(), variable, expression]
    }

    fn debug_record(&mut self, body: &Body, record: Inst) {
        let [values, variable, expression] = self.debug_operands(body, record);
        let location = body[record].location.map_or(0, |location| self.writer.node(location));
        let code = if body[record].op == Op::DebugValue { inst::DEBUG_VALUE } else { inst::DEBUG_DECLARE };
        self.writer.out.record(code, &[location, variable, expression, values]);
    }

    /// Makes the record of a call of `llvm.dbg.declare` or `llvm.dbg.value`.
    pub(super) fn debug_call(&mut self, body: &Body, call: Inst) {
        let Some(callee) = self.writer.prepared.debug_function(body[call].op) else { return };
        let callee = &self.writer.module.functions[callee];
        self.numbers.extend([0, bit::CALL_HAS_TYPE, self.writer.ty(callee.ty())]);
        self.push_relative(self.writer.constant(callee.address()));
        self.debug_operands(body, call).into_iter().for_each(|number| self.push_relative(number));
    }

    /// Operands are relative to the current value's number. LLVM subtracts in 32 bits, so a forward reference wraps
    /// round.
    #[inline]
    pub(super) fn push_relative(&mut self, number: u64) {
        self.numbers.push((self.next_value.wrapping_sub(number) as u32).into());
    }

    #[inline(never)]
    fn location(&mut self, location: Md, last: Option<Md>) {
        let writer = &mut self.writer;
        if last == Some(location) {
            writer.out.record_of(inst::SAME_LOCATION, []);
        } else if let Metadata::Location(at) = writer.module.metadata[location] {
            let (scope, inlined_at) =
                (writer.optional_node(Some(at.scope)), writer.optional_node(at.inlined_at));
            writer.out.record_of(inst::LOCATION, [at.line.into(), at.column.into(), scope, inlined_at, 0]);
        }
    }

    /// Writes the names of values and blocks. They may repeat, since LLVM makes them unique as it reads them.
    fn names(&mut self, body: &Body) {
        if !body.has_names() {
            return;
        }
        self.writer.out.begin_block(block::NAMES);
        self.writer.out.abbreviate_names();
        let is_named = |&inst: &Inst| !body.name(inst).is_empty() && body[inst].ty != Type::VOID;
        body.params()
            .chain(body.insts())
            .filter(is_named)
            .for_each(|inst| self.name(body, name::VALUE, inst.into()));
        for &block in body.layout.iter().filter(|&&block| !body.name(block).is_empty()) {
            self.name(body, name::BLOCK, block.into());
        }
        self.writer.out.end_block();
    }

    #[inline(never)]
    fn name(&mut self, body: &Body, code: u64, value: Value) {
        let number = self.number(value);
        self.writer.out.name(code, number, body.name(value));
    }

    fn attachments(&mut self, function: &Function, body: &Body) {
        if function.attachments.is_empty() && !body.has_attachments() {
            return;
        }
        self.writer.out.begin_block(block::ATTACHMENTS);
        self.writer.attachments(metadata::ATTACHMENT, None, &function.attachments);
        let mut ordinal = 0;
        if body.has_attachments() {
            body.insts().for_each(|inst| {
                let (is_counted, attachments) = (!self.is_record(body, inst), body.attachments(inst));
                if is_counted && !attachments.is_empty() {
                    self.writer.attachments(metadata::ATTACHMENT, Some(ordinal), attachments);
                }
                ordinal += u64::from(is_counted);
            });
        }
        self.writer.out.end_block();
    }
}
