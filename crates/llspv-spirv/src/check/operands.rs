//! The rule for each operand of an enqueue, a marker or a kernel query.

use std::iter::{repeat, successors};

use llspv_grammar::{Instruction, Opcode, StorageClass};
use llspv_ir::limits::NESTING;

use super::OperandForm;
use super::definitions::Definitions;

/// The least that Param Align may be.
const LEAST_ALIGNMENT: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Queue,
    Flags,
    NdRange,
    NumEvents,
    WaitEvents,
    RetEvent,
    SubgroupCount,
    Invoke,
    Param,
    ParamSize,
    ParamAlign,
    LocalSize,
}

use Operand::*;

impl Operand {
    /// The specification's name.
    fn name(self) -> &'static str {
        match self {
            Queue => "Queue",
            Flags => "Flags",
            NdRange => "ND Range",
            NumEvents => "Num Events",
            WaitEvents => "Wait Events",
            RetEvent => "Ret Event",
            SubgroupCount => "Subgroup Count",
            Invoke => "Invoke",
            Param => "Param",
            ParamSize => "Param Size",
            ParamAlign => "Param Align",
            LocalSize => "Local Size",
        }
    }
}

/// The operands of an instruction that these rules apply to, its local sizes aside.
pub fn names(opcode: Opcode) -> Option<&'static [Operand]> {
    Some(match opcode {
        Opcode::EnqueueKernel => {
            &[Queue, Flags, NdRange, NumEvents, WaitEvents, RetEvent, Invoke, Param, ParamSize, ParamAlign]
        }
        Opcode::EnqueueMarker => &[Queue, NumEvents, WaitEvents, RetEvent],
        Opcode::GetKernelNDrangeSubGroupCount | Opcode::GetKernelNDrangeMaxSubGroupSize => {
            &[NdRange, Invoke, Param, ParamSize, ParamAlign]
        }
        Opcode::GetKernelLocalSizeForSubgroupCount => &[SubgroupCount, Invoke, Param, ParamSize, ParamAlign],
        Opcode::GetKernelWorkGroupSize
        | Opcode::GetKernelPreferredWorkGroupSizeMultiple
        | Opcode::GetKernelMaxNumSubgroups => &[Invoke, Param, ParamSize, ParamAlign],
        _ => return None,
    })
}

/// Checks one instruction.
pub struct Checker<'a> {
    module: &'a Definitions<'a>,
    instruction: Instruction<'a>,
    names: &'static [Operand],
    pub forms: Vec<OperandForm>,
    pub faults: Vec<String>,
}

impl<'a> Checker<'a> {
    pub fn new(module: &'a Definitions<'a>, instruction: Instruction<'a>, names: &'static [Operand]) -> Self {
        Self { module, instruction, names, forms: Vec::new(), faults: Vec::new() }
    }

    pub fn run(&mut self) {
        if let Some(&missing) = self.names.get(self.instruction.operands.len()) {
            return self.fault(missing, "is missing");
        }
        let names = self.names.iter().copied().chain(repeat(LocalSize));
        for (operand, &id) in names.zip(self.instruction.operands) {
            self.check_type(operand, id);
            match operand {
                Invoke => self.check_invoke(id),
                ParamSize => self.check_size(id),
                ParamAlign => self.check_alignment(id),
                _ => {}
            }
        }
    }

    fn fault(&mut self, operand: Operand, fault: &str) {
        self.faults.push(format!("{}: {} {fault}", self.instruction.opcode, operand.name()));
    }

    fn is(&self, ty: u32, opcode: Opcode) -> bool {
        self.module.get(ty).is_some_and(|made| made.0 == opcode)
    }

    /// An untyped pointer points to anything.
    fn points_to(&self, ty: u32, class: Option<StorageClass>, fits: impl Fn(u32) -> bool) -> bool {
        let pointer = self.module.pointer(ty);
        pointer.is_some_and(|(actual, pointee)| {
            class.is_none_or(|class| class == actual) && pointee.is_none_or(fits)
        })
    }

    fn is_byte_pointer(&self, ty: u32) -> bool {
        self.points_to(ty, Some(StorageClass::Generic), |pointee| {
            self.module.integer_bits(pointee) == Some(8)
        })
    }

