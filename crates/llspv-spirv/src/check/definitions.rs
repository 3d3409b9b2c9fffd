//! What each id of a module is, as far as the enqueue rules ask.

use llspv_grammar::{
    AddressingModel, Class, Decoration, Error, ExecutionModel, Header, Instruction, Opcode, StorageClass,
    instructions, split_string,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Default)]
pub struct Definitions<'a> {
    made: FxHashMap<u32, Instruction<'a>>,
    /// Entry points, and the functions that they wrap: drivers take the two for one kernel.
    kernels: FxHashSet<u32>,
    kernel_names: FxHashSet<&'a [u32]>,
    packed: FxHashSet<u32>,
    alignments: FxHashMap<u32, u64>,
    layouts: FxHashMap<u32, Layout>,
    /// The variable whose first byte a pointer is known to point to.
    variables: FxHashMap<u32, u32>,
    pointer_bytes: u64,
}

impl<'a> Definitions<'a> {
    pub fn of(words: &'a [u32]) -> Result<Self, Error> {
        Header::parse(words)?;
        let mut definitions = Self::default();
        for instruction in instructions(words) {
            definitions.add(instruction?);
        }
        Ok(definitions)
    }

    fn add(&mut self, instruction: Instruction<'a>) {
        match (instruction.opcode, instruction.operands) {
            (Opcode::MemoryModel, &[model, ..]) => {
                self.pointer_bytes = if model == AddressingModel::Physical32 as u32 { 4 } else { 8 };
            }
            (Opcode::EntryPoint, &[model, function, ref rest @ ..])
                if model == ExecutionModel::Kernel as u32 =>
            {
                self.kernels.insert(function);
                self.kernel_names.extend(string_words(rest));
            }
            (Opcode::Decorate, &[id, kind, ref rest @ ..])
                if kind == Decoration::LinkageAttributes as u32 =>
            {
                self.kernels
                    .extend(string_words(rest).filter(|name| self.kernel_names.contains(name)).map(|_| id));
            }
            (Opcode::Decorate, &[id, kind]) if kind == Decoration::CPacked as u32 => {
                self.packed.insert(id);
            }
            (Opcode::Decorate, &[id, kind, bytes]) if kind == Decoration::Alignment as u32 => {
                self.alignments.insert(id, bytes.into());
            }
            (Opcode::GroupDecorate, [group, ids @ ..]) => {
                let (is_packed, alignment) =
                    (self.packed.contains(group), self.alignments.get(group).copied());
                self.packed.extend(ids.iter().filter(|_| is_packed));
                self.alignments.extend(ids.iter().filter_map(|&id| Some((id, alignment?))));
            }
            _ => {}
        }
        if instruction.opcode.has_result() {
            let id = instruction.result;
            self.layouts.extend(self.lay_out(&instruction).map(|layout| (id, layout)));
            self.variables.extend(self.trace(&instruction).map(|variable| (id, variable)));
            self.made.insert(id, instruction);
        }
    }

    fn lay_out(&self, ty: &Instruction) -> Option<Layout> {
        let scalar = |size: u64| Some(Layout { size, align: size.max(1) });
        match (ty.opcode, ty.operands) {
            (Opcode::TypeBool, _) => scalar(1),
            (Opcode::TypeInt | Opcode::TypeFloat, &[bits, ..]) => {
                scalar(u64::from(bits).div_ceil(8).next_power_of_two())
            }
            (Opcode::TypeVector, &[element, lanes]) => {
                scalar(self.layout(element)?.size.checked_mul(u64::from(lanes).next_power_of_two())?)
            }
            (Opcode::TypeArray, &[element, length]) => {
                let Layout { size, align } = self.layout(element)?;
                Some(Layout { size: size.checked_mul(self.constant(length)?)?, align })
            }
            (Opcode::TypeStruct, members) => {
                let mut whole = Layout { size: 0, align: 1 };
                for &member in members {
                    // A member without a layout yet is a forward pointer.
                    let member = self
                        .layout(member)
                        .or(scalar(self.pointer_bytes).filter(|_| self.get(member).is_none()))?;
                    let align = if self.packed.contains(&ty.result) { 1 } else { member.align };
                    whole.size = whole.size.checked_next_multiple_of(align)?.checked_add(member.size)?;
                    whole.align = whole.align.max(align);
                }
                Some(Layout { size: whole.size.checked_next_multiple_of(whole.align)?, ..whole })
            }
            // Pointers and handles.
            (opcode, _) if opcode.class() == Class::TypeDeclaration => scalar(self.pointer_bytes),
            _ => None,
        }
    }

