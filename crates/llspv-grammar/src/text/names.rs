//! Chooses readable names for ids, from `OpName` or from what a type or constant is.

use super::numbers;
use crate::walk::NumberType;
use crate::{Instruction, Opcode, StorageClass, Walker, instructions, split_string};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer names are cut, so that the text grows only linearly with the module.
const LONGEST_NAME: usize = 120;

#[derive(Default)]
pub struct Names {
    by_id: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
}

impl Names {
    /// Names the ids of a module, as far as it can be read.
    pub fn of(module: &[u32]) -> Self {
        let (mut names, mut walker) = (Self::default(), Walker::default());
        for instruction in instructions(module).map_while(Result::ok) {
            walker.record(&instruction);
            if let (Opcode::Name, [id, name @ ..]) = (instruction.opcode, instruction.operands) {
                let name = split_string(name).unwrap_or_default().0;
                names.suggest(*id, &String::from_utf8_lossy(&name));
            } else if let Some(name) = names.describe(&instruction, walker.literal_type(&instruction)) {
                names.suggest(instruction.result, &name);
            }
        }
        names
    }

    /// The name without its `%`.
    pub fn get(&self, id: u32) -> String {
        self.by_id.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn suggest(&mut self, id: u32, name: &str) {
        if name.is_empty() || self.by_id.contains_key(&id) {
            return;
        }
        let safe =
            name.chars().take(LONGEST_NAME).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
        let mut name: String = safe.collect();
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name += &format!("_{id}");
        }
        self.by_id.insert(id, name);
    }

    fn describe(&self, instruction: &Instruction, number: Option<NumberType>) -> Option<String> {
        Some(match (instruction.opcode, instruction.operands) {
            (Opcode::TypeVoid, _) => "void".into(),
            (Opcode::TypeBool, _) => "bool".into(),
            (Opcode::TypeInt, &[bits, signed]) => {
                let prefix = if signed == 0 { "u" } else { "" };
                match bits {
                    8 => format!("{prefix}char"),
                    16 => format!("{prefix}short"),
                    32 => format!("{prefix}int"),
                    64 => format!("{prefix}long"),
                    _ => format!("{prefix}int{bits}"),
                }
            }
            (Opcode::TypeFloat, [16]) => "half".into(),
            (Opcode::TypeFloat, [32]) => "float".into(),
            (Opcode::TypeFloat, [64]) => "double".into(),
            (Opcode::TypeVector, &[element, length]) => format!("v{length}{}", self.get(element)),
            (Opcode::TypeArray, &[element, length]) => {
                format!("_arr_{}_{}", self.get(element), self.get(length))
            }
            (Opcode::TypePointer, &[class, pointee]) => {
                format!("_ptr_{}_{}", StorageClass::from_word(class)?, self.get(pointee))
            }
            (Opcode::TypeStruct, _) => format!("_struct_{}", instruction.result),
            (Opcode::TypeEvent | Opcode::TypeDeviceEvent | Opcode::TypeQueue | Opcode::TypeReserveId, _) => {
                instruction.opcode.name()["OpType".len()..].into()
            }
            (Opcode::ConstantTrue, _) => "true".into(),
            (Opcode::ConstantFalse, _) => "false".into(),
            (Opcode::Constant, words) => {
                let value = numbers::format(words, number?)?.replace('-', "n");
                format!("{}_{}", self.get(instruction.result_type), value.trim_end_matches(".0"))
            }
            _ => return None,
        })
    }
}
