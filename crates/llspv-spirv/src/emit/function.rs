//! Writes one function: its header, its parameters and its blocks.

use std::cell::{Cell, OnceCell};

use llspv_grammar::{Capability, Decoration, FunctionControl, Opcode, OperandKind, Version};
use llspv_ir::{
    Block, Body, Const, Error, FuncId, FunctionFlags, Inst, Kinds, Module, Result, Type, Value,
    ValueAttributes, ValueFlags, ValueKind,
};

use super::EmitOptions;
use super::assembler::{Assembler, Reported};
use super::code::{Code, Traits, Unlinked};
use super::debug::Marker;
use super::decorations::Subject;
use super::globals::linkage_attributes;
use super::known_ids::KnownIds;
use super::loops::LoopHints;
use super::types::is_always_typed;
use super::word::Word;

/// What a thread keeps from one function to the next.
#[derive(Default)]
pub struct Scratch {
    reported: Reported,
    ids: Vec<Cell<Unlinked>>,
    code: Code,
    supports_opt_none: OnceCell<bool>,
}

pub struct FunctionWriter<'a> {
    pub module: &'a Module,
    pub options: &'a EmitOptions,
    pub body: &'a Body,
    pub code: Assembler<'a>,
    pub traits: Traits,
    pub arrays: Vec<(Type, Const)>,
    /// The local id of each instruction and then of each block, given at its first mention.
    ids: &'a [Cell<Unlinked>],
    local_count: Cell<u32>,
    supports_opt_none: &'a OnceCell<bool>,
}

/// The code of a function. The body of an import has no blocks.
pub fn write(
    module: &Module,
    options: &EmitOptions,
    known: &KnownIds,
    Scratch { reported, ids, code: buffers, supports_opt_none }: &mut Scratch,
    id: FuncId,
    body: &Body,
) -> Result<Code> {
    ids.clear();
    ids.resize(body.inst_count() + body.blocks.len(), Cell::new(Unlinked::NO_ID));
    let code = Assembler::new(&module.strings, known, reported, std::mem::take(buffers));
    let (traits, arrays, local_count) = Default::default();
    let mut writer =
        FunctionWriter { module, options, body, code, traits, arrays, ids, local_count, supports_opt_none };
    let function = &module.functions[id];
    if body.has_decorations() || !function.decorations.is_empty() || !function.param_decorations.is_empty() {
        writer.code.skip_repeated_decorations();
    }
    writer.code.reserve(body.inst_count() + 2);
    writer.code.move_to(function.pos);
    writer.header(id)?;
    let typed_params = writer.parameters(id)?;
    writer.blocks(body, id, &typed_params)?;
    writer.code.begin(Opcode::FunctionEnd);
    let FunctionWriter { code, traits, arrays, local_count, .. } = writer;
    *buffers = Code { traits, arrays, local_count: local_count.get(), ..code.finish() };
    Ok(buffers.detach())
}

