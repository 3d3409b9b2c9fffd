//! DWARF expressions, which say how to get a variable from the value that a function has for it.

use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Operation {
    pub dwarf: u16,
    pub spirv: u8,
    pub arguments: u8,
}

const fn operation(dwarf: u16, spirv: u8, arguments: u8) -> Operation {
    Operation { dwarf, spirv, arguments }
}

pub const DEREF: Operation = operation(0x06, 0, 0);
pub const SWAP: Operation = operation(0x16, 5, 0);
pub const XDEREF: Operation = operation(0x18, 6, 0);
pub const STACK_VALUE: Operation = operation(0x9f, 7, 0);
pub const CONSTU: Operation = operation(0x10, 8, 1);
pub const FRAGMENT: Operation = operation(0x1000, 9, 2);
/// `DW_OP_LLVM_arg`: one of several values, of which SPIR-V holds only the first.
const ARGUMENT: Operation = operation(0x1005, 165, 1);

/// What LLVM's verifier takes. Those after `FRAGMENT` are in no specification, and have `llvm-spirv`'s numbers.
const OPERATIONS: &[Operation] = &[
    DEREF,
    operation(0x22, 1, 0), // plus
    operation(0x1c, 2, 0), // minus
    operation(0x23, 3, 1), // plus_uconst
    SWAP,
    XDEREF,
    STACK_VALUE,
    CONSTU,
    FRAGMENT,
    operation(FRAGMENT.dwarf, 4, 2), // `BitPiece`, which means the same
    operation(0x1001, 10, 2),        // LLVM_convert
    operation(0x11, 20, 1),          // consts
    operation(0x12, 21, 0),          // dup
    operation(0x14, 23, 0),          // over
    operation(0x1a, 27, 0),          // and
    operation(0x1b, 28, 0),          // div
    operation(0x1d, 29, 0),          // mod
    operation(0x1e, 30, 0),          // mul
    operation(0x20, 32, 0),          // not
    operation(0x21, 33, 0),          // or
    operation(0x24, 34, 0),          // shl
    operation(0x25, 35, 0),          // shr
    operation(0x26, 36, 0),          // shra
    operation(0x27, 37, 0),          // xor
    operation(0x30, 46, 0),          // lit0
    operation(0x94, 146, 1),         // deref_size
    operation(0x97, 149, 0),         // push_object_address
    ARGUMENT,
    operation(0x29, 39, 0), // eq
    operation(0x2a, 40, 0), // ge
    operation(0x2b, 41, 0), // gt
    operation(0x2c, 42, 0), // le
    operation(0x2d, 43, 0), // lt
    operation(0x2e, 44, 0), // ne
];

impl Operation {
    pub fn is_standard(self) -> bool {
        self.spirv <= FRAGMENT.spirv
    }

    /// The first release of LLVM, of those that llspv writes for, that takes it.
    pub fn first_release(self) -> u32 {
        if (0x29..=0x2e).contains(&self.dwarf) { 17 } else { 14 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Step {
    pub operation: Operation,
    arguments: [u64; 2],
}

impl Step {
    /// `None` unless `arguments` has enough.
    pub fn new(operation: Operation, arguments: &[u64]) -> Option<Self> {
        let mut step = Self { operation, arguments: [0; 2] };
        let count = usize::from(operation.arguments);
        step.arguments[..count].copy_from_slice(arguments.get(..count)?);
        Some(step)
    }

    pub fn from_spirv(number: u32, arguments: &[u64]) -> Option<Self> {
        Self::new(*OPERATIONS.iter().find(|operation| u32::from(operation.spirv) == number)?, arguments)
    }

    pub fn arguments(&self) -> &[u64] {
        &self.arguments[..self.operation.arguments.into()]
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Expression {
    pub steps: SmallVec<[Step; 4]>,
    /// The offset and the size, in bits, of the part of the variable that it gives.
    pub fragment: Option<[u32; 2]>,
}

impl Expression {
    /// `None` if an operation is unknown or out of place.
    pub fn from_dwarf(mut elements: &[u64]) -> Option<Self> {
        let mut steps = SmallVec::new();
        while let [number, rest @ ..] = elements {
            let step = Step::new(*OPERATIONS.iter().find(|it| u64::from(it.dwarf) == *number)?, rest)?;
            elements = &rest[step.arguments().len()..];
            steps.push(step);
        }
        Self::from_steps(steps)
    }

    pub fn from_steps(mut steps: SmallVec<[Step; 4]>) -> Option<Self> {
        let is_fragment = |step: &Step| step.operation.dwarf == FRAGMENT.dwarf;
        let mut fragment = None;
        if let Some(Step { arguments: [offset, size], .. }) = steps.last().copied().filter(is_fragment) {
            fragment = Some([offset.try_into().ok()?, size.try_into().ok().filter(|&size| size > 0)?]);
            steps.pop();
        }
        if steps.first().copied() == Step::new(ARGUMENT, &[0]) {
            steps.remove(0);
        }
        let is_misplaced = steps.iter().any(is_fragment)
            || steps.iter().rev().skip(1).any(|step| step.operation == STACK_VALUE)
            || steps.first().is_some_and(|step| step.operation == SWAP);
        (!is_misplaced).then_some(Self { steps, fragment })
    }

    /// Every step, the fragment's included.
    pub fn all_steps(&self) -> impl Iterator<Item = Step> {
        let fragment = self.fragment.and_then(|fragment| Step::new(FRAGMENT, &fragment.map(u64::from)));
        self.steps.iter().copied().chain(fragment)
    }

    pub fn to_dwarf(&self) -> Box<[u64]> {
        let mut elements = Vec::new();
        for step in self.all_steps() {
            elements.push(step.operation.dwarf.into());
            elements.extend(step.arguments());
        }
        elements.into()
    }

    pub fn reads_one_value(&self) -> bool {
        self.steps.iter().all(|step| step.operation != ARGUMENT)
    }

    /// Whether it gives the value as it is, at most saying which address space that is in.
    pub fn is_identity(&self) -> bool {
        let operations = self.steps.iter().map(|step| step.operation);
        self.fragment.is_none() && (self.steps.is_empty() || operations.eq([CONSTU, SWAP, XDEREF]))
    }

    pub fn constant(value: u64) -> Self {
        let steps = [CONSTU, STACK_VALUE].into_iter().filter_map(|it| Step::new(it, &[value])).collect();
        Self { steps, fragment: None }
    }

    pub fn as_constant(&self) -> Option<u64> {
        Some(self.steps.first()?.arguments[0]).filter(|&value| *self == Self::constant(value))
    }
}

#[test]
fn an_argument_is_never_taken_for_an_operation() {
    let sum = Expression::from_dwarf(&[0x10, 0x1000, 0x22, 0x9f]).unwrap();
    assert_eq!((sum.steps.len(), sum.fragment), (3, None));
    let part = Expression::from_dwarf(&[0x1005, 0, 0x1000, 32, 8]).unwrap();
    assert_eq!(*part.to_dwarf(), [0x1000, 32, 8]);
    assert_eq!(Expression::from_dwarf(&[0x1000, 0, 8, 0x06]), None);
    assert_eq!(Expression::from_dwarf(&[0x23]), None);
}
