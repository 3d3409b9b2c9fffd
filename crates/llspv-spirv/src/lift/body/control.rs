//! Blocks, branches, phis and loop hints.

use llspv_grammar::{Instruction, LoopControl, Opcode, OperandKind};
use llspv_ir::{Block, Error, Flags, Md, Op, Operands, Result, Type, Value};

use super::BodyLifter;
use crate::lift::constants::literal;
use crate::lift::{exactly, leading};

impl BodyLifter<'_, '_> {
    pub(super) fn begin_block(&mut self, id: u32) -> Result<()> {
        if std::mem::replace(&mut self.is_in_block, true) {
            return Err(Error::invalid("the block before this one has no terminator"));
        }
        let block = self.block(id)?;
        self.b.start_block(block);
        self.b.body.blocks[block] = std::mem::take(&mut self.scratch.spare);
        self.begun.resize(self.b.body.blocks.len(), false);
        self.begun[block.index()] = true;
        if let Some(name) = self.source.name(id) {
            self.b.body.set_name(block, &name);
        }
        Ok(())
    }

    fn has_begun(&self, block: Block) -> bool {
        self.begun.get(block.index()) == Some(&true)
    }

    pub(super) fn phi(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let (pairs, []) = instruction.operands.as_chunks() else {
            return Err(Error::invalid("OpPhi has a value without a block"));
        };
        let mut operands = Operands::with_capacity(2 * pairs.len());
        for &[value, block] in pairs {
            operands.push(self.address(value)?);
            operands.push(self.block(block)?.into());
        }
        Ok(self.b.push(Op::Phi, ty, &operands))
    }

    pub(super) fn terminator(&mut self, instruction: &Instruction) -> Result<()> {
        let mut weights: &[u32] = &[];
        let (op, operands) = match instruction.opcode {
            Opcode::Branch => {
                (Op::Jump, Operands::from_elem(self.block(exactly::<1>(instruction)?[0])?.into(), 1))
            }
            Opcode::BranchConditional => {
                let ([condition, if_true, if_false], rest) = leading(instruction)?;
                weights = rest;
                let operands =
                    [self.value(condition)?, self.block(if_true)?.into(), self.block(if_false)?.into()];
                (Op::Branch, Operands::from_slice(&operands))
            }
            Opcode::Switch => (Op::Switch, self.switch(instruction)?),
            Opcode::ReturnValue => (Op::Return, Operands::from_slice(&self.values::<1>(instruction)?)),
            Opcode::Return => (Op::Return, Operands::new()),
            _ => (Op::Unreachable, Operands::new()),
        };
        let inst = self.b.add(op, Flags::empty(), Type::VOID, &operands);
        self.is_in_block = false;
        let block = self.b.block();
        self.scratch.spare = std::mem::take(&mut self.b.body.blocks[block]);
        self.b.body.blocks[block] = self.scratch.spare.clone();
        self.scratch.spare.clear();
        let module = self.b.module;
        if let [if_true, if_false] = *weights {
            let weights = [if_true, if_false].map(|weight| module.new_md_constant(module.i32(weight)));
            let node =
                module.new_md_tuple([module.new_md_string("branch_weights")].into_iter().chain(weights));
            self.b.body.attach(inst, module.new_attachment("prof", node));
        }
        // SPIR-V puts hints in a loop's header, and LLVM on the branches back to it.
        let mut headers = operands.iter().filter_map(|operand| operand.as_block());
        if !self.loops.is_empty()
            && let Some(&hints) = headers.find_map(|header| self.loops.get(&header))
        {
            self.b.body.attach(inst, module.new_attachment("llvm.loop", hints));
        }
        Ok(())
    }