impl FunctionWriter<'_> {
    #[inline(always)]
    pub fn word(&self, value: impl Into<Value>) -> Word {
        match value.into().kind() {
            ValueKind::Inst(inst) => self.id_of(inst).as_local(),
            ValueKind::Block(block) => self.label(block).as_local(),
            ValueKind::Const(constant) => Word::Const(constant),
        }
    }

    /// What stands for an operand of the next instruction.
    #[inline(always)]
    pub fn operand(&mut self, value: Value) -> Unlinked {
        if let Some(id) = value.entry_in(self.ids) {
            return self.given(id);
        }
        match value.kind() {
            ValueKind::Inst(inst) => self.id_of(inst),
            ValueKind::Const(constant) => self.code.unlinked(Word::Const(constant)),
            ValueKind::Block(block) => self.label(block),
        }
    }

    #[inline(always)]
    pub fn type_id(&mut self, ty: Type) -> Unlinked {
        self.code.unlinked(Word::Type(ty))
    }

    #[inline(always)]
    pub fn literal(&mut self, number: u32) -> Unlinked {
        self.code.unlinked(Word::Raw(number))
    }

    /// Adds a value to the instruction under way.
    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        let operand = self.operand(value);
        self.code.push_unlinked(operand);
    }

    /// Starts an instruction with its type and its result.
    #[inline(always)]
    pub fn begin_result(&mut self, opcode: Opcode, ty: Type, inst: Inst) {
        self.code.begin(opcode);
        self.code.push(Word::Type(ty));
        self.code.push_unlinked(self.id_of(inst));
    }

    #[inline(always)]
    pub fn id_of(&self, inst: Inst) -> Unlinked {
        self.given(&self.ids[inst.index()])
    }

    #[inline(always)]
    fn label(&self, block: Block) -> Unlinked {
        self.given(&self.ids[self.body.inst_count() + block.index()])
    }

    #[inline(always)]
    fn given(&self, id: &Cell<Unlinked>) -> Unlinked {
        if id.get() == Unlinked::NO_ID {
            id.set(Unlinked::local(self.next_local()));
        }
        id.get()
    }

    #[inline]
    fn next_local(&self) -> u32 {
        self.local_count.replace(self.local_count.get() + 1)
    }

    pub fn new_local(&self) -> Word {
        Word::Local(self.next_local())
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.module, value)
    }

    /// Writes an instruction that no IR value stands for.
    pub fn temporary(&mut self, opcode: Opcode, ty: Word, operand: Word) -> Word {
        let result = self.new_local();
        self.code.start(opcode, &[ty, result, operand]);
        result
    }

    fn header(&mut self, id: FuncId) -> Result<()> {
        let (function, signature, own) =
            (&self.module.functions[id], self.module.signature(id), Word::Function(id));
        let attributes = self.module.attributes(function.attributes);
        let is_defined = !self.body.layout.is_empty();
        if function.is_kernel() && signature.result != Type::VOID {
            return Err(Error::invalid("a kernel returns a value"));
        }
        let control =
            Word::Enumerant(OperandKind::FunctionControl, self.function_control(attributes.function).bits());
        let operands = [Word::Type(signature.result), own, control, Word::SignatureOf(id)];
        let operands = operands.map(|word| self.code.unlinked(word));
        self.code.write(Opcode::Function, operands);
        let is_entry_point = function.is_kernel() && is_defined;
        if !is_entry_point {
            self.code.name(own, self.module.function_name(id));
        }
        // An entry point cannot have linkage.
        let linkage = linkage_attributes(function.name, function.linkage, is_defined, &self.options.profile);
        if let Some(linkage) = linkage.filter(|_| !is_entry_point) {
            self.code.decorate(own, Decoration::LinkageAttributes, &linkage);
        }
        let extension = attributes.result.flags & ValueFlags::EXTENDED;
        self.value_attributes(
            own,
            signature.result,
            ValueAttributes { flags: extension, ..Default::default() },
        );
        self.decorate_all(own, Subject::Function, &function.decorations)?;
        if self.module.string_attribute(function.attributes, "referenced-indirectly").is_some()
            && self.options.profile.supports_capability(Capability::IndirectReferencesINTEL)
        {
            self.code.decorate(own, Decoration::ReferencedIndirectlyINTEL, &[]);
        }
        if !is_defined {
            self.traits = Traits::MAY_BE_WRONGLY_FUSED;
        }
        Ok(())
    }

    fn function_control(&self, flags: FunctionFlags) -> FunctionControl {
        let mut control = FunctionControl::empty();
        control.set(FunctionControl::DONT_INLINE, flags.contains(FunctionFlags::NO_INLINE));
        control
            .set(FunctionControl::INLINE, flags.contains(FunctionFlags::ALWAYS_INLINE) && control.is_empty());
        control.set(FunctionControl::PURE, flags.contains(FunctionFlags::READ_ONLY));
        control.set(FunctionControl::CONST, flags.contains(FunctionFlags::READ_NONE));
        let is_supported = || self.options.profile.supports_capability(Capability::OptNoneEXT);
        if flags.contains(FunctionFlags::OPT_NONE) && *self.supports_opt_none.get_or_init(is_supported) {
            control |= FunctionControl::OPT_NONE_EXT;
        }
        control
    }

    /// Gives back the parameters that are typed pointers among untyped ones, each with its own id.
    fn parameters(&mut self, id: FuncId) -> Result<Vec<(Inst, Word)>> {
        let function = &self.module.functions[id];
        let mut typed = Vec::new();
        let mut stated: Vec<_> = function.param_decorations.iter().collect();
        stated.sort_by_key(|(index, _)| *index);
        let mut stated = stated.into_iter().peekable();
        for param in self.body.params() {
            let ty = self.body[param].ty;
            let (type_id, word) =
                if self.options.has_untyped_pointers() && is_always_typed(self.module, id, param.index()) {
                    typed.push((param, self.new_local()));
                    (self.code.unlinked(Word::TypedPointer(ty)), typed[typed.len() - 1].1)
                } else {
                    (self.type_id(ty), self.word(param))
                };
            let operands = [type_id, self.code.unlinked(word)];
            self.code.write(Opcode::FunctionParameter, operands);
            self.code.name(word, self.body.name(param));
            self.value_attributes(word, ty, self.module.attributes(function.attributes).param(param.index()));
            let own = std::iter::from_fn(|| stated.next_if(|(index, _)| *index as usize == param.index()));
            let list = self.body.decorations(param).iter().chain(own.map(|(_, decorated)| decorated));
            self.decorate_all(word, Subject::Parameter(ty), list)?;
        }
        Ok(typed)
    }

    fn value_attributes(&mut self, target: Word, ty: Type, attributes: ValueAttributes) {
        if attributes == ValueAttributes::default() {
            return;
        }
        let is_pointer = self.module.types.is_pointer(ty);
        let flags = attributes.flags & if is_pointer { !ValueFlags::EXTENDED } else { ValueFlags::EXTENDED };
        for (flag, attribute) in ValueFlags::IN_SPIRV {
            if flags.contains(flag) {
                self.code.decorate_with_number(target, Decoration::FuncParamAttr, attribute as u32);
            }
        }
        if let Some(align) = attributes.align.filter(|_| is_pointer) {
            self.code.decorate_with_number(target, Decoration::Alignment, align.bytes() as u32);
        }
        if let Ok(bytes @ 1..) = u32::try_from(attributes.dereferenceable)
            && is_pointer
            && self.options.profile.has_version(Version::V1_1)
        {
            self.code.decorate(target, Decoration::MaxByteOffset, &[Word::Raw(bytes)]);
        }
    }

    #[inline(never)]
    fn blocks(&mut self, body: &Body, id: FuncId, typed_params: &[(Inst, Word)]) -> Result<()> {
        let has_notes = body.has_names() || body.has_decorations();
        let loops = LoopHints::find(self.module, body, &self.options.profile);
        let mut marker = Marker::new(self, id);
        for (place, &block) in body.layout.iter().enumerate() {
            self.code.close();
            self.code.write(Opcode::Label, [self.label(block)]);
            self.code.name(self.word(block), body.name(block));
            if place == 0 {
                if body.may_have_kind(Kinds::ALLOCA) {
                    self.variables(body)?;
                }
                for &(param, typed) in typed_params {
                    self.code.start(Opcode::Bitcast, &[Word::Type(body[param].ty), self.word(param), typed]);
                }
            }
            marker.iter_mut().for_each(|marker| marker.begin_block(self, place == 0));
            for &inst in &body.blocks[block] {
                let instruction = &body[inst];
                self.code.move_to(instruction.pos);
                if let Some(marker) = &mut marker {
                    marker.before(self, block, inst, instruction);
                }
                let at = |error: Error| error.at(instruction.pos);
                let flow = self.instruction(body, inst, instruction, (block, &loops)).map_err(at)?;
                if has_notes {
                    self.notes(inst).map_err(at)?;
                }
                if flow.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }
}