    fn check_type(&mut self, operand: Operand, id: u32) {
        let (module, ty) = (self.module, self.module.type_of(id));
        let is_i32 = module.integer_bits(ty) == Some(32);
        let (fits, wanted) = match operand {
            Invoke => return,
            Queue => (self.is(ty, Opcode::TypeQueue), "OpTypeQueue"),
            Flags | NumEvents | SubgroupCount | ParamSize | ParamAlign => (is_i32, "a 32-bit integer"),
            WaitEvents | RetEvent => (
                self.points_to(ty, Some(StorageClass::Generic), |pointee| {
                    self.is(pointee, Opcode::TypeDeviceEvent)
                }),
                "a Generic pointer to OpTypeDeviceEvent",
            ),
            Param => (self.is_byte_pointer(ty), "a Generic pointer to 8-bit integers"),
            NdRange => {
                let is_struct = |ty| self.is(ty, Opcode::TypeStruct);
                (is_struct(ty) || self.points_to(ty, None, is_struct), "a struct or a pointer to one")
            }
            LocalSize => (
                is_i32 || self.points_to(ty, None, |pointee| module.integer_bits(pointee).is_some()),
                "a 32-bit integer or a pointer to an integer",
            ),
        };
        if !fits {
            self.fault(operand, &format!("must be {wanted}, but %{id} is {}", module.describe(ty)));
        } else if matches!(operand, NdRange | LocalSize) {
            self.forms.push(if module.pointer(ty).is_some() {
                OperandForm::Pointer
            } else {
                OperandForm::Spec
            });
        }
    }

    fn check_invoke(&mut self, id: u32) {
        let module = self.module;
        let signature = match module.get(id) {
            Some((Opcode::Function, &[_, ty])) => module.get(ty),
            _ => None,
        };
        let Some((Opcode::TypeFunction, &[result, ref parameters @ ..])) = signature else {
            return self.fault(Invoke, &format!("must be a function, but %{id} is none"));
        };
        if !module.is_kernel(id) {
            self.fault(Invoke, &format!("must be a Kernel entry point, but %{id} is none"));
        }
        if !self.is(result, Opcode::TypeVoid) {
            self.fault(
                Invoke,
                &format!("must return OpTypeVoid, but %{id} returns {}", module.describe(result)),
            );
        }
        let Some((&first, locals)) = parameters.split_first() else {
            return self.fault(Invoke, &format!("must take the block literal, but %{id} has no parameter"));
        };
        if !self.is_byte_pointer(first) {
            let found = module.describe(first);
            self.fault(
                Invoke,
                &format!("must first take a Generic pointer to 8-bit integers, but %{id} takes {found}"),
            );
        }
        if let Some(&odd) =
            locals.iter().find(|&&ty| !self.points_to(ty, Some(StorageClass::Workgroup), |_| true))
        {
            let found = module.describe(odd);
            self.fault(
                Invoke,
                &format!("must take only Workgroup pointers after the first, but %{id} takes {found}"),
            );
        }
        let sizes = self.instruction.operands.len() - self.names.len();
        let wanted = if self.instruction.opcode == Opcode::EnqueueKernel { locals.len() } else { 0 };
        if sizes != wanted {
            self.fault(
                LocalSize,
                &format!("is needed once for each local pointer, of which Invoke has {wanted}, but the count is {sizes}"),
            );
        }
    }

    /// The type and stated alignment of the literal's variable, if it can be found.
    fn literal(&self) -> Option<(u32, Option<u64>)> {
        let position = self.names.iter().position(|&operand| operand == Param)?;
        self.module.allocation(self.instruction.operands[position])
    }

    fn check_size(&mut self, id: u32) {
        let module = self.module;
        let (Some(stated), Some((ty, _))) = (module.constant(id), self.literal()) else { return };
        // The literal may be the first member of a larger variable.
        let first_member = |&ty: &u32| match module.get(ty)? {
            (Opcode::TypeStruct | Opcode::TypeArray, &[first, ..]) if self.is(first, Opcode::TypeStruct) => {
                Some(first)
            }
            _ => None,
        };
        let mut sizes = successors(Some(ty), first_member).take(NESTING).filter_map(|ty| module.layout(ty));
        if let Some(literal) = module.layout(ty).filter(|_| !sizes.any(|layout| layout.size == stated)) {
            self.fault(ParamSize, &format!("is {stated}, but the block literal has {} bytes", literal.size));
        }
    }

    fn check_alignment(&mut self, id: u32) {
        let Some(stated) = self.module.constant(id) else { return };
        let (ty, decorated) = self.literal().unwrap_or_default();
        let own = decorated.or(self.module.layout(ty).map(|layout| layout.align)).unwrap_or(1);
        if !stated.is_power_of_two() || stated < LEAST_ALIGNMENT {
            self.fault(
                ParamAlign,
                &format!("is {stated}, but must be a power of two, {LEAST_ALIGNMENT} or more"),
            );
        } else if stated < own || (stated > own && decorated.is_some()) {
            self.fault(ParamAlign, &format!("is {stated}, but the block literal is aligned to {own}"));
        }
    }
}
