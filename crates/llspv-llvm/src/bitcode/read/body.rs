//! A function's block: the numbering of its values, and all in it that is not an instruction.

use llspv_ir::{
    Attachment, Body, Flags, FuncId, Inst, Location, Md, Metadata, Module, Op, Pos, Result, Type, Value,
};

use super::attributes::Resolved;
use super::metadata::{NodeReader, Nodes};
use super::record::{Fields, Record, lookup, missing};
use super::stream::{Entry, RawBlock, damaged};
use super::{Tables, Typed, constants};
use crate::attributes::is_optimiser_hint;
use crate::bitcode::codes::{block, inst, name};
use crate::intrinsics::Recogniser;

/// A forward reference is held as the instruction whose index is this plus the value's number, until the body ends
/// and it can be resolved. Twice this is still the index of an instruction.
const LATER: usize = (1 << 29) - 1;

/// What a function's block holds.
#[derive(Default)]
pub(super) struct ReadBody {
    pub body: Body,
    pub attachments: Vec<Attachment>,
    /// The metadata that was referred to before it was defined, each with the placeholder that it is to replace.
    pub filled: Vec<(Md, Metadata)>,
    /// The intrinsics that must stay declared.
    pub still_called: Vec<FuncId>,
}

impl AsRef<Body> for ReadBody {
    fn as_ref(&self) -> &Body {
        &self.body
    }
}

/// Reads one body after another, with the same buffers.
pub(super) struct BodyReader<'r> {
    pub module: &'r Module,
    pub tables: &'r Tables<'r>,
    pub recogniser: &'r Recogniser,
    pub body: Body,
    /// The module's values and metadata, followed by the function's.
    pub values: Vec<Typed>,
    pub nodes: Nodes,
    /// The operands of an instruction that may have any number.
    pub operands: Vec<Value>,
    pub argument_types: Vec<Type>,
    pub attributes: Resolved,
    /// How many instructions had been made when each block ended.
    pub block_ends: Vec<usize>,
    /// The instructions that debug records became.
    pub debug_records: Vec<Inst>,
    /// Every instruction, in the order of the blocks.
    order: Vec<Inst>,
    /// Whether operands count back from their instruction.
    is_relative: bool,
    /// What each instruction of the file became, if anything.
    pub ordinals: Vec<Option<Inst>>,
    uses_later_values: bool,
    last_location: Option<Md>,
    pub constants: constants::Reader,
    record: Record<'r>,
}

impl<'r> BodyReader<'r> {
    pub(super) fn new(module: &'r Module, tables: &'r Tables<'r>, recogniser: &'r Recogniser) -> Self {
        Self {
            module,
            tables,
            recogniser,
            body: Body::default(),
            values: tables.values.clone(),
            nodes: tables.nodes.clone(),
            operands: Vec::new(),
            argument_types: Vec::new(),
            attributes: Resolved::default(),
            block_ends: Vec::new(),
            debug_records: Vec::new(),
            order: Vec::new(),
            is_relative: tables.version > 0,
            ordinals: Vec::new(),
            uses_later_values: false,
            last_location: None,
            constants: constants::Reader::default(),
            record: Record::default(),
        }
    }

    pub(super) fn read(&mut self, id: FuncId, block: RawBlock<'r>) -> Result<ReadBody> {
        self.read_block(id, block).map_err(|error| self.module.blame(id, error))
    }

    fn read_block(&mut self, id: FuncId, block: RawBlock<'r>) -> Result<ReadBody> {
        self.values.truncate(self.tables.values.len());
        self.nodes.reset_to(&self.tables.nodes);
        self.last_location = None;
        self.block_ends.clear();
        self.debug_records.clear();
        self.ordinals.clear();
        // Few instructions take less room than this.
        self.body.reserve(block.bits() / 32);
        for &ty in &self.module.signature(id).params {
            self.values.push(Typed { value: self.body.add_param(ty).into(), ty });
        }
        let mut attachments = Vec::new();
        let mut record = std::mem::take(&mut self.record);
        let mut cursor = block.open(&self.tables.info);
        loop {
            match cursor.next(&mut record)? {
                Entry::Record(inst::BLOCK_COUNT) => {
                    self.add_blocks(record.fields().next()?, cursor.remaining_bits())?
                }
                Entry::Record(code) => {
                    let read = self.instruction(code, record.fields());
                    read.map_err(|error| error.at(Pos::new(self.ordinals.len())))?;
                }
                Entry::Block(inner) => self.inner_block(inner, &mut record, &mut attachments)?,
                Entry::End => break,
            }
        }
        self.record = record;
        self.fill_blocks()?;
        self.resolve_later_values()?;
        let mut still_called = Vec::new();
        self.recogniser.convert(self.module, &mut self.body, &mut still_called);
        let filled = std::mem::take(&mut self.nodes.filled);
        Ok(ReadBody { body: self.body.take_compact(), attachments, filled, still_called })
    }

