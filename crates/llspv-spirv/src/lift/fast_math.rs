//! Fast-math flags: those of a decoration, and the defaults that `SPV_KHR_float_controls2` gives a kernel.

use llspv_grammar::FpFastMathMode;
use llspv_ir::{Flags, FuncId, Instruction, Module, Op, Type};
use rustc_hash::FxHashMap;

use crate::fast_math::{CORE, EXTENDED};

pub fn flags(mode: u32) -> Flags {
    let mode = FpFastMathMode::from_bits_retain(mode);
    let meanings = CORE.iter().chain(&EXTENDED).chain(&[(Flags::FAST, FpFastMathMode::FAST)]);
    meanings.filter(|&&(_, bit)| mode.contains(bit)).map(|&(flags, _)| flags).collect()
}

/// Whether LLVM lets the instruction have fast-math flags.
pub fn takes_flags(instruction: &Instruction) -> bool {
    match instruction.op {
        Op::FCmp(_) => true,
        Op::Binary(_) | Op::FNeg | Op::Select | Op::Phi => instruction.ty.has_floats(),
        Op::Call { .. } | Op::Intrinsic(_) | Op::OpenCl(_) => instruction.ty.has_floats(),
        _ => false,
    }
}

/// The flags of each scalar type, for the instructions that have no decoration.
pub type Defaults = FxHashMap<Type, Flags>;

/// What the `FPFastMathDefault` modes say.
#[derive(Default)]
pub struct KernelDefaults {
    pub of_kernels: FxHashMap<FuncId, Defaults>,
    /// What every kernel permits, and so what holds in the functions that they call.
    common: Defaults,
}

impl KernelDefaults {
    /// Must follow the last change to [`of_kernels`](Self::of_kernels).
    pub fn find_common(&mut self, module: &Module, mut defined: impl Iterator<Item = FuncId>) {
        // Through an export, the kernels of other modules reach those functions too.
        if defined.any(|id| !module.functions[id].is_kernel() && !module.functions[id].linkage.is_local()) {
            return;
        }
        let kernels = module.live_functions().filter(|(_, function)| function.is_kernel());
        let all = kernels.map(|(id, _)| self.of_kernels.get(&id).cloned().unwrap_or_default());
        let intersect = |mut common: Defaults, own: Defaults| {
            common.iter_mut().for_each(|(ty, flags)| *flags &= own.get(ty).copied().unwrap_or_default());
            common
        };
        self.common = all.reduce(intersect).unwrap_or_default();
    }

    pub fn of(&self, function: FuncId) -> Option<&Defaults> {
        Some(self.of_kernels.get(&function).unwrap_or(&self.common)).filter(|defaults| !defaults.is_empty())
    }
}