    fn switch(&mut self, instruction: &Instruction) -> Result<Operands> {
        let ([selector, default], cases) = leading(instruction)?;
        let mut operands = Operands::from_slice(&[self.value(selector)?, self.block(default)?.into()]);
        let (module, ty) = (self.b.module, self.b.type_of(operands[0]));
        let bits = module.types.int_bits(ty).filter(|_| !ty.is_vector());
        let words = bits
            .ok_or_else(|| Error::invalid("the selector of OpSwitch is not an integer"))?
            .div_ceil(32) as usize;
        if cases.len() % (words + 1) != 0 {
            return Err(Error::invalid("OpSwitch has a case that does not fit its selector"));
        }
        for case in cases.chunks(words + 1) {
            operands.extend([literal(module, ty, &case[..words]).into(), self.block(case[words])?.into()]);
        }
        Ok(operands)
    }

    pub(super) fn loop_control(&mut self, instruction: &Instruction) -> Result<()> {
        let words = if instruction.opcode == Opcode::LoopMerge {
            leading::<2>(instruction)?.1
        } else {
            instruction.operands
        };
        let Some(hints) = self.loop_hints(words)? else { return Ok(()) };
        // `OpLoopControlINTEL` stands before the branch back to the header, unless it is in the header.
        let mut header = self.b.block();
        if !self.is_in_block {
            // The terminator has come already, and may be the branch back.
            let back = self.b.body.successors(header).find(|&target| self.has_begun(target));
            if let Some(branch) = self.b.body.terminator(header)
                && (back == Some(header) || back.is_some() && instruction.opcode == Opcode::LoopControlINTEL)
            {
                let attachment = self.b.module.new_attachment("llvm.loop", hints);
                if self.b.body.attachments(branch).iter().all(|old| old.kind != attachment.kind) {
                    self.b.body.attach(branch, attachment);
                }
                return Ok(());
            }
        }
        let branch = self.source.instructions_at(instruction.offset).nth(1);
        if let Some(branch) = branch.filter(|_| instruction.opcode == Opcode::LoopControlINTEL) {
            let targets = match (branch.opcode, branch.operands) {
                (Opcode::Branch, targets) => targets,
                (Opcode::BranchConditional, [_, _, _, ..]) => &branch.operands[1..3],
                _ => &[],
            };
            for &target in targets {
                let target = self.block(target)?;
                header = if self.has_begun(target) { target } else { header };
            }
        }
        self.loops.insert(header, hints);
        Ok(())
    }

    /// The `llvm.loop` node for a mask and its parameters. Bounds on the number of iterations have no form in LLVM.
    fn loop_hints(&mut self, words: &[u32]) -> Result<Option<Md>> {
        let Some((&mask, parameters)) = words.split_first() else { return Ok(None) };
        self.scratch.environment.admit_enumerant(OperandKind::LoopControl, mask)?;
        let module = self.b.module;
        let mut parameters = parameters.iter();
        let mut hints = Vec::new();
        for bit in OperandKind::LoopControl.values_in(mask) {
            let has_parameter =
                OperandKind::LoopControl.enumerant(bit).is_some_and(|it| !it.parameters().is_empty());
            let parameter = has_parameter.then(|| {
                parameters.next().ok_or_else(|| Error::invalid("a loop control lacks its parameter"))
            });
            let parameter = parameter.transpose()?.map(|&word| module.new_md_constant(module.i32(word)));
            let name = match LoopControl::from_bits_retain(bit) {
                LoopControl::UNROLL => "llvm.loop.unroll.enable",
                LoopControl::DONT_UNROLL => "llvm.loop.unroll.disable",
                LoopControl::PARTIAL_COUNT => "llvm.loop.unroll.count",
                LoopControl::DEPENDENCY_INFINITE => "llvm.loop.ivdep.enable",
                LoopControl::DEPENDENCY_LENGTH => "llvm.loop.ivdep.safelen",
                _ => continue,
            };
            hints.push(module.new_md_tuple([module.new_md_string(name)].into_iter().chain(parameter)));
        }
        Ok((!hints.is_empty()).then(|| module.new_md_identity(hints)))
    }
}