    fn add_blocks(&mut self, count: u64, remaining_bits: usize) -> Result<()> {
        if count > remaining_bits as u64 || !self.body.layout.is_empty() {
            return Err(damaged("a function's count of blocks is wrong"));
        }
        for _ in 0..count {
            let block = self.body.add_block();
            self.body.layout.push(block);
        }
        Ok(())
    }

    fn fill_blocks(&mut self) -> Result<()> {
        let (first, end) = (self.body.params().len(), self.body.inst_count());
        if self.block_ends.len() < self.body.blocks.len() {
            return Err(damaged("a block has no end"));
        }
        if self.block_ends.len() > self.body.blocks.len() || self.block_ends.last() != Some(&end) {
            return Err(damaged("a function lacks a block"));
        }
        self.order.clear();
        self.order.extend((0..end).map(Inst::new));
        // In bitcode, a debug record follows the instruction that it precedes in the program.
        self.debug_records.iter().for_each(|record| self.order.swap(record.index() - 1, record.index()));
        let mut start = first;
        for (block, &end) in self.body.blocks.iter_mut().zip(&self.block_ends) {
            *block = self.order[std::mem::replace(&mut start, end)..end].to_vec();
        }
        Ok(())
    }

    fn resolve_later_values(&mut self) -> Result<()> {
        if std::mem::take(&mut self.uses_later_values) {
            for operand in self.body.all_operands_mut() {
                if let Some(index) = operand.as_inst().and_then(|inst| inst.index().checked_sub(LATER)) {
                    *operand = lookup(&self.values, index as u64, "value")?.value;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn inner_block(
        &mut self,
        inner: RawBlock<'r>,
        record: &mut Record<'r>,
        own: &mut Vec<Attachment>,
    ) -> Result<()> {
        let (module, tables) = (self.module, self.tables);
        match inner.id {
            block::CONSTANTS => self.constants.read(module, tables, inner, record, &mut self.values),
            block::METADATA => {
                let mut reader = NodeReader { module, tables, values: &self.values, nodes: &mut self.nodes };
                inner.for_each_record(&tables.info, record, |code, record| reader.record(code, record))?;
                self.nodes.check_complete()
            }
            block::NAMES => {
                inner.for_each_record(&tables.info, record, |code, record| self.name(code, record.fields()))
            }
            block::ATTACHMENTS => {
                inner.for_each_record(&tables.info, record, |_, record| self.attach(record.fields(), own))
            }
            _ => Ok(()),
        }
    }

    fn name(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        let value = match code {
            name::VALUE => lookup(&self.values, fields.next()?, "value")?.value,
            name::BLOCK => self.block(fields.next()?)?,
            _ => return Ok(()),
        };
        self.body.set_name(value, &fields.text());
        Ok(())
    }

    /// The attachments of an instruction, or without its number those of the function.
    fn attach(&mut self, mut fields: Fields, own: &mut Vec<Attachment>) -> Result<()> {
        let is_own = fields.len().is_multiple_of(2);
        let inst = if is_own { None } else { lookup(&self.ordinals, fields.next()?, "instruction")? };
        for attachment in self.nodes.attachments(self.tables, fields) {
            let attachment = attachment?;
            match inst {
                Some(inst) if !is_optimiser_hint(&self.module.strings[attachment.kind]) => {
                    self.body.attach(inst, attachment);
                }
                None if is_own => own.push(attachment),
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives the last instruction a location.
    #[inline(never)]
    pub(super) fn locate(&mut self, mut fields: Fields) -> Result<()> {
        let (line, column) = (fields.next()? as u32, fields.next()?.try_into().unwrap_or(0));
        let mut node = || fields.next()?.checked_sub(1).map(|index| self.nodes.get(index)).transpose();
        let (scope, inlined_at) = (node()?, node()?);
        let location = scope.map(|scope| Location { line, column, distinct: false, scope, inlined_at });
        self.last_location = location.map(|location| self.nodes.location(self.module, self.tables, location));
        self.repeat_location();
        Ok(())
    }

    /// Gives the last instruction the latest location.
    #[inline]
    pub(super) fn repeat_location(&mut self) {
        if let Some(&Some(inst)) = self.ordinals.last() {
            self.body[inst].location = self.last_location;
        }
    }

    /// Adds an instruction, but gives its result no number.
    #[inline(always)]
    pub(super) fn add(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) -> Inst {
        self.body.add_placed(op, ty, flags, (Pos::new(self.ordinals.len()), None), operands)
    }

    #[inline(always)]
    pub(super) fn add_numbered(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) {
        let inst = self.add(op, ty, flags, operands);
        self.number(inst, op, ty);
    }

    /// As [`add_numbered`](Self::add_numbered), with the operands that were collected.
    #[inline(always)]
    pub(super) fn add_collected(&mut self, op: Op, ty: Type, flags: Flags) {
        let inst = self.body.add_placed(op, ty, flags, (Pos::new(self.ordinals.len()), None), &self.operands);
        self.number(inst, op, ty);
    }

    #[inline(always)]
    fn number(&mut self, inst: Inst, op: Op, ty: Type) {
        self.ordinals.push(Some(inst));
        if ty != Type::VOID {
            self.values.push(Typed { value: inst.into(), ty });
        }
        if op.is_terminator() {
            self.block_ends.push(self.body.inst_count());
        }
    }

    /// The absolute number of an operand. LLVM computes relative ones in 32 bits, so a forward reference wraps
    /// round.
    #[inline(always)]
    pub(super) fn absolute(&self, operand: u64) -> u64 {
        if self.is_relative {
            (self.values.len() as u32).wrapping_sub(operand as u32).into()
        } else {
            operand
        }
    }

    /// The value with this number, which may be a forward reference.
    #[inline(always)]
    pub(super) fn numbered(&mut self, number: u64) -> Result<Value> {
        if number < self.values.len() as u64 {
            return Ok(self.values[number as usize].value);
        }
        self.uses_later_values = true;
        if number < LATER as u64 {
            Ok(Inst::new(LATER + number as usize).into())
        } else {
            Err(missing("value", number))
        }
    }

    /// An operand whose type is implied, and not in the record.
    #[inline(always)]
    pub(super) fn value(&mut self, fields: &mut Fields) -> Result<Value> {
        self.numbered(self.absolute(fields.next()?))
    }

    /// An operand with its type, which the record has only after a forward reference.
    #[inline(always)]
    pub(super) fn typed_value(&mut self, fields: &mut Fields) -> Result<Typed> {
        let number = self.absolute(fields.next()?);
        match self.values.get(number as usize) {
            Some(&known) => Ok(known),
            None => Ok(Typed { value: self.numbered(number)?, ty: self.tables.ty(fields.next()?)? }),
        }
    }

    /// Collects a [`value`](Self::value).
    #[inline(always)]
    pub(super) fn operand(&mut self, fields: &mut Fields) -> Result<()> {
        self.value(fields).map(|value| self.operands.push(value))
    }

    /// Collects a [`typed_value`](Self::typed_value), and returns its type.
    #[inline(always)]
    pub(super) fn typed_operand(&mut self, fields: &mut Fields) -> Result<Type> {
        let Typed { value, ty } = self.typed_value(fields)?;
        self.operands.push(value);
        Ok(ty)
    }

    #[inline]
    pub(super) fn block(&self, number: u64) -> Result<Value> {
        lookup(&self.body.layout, number, "block").map(Value::from)
    }

    #[inline]
    pub(super) fn block_operand(&mut self, fields: &mut Fields) -> Result<()> {
        self.block(fields.next()?).map(|block| self.operands.push(block))
    }
}
