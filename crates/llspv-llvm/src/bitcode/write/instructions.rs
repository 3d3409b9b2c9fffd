//! The records of instructions.

use llspv_ir::{Access, Attrs, Body, CallingConvention, Flags, Inst, Instruction, Op, Type, Value};

use super::body::BodyWriter;
use super::constants::predicate_number;
use crate::bitcode::codes::{
    alignment_number, binary_op_number, bit, convention_number, encode_signed, flag_bits, inst, scope_number,
};
use crate::prepare::{call_signature, written_flags};

impl BodyWriter<'_> {
    #[inline(always)]
    fn push(&mut self, value: Value) {
        self.push_relative(self.number(value));
    }

    /// Pushes an operand. A forward reference is followed by its type.
    #[inline(always)]
    fn push_typed(&mut self, body: &Body, value: Value) {
        let number = self.number(value);
        self.push_relative(number);
        if number >= self.next_value {
            self.push_type(body.type_of(self.writer.module, value));
        }
    }

    /// The relative number by which a record names a value, unless it is a forward reference.
    #[inline(always)]
    fn distance_back(&self, value: Value) -> Option<u64> {
        self.next_value.checked_sub(self.number(value)).filter(|&distance| distance > 0)
    }

    #[inline]
    fn push_type(&mut self, ty: Type) {
        self.numbers.push(self.writer.ty(ty));
    }

    /// Pushes the operands, of which those at the places in the mask `untyped` never have their type.
    #[inline(always)]
    fn push_all(&mut self, body: &Body, operands: &[Value], untyped: u32) {
        for (index, &operand) in operands.iter().enumerate() {
            if index < 3 && untyped >> index & 1 == 1 {
                self.push(operand)
            } else {
                self.push_typed(body, operand)
            }
        }
    }

    #[inline(always)]
    pub(super) fn instruction(&mut self, body: &Body, written: Inst, instruction: &Instruction) {
        if self.common_instruction(body, instruction).is_none() {
            self.any_instruction(body, written);
        }
    }

    /// Writes one of the commonest instructions, unless it has a forward reference. A record of known length is quicker.
    #[inline(always)]
    fn common_instruction(&mut self, body: &Body, instruction: &Instruction) -> Option<()> {
        let &Instruction { op, ty, flags, .. } = instruction;
        let (back, volatile) = (|value| self.distance_back(value), flags.contains(Flags::VOLATILE).into());
        match (op, body.operands_of(instruction)) {
            (Op::Load(access), &[pointer]) if !access.is_atomic() => {
                let numbers = [back(pointer)?, self.writer.ty(ty), alignment_number(access.align), volatile];
                self.writer.out.record_of(inst::LOAD, numbers);
            }
            (Op::Store(access), &[pointer, value]) if !access.is_atomic() => {
                let numbers = [back(pointer)?, back(value)?, alignment_number(access.align), volatile];
                self.writer.out.record_of(inst::STORE, numbers);
            }
            (Op::Gep { source }, &[base, index]) => {
                let in_bounds = flags.contains(Flags::IN_BOUNDS).into();
                let numbers = [in_bounds, self.writer.ty(source), back(base)?, back(index)?];
                self.writer.out.record_of(inst::GEP, numbers);
            }
            _ if !flags.is_empty() => return None,
            (Op::Binary(op), &[left, right]) => {
                let numbers = [back(left)?, back(right)?, binary_op_number(op)];
                self.writer.out.record_of(inst::BINARY, numbers);
            }
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) => {
                let numbers = [back(left)?, back(right)?, predicate_number(op)];
                self.writer.out.record_of(inst::COMPARE, numbers);
            }
            (Op::Cast(op), &[value]) => {
                let numbers = [back(value)?, self.writer.ty(ty), op as u64];
                self.writer.out.record_of(inst::CAST, numbers);
            }
            (Op::ExtractElement, &[vector, index]) => {
                let numbers = [back(vector)?, back(index)?];
                self.writer.out.record_of(inst::EXTRACT_ELEMENT, numbers);
            }
            (Op::InsertElement | Op::ShuffleVector, &[first, second, third]) => {
                let code = if op == Op::InsertElement { inst::INSERT_ELEMENT } else { inst::SHUFFLE };
                let numbers = [back(first)?, back(second)?, back(third)?];
                self.writer.out.record_of(code, numbers);
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(never)]
    fn any_instruction(&mut self, body: &Body, written: Inst) {
        let instruction @ &Instruction { op, ty, flags, .. } = &body[written];
        let flags = written_flags(self.writer.prepared.release, op, ty, flags);
        let operands = body.operands_of(instruction);
        self.numbers.clear();
        let code = match op {
            Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select | Op::Phi => {
                let code = self.arithmetic(body, op, ty, operands);
                self.numbers.extend((!flags.is_empty()).then(|| flag_bits(flags)));
                code
            }
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(..) => {
                self.push_all(body, operands, 0b100);
                self.memory(op, ty, flags)
            }
            Op::Gep { source } => {
                self.numbers.extend([flag_bits(flags), self.writer.ty(source)]);
                self.push_all(body, operands, 0);
                inst::GEP
            }
            Op::Call { convention, attributes } => {
                self.call(body, written, convention, attributes, flags);
                inst::CALL
            }
            Op::DebugDeclare | Op::DebugValue => {
                self.debug_call(body, written);
                inst::CALL
            }
            _ => self.other(body, op, ty, operands),
        };
        self.writer.out.record_of(code, &self.numbers);
    }

    /// The instructions whose record may end in flags.
    #[inline(always)]
    fn arithmetic(&mut self, body: &Body, op: Op, ty: Type, operands: &[Value]) -> u64 {
        let (code, last) = match op {
            Op::Select => {
                self.push_all(body, &[operands[1], operands[2], operands[0]], 0b10);
                return inst::SELECT;
            }
            Op::Phi => {
                self.push_type(ty);
                for entry in operands.chunks_exact(2) {
                    let distance = self.next_value as i64 - self.number(entry[0]) as i64;
                    self.numbers.extend([encode_signed(distance), self.number(entry[1])]);
                }
                return inst::PHI;
            }
            Op::Binary(op) => (inst::BINARY, binary_op_number(op)),
            Op::Cast(op) => (inst::CAST, op as u64),
            Op::FNeg => (inst::UNARY, 0),
            _ => (inst::COMPARE, predicate_number(op)),
        };
        self.push_all(body, operands, 0b10);
        if code == inst::CAST {
            self.push_type(ty);
        }
        self.numbers.push(last);
        code
    }

    /// What follows the operands of an access.
    #[inline]
    fn memory(&mut self, op: Op, ty: Type, flags: Flags) -> u64 {
        let volatile = flags.contains(Flags::VOLATILE).into();
        let numbers = |access: Access| {
            (alignment_number(access.align), access.ordering as u64, scope_number(access.scope))
        };
        match op {
            Op::Load(access) | Op::Store(access) => {
                let (align, ordering, scope) = numbers(access);
                let codes = if let Op::Load(_) = op {
                    self.push_type(ty);
                    [inst::LOAD, inst::ATOMIC_LOAD]
                } else {
                    [inst::STORE, inst::ATOMIC_STORE]
                };
                self.numbers.extend([align, volatile]);
                if access.is_atomic() {
                    self.numbers.extend([ordering, scope]);
                }
                codes[usize::from(access.is_atomic())]
            }
            Op::AtomicRmw(op, access) => {
                let (align, ordering, scope) = numbers(access);
                self.numbers.extend([op as u64, volatile, ordering, scope, align]);
                inst::ATOMIC_RMW
            }
            Op::CmpXchg { access, failure } => {
                let (align, ordering, scope) = numbers(access);
                let weak = flags.contains(Flags::WEAK).into();
                self.numbers.extend([volatile, ordering, scope, failure as u64, weak, align]);
                inst::CMPXCHG
            }
            _ => {
                if let Op::Fence(ordering, scope) = op {
                    self.numbers.extend([ordering as u64, scope_number(scope)]);
                }
                inst::FENCE
            }
        }
    }

    fn other(&mut self, body: &Body, op: Op, ty: Type, operands: &[Value]) -> u64 {
        let module = self.writer.module;
        let (code, untyped) = match op {
            Op::Freeze => (inst::FREEZE, 0),
            Op::Return => (inst::RETURN, 0),
            Op::ExtractElement => (inst::EXTRACT_ELEMENT, 0),
            Op::InsertElement => (inst::INSERT_ELEMENT, 0b10),
            Op::ShuffleVector => (inst::SHUFFLE, 0b10),
            Op::ExtractValue | Op::InsertValue => {
                let (values, indices) = operands.split_at(if op == Op::InsertValue { 2 } else { 1 });
                self.push_all(body, values, 0);
                self.numbers.extend(indices.iter().filter_map(|index| module.as_int(index.as_const()?)));
                return if op == Op::InsertValue { inst::INSERT_VALUE } else { inst::EXTRACT_VALUE };
            }
            Op::Alloca { ty: allocated, align } => {
                let count = operands.first().copied().unwrap_or_else(|| module.i32(1).into());
                let (count_type, align) = (body.type_of(module, count), alignment_number(align));
                let bits = align & 0x1f | (align & 0xe0) << 3 | bit::ALLOCA_HAS_TYPE;
                self.numbers.extend([
                    self.writer.ty(allocated),
                    self.writer.ty(count_type),
                    self.number(count),
                    bits,
                ]);
                let space = module.types.space(ty).filter(|&space| space != module.layout.alloca_space);
                self.numbers.extend(space.map(|space| u64::from(space.0)));
                return inst::ALLOCA;
            }
            Op::Jump => {
                self.numbers.push(self.number(operands[0]));
                return inst::BRANCH;
            }
            Op::Branch => {
                self.numbers.extend([self.number(operands[1]), self.number(operands[2])]);
                self.push(operands[0]);
                return inst::BRANCH;
            }
            Op::Switch => {
                self.push_type(body.type_of(module, operands[0]));
                self.push(operands[0]);
                operands[1..].iter().for_each(|&operand| self.numbers.push(self.number(operand)));
                return inst::SWITCH;
            }
            // Preparation has left no other operation.
            _ => (inst::UNREACHABLE, 0),
        };
        self.push_all(body, operands, untyped);
        code
    }

    fn call(
        &mut self,
        body: &Body,
        call: Inst,
        convention: CallingConvention,
        attributes: Attrs,
        flags: Flags,
    ) {
        let (module, operands) = (self.writer.module, body.operands(call));
        let signature = (module.types.pointee(body.type_of(module, operands[0])))
            .filter(|_| !self.writer.prepared.inventory.has_mistyped_call)
            .unwrap_or_else(|| call_signature(module, body, call));
        let bits = convention_number(convention) << 1 | bit::CALL_HAS_TYPE;
        self.numbers.push(self.writer.attributes(attributes));
        match flags.is_empty() {
            true => self.numbers.push(bits),
            false => self.numbers.extend([bits | bit::CALL_HAS_FLAGS, flag_bits(flags)]),
        }
        self.push_type(signature);
        self.push_typed(body, operands[0]);
        let params = module.types.as_signature(signature).map_or(&[][..], |signature| &signature.params);
        for (&param, &argument) in params.iter().zip(&operands[1..]) {
            match param {
                Type::METADATA
                    if let Some(node) = argument.as_const().and_then(|it| module.as_metadata(it)) =>
                {
                    self.push_relative(self.writer.node(node))
                }
                _ => self.push(argument),
            }
        }
        self.push_all(body, &operands[1 + params.len()..], 0);
    }
}
