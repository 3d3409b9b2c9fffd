//! Arrays whose length is a specialisation constant that is kept.
//!
//! No type can say that, but an `alloca` can have such a count. So the type lifts as an array of no elements, and only a
//! function's variable may have it.

use llspv_grammar::{Class, Instruction, Opcode, StorageClass, instructions};
use llspv_ir::{Pos, Result};
use rustc_hash::FxHashMap;

use super::Lifter;
use super::ids::Def;

impl Lifter<'_> {
    /// Notes an `OpTypeArray` whose length is not a number yet.
    pub(super) fn is_open_array(&mut self, array: u32, length: u32) -> Result<bool> {
        let constant = self.constant_at(length)?;
        let is_open = self.keeps_spec_constants && self.module.as_int(constant).is_none();
        self.source.open_lengths.extend(is_open.then_some((array, length)));
        Ok(is_open)
    }

    /// Refuses each use of such an array that needs its size.
    pub(super) fn check_open_arrays(&mut self) -> Result<()> {
        let mut variables = FxHashMap::default();
        let has_any = !self.source.open_lengths.is_empty();
        for instruction in instructions(self.source.words).map_while(|it| it.ok().filter(|_| has_any)) {
            if let Some(length) = self.needed_length(&instruction, &mut variables) {
                self.integer_at(length).map_err(|error| error.at(Pos::new(instruction.offset)))?;
            }
        }
        Ok(())
    }

    fn is_array(&self, id: u32) -> bool {
        matches!(self.source.ids.get(id), Def::Type(ty) if self.module.types.is_aggregate(ty))
    }

    fn needed_length(
        &mut self,
        instruction: &Instruction,
        variables: &mut FxHashMap<u32, u32>,
    ) -> Option<u32> {
        const FUNCTION: u32 = StorageClass::Function as u32;
        let lengths = &self.source.open_lengths;
        match (instruction.opcode, instruction.operands) {
            (Opcode::Variable, [FUNCTION]) => {
                variables.insert(instruction.result, *lengths.get(&instruction.result_type)?);
                None
            }
            (Opcode::TypePointer, &[FUNCTION, pointee]) if self.is_array(pointee) => None,
            (Opcode::TypeInt | Opcode::TypeFloat | Opcode::TypeVector | Opcode::TypeImage, _) => None,
            (Opcode::PtrAccessChain | Opcode::InBoundsPtrAccessChain, &[base, element, ..])
                if variables.contains_key(&base) =>
            {
                let is_first = self.constant_at(element).is_ok_and(|it| self.module.is_null(it));
                (!is_first).then(|| variables[&base])
            }
            (Opcode::CopyMemory | Opcode::SizeOf, ids) => {
                ids.iter().take(2).find_map(|id| variables.get(id)).copied()
            }
            (Opcode::UntypedVariableKHR | Opcode::TypePointer, [_, id, ..]) => lengths.get(id).copied(),
            (opcode, ids) if opcode.class() == Class::TypeDeclaration => {
                ids.iter().find_map(|id| lengths.get(id)).copied()
            }
            _ => lengths.get(&instruction.result_type).copied(),
        }
    }
}