    /// Looks through casts, and through access chains that add nothing.
    fn trace(&self, pointer: &Instruction) -> Option<u32> {
        use Opcode::*;
        let (opcode, operands) = match (pointer.opcode, pointer.operands) {
            (SpecConstantOp, [opcode, operands @ ..]) => (Opcode::from_word(*opcode)?, operands),
            plain => plain,
        };
        let (base, indices) = match (opcode, operands) {
            (Variable | UntypedVariableKHR, _) => return Some(pointer.result),
            (Bitcast | CopyObject | PtrCastToGeneric | GenericCastToPtr, [base]) => (base, &[][..]),
            (
                AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain,
                [base, indices @ ..],
            ) => (base, indices),
            (UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR, [_, base, indices @ ..]) => {
                (base, indices)
            }
            _ => return None,
        };
        self.variables
            .get(base)
            .copied()
            .filter(|_| indices.iter().all(|&index| self.constant(index) == Some(0)))
    }

    /// The opcode and operands of the instruction that makes `id`.
    pub fn get(&self, id: u32) -> Option<(Opcode, &'a [u32])> {
        self.made.get(&id).map(|made| (made.opcode, made.operands))
    }

    /// Zero, which is no id, for what has no type.
    pub fn type_of(&self, value: u32) -> u32 {
        self.made.get(&value).map_or(0, |made| made.result_type)
    }

    pub fn is_kernel(&self, function: u32) -> bool {
        self.kernels.contains(&function)
    }

    pub fn layout(&self, ty: u32) -> Option<Layout> {
        self.layouts.get(&ty).copied()
    }

    pub fn constant(&self, value: u32) -> Option<u64> {
        match self.get(value)? {
            (Opcode::ConstantNull, _) => Some(0),
            (Opcode::Constant, &[low]) => Some(low.into()),
            (Opcode::Constant, &[low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    pub fn integer_bits(&self, ty: u32) -> Option<u32> {
        let (Opcode::TypeInt, &[bits, _]) = self.get(ty)? else { return None };
        Some(bits)
    }

    /// A pointer type's storage class and, unless it is untyped, its pointee.
    pub fn pointer(&self, ty: u32) -> Option<(StorageClass, Option<u32>)> {
        let (Opcode::TypePointer | Opcode::TypeUntypedPointerKHR, [class, pointee @ ..]) = self.get(ty)?
        else {
            return None;
        };
        Some((StorageClass::from_word(*class)?, pointee.first().copied()))
    }

    /// The type and the stated alignment of the variable that `pointer` points to the start of.
    pub fn allocation(&self, pointer: u32) -> Option<(u32, Option<u64>)> {
        let variable = *self.variables.get(&pointer)?;
        let ty = match self.get(variable)? {
            (Opcode::UntypedVariableKHR, operands) => *operands.get(1)?,
            _ => self.pointer(self.type_of(variable))?.1?,
        };
        Some((ty, self.alignments.get(&variable).copied()))
    }

    /// A type in words.
    pub fn describe(&self, ty: u32) -> String {
        let plain = |ty: u32| match self.get(ty) {
            Some((Opcode::TypeInt, [bits, _])) => format!("OpTypeInt {bits}"),
            Some((opcode, _)) => opcode.to_string(),
            None => "no value".to_owned(),
        };
        match self.pointer(ty) {
            Some((class, Some(pointee))) => format!("a {class} pointer to {}", plain(pointee)),
            Some((class, None)) => format!("an untyped {class} pointer"),
            None => plain(ty),
        }
    }
}

/// The words of the string that `words` start with.
fn string_words(words: &[u32]) -> Option<&[u32]> {
    Some(&words[..words.len() - split_string(words)?.1.len()])
}
