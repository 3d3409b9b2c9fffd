//! What a pass is: a name, what it needs and leaves, and a function.

use bitflags::bitflags;
use llspv_ir::{Module, Result};

use crate::Session;

/// One rewrite of a whole module.
pub struct Pass {
    /// What it is called where the IR is printed after it, or it is run alone.
    pub name: &'static str,
    /// What must hold before it runs.
    pub needs: Invariants,
    /// What holds once it has, and no later pass undoes.
    pub leaves: Invariants,
    pub run: fn(&mut Module, &mut Session) -> Result<Changed>,
}

/// Whether a pass may have changed the module. If it has not, there is nothing new to verify.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Changed {
    No,
    Yes,
}

impl From<bool> for Changed {
    fn from(changed: bool) -> Self {
        if changed { Self::Yes } else { Self::No }
    }
}

bitflags! {
    /// What passes establish for later ones to rely on.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Invariants: u32 {
        /// The profile allows each extension of last resort that the module cannot do without.
        const EXTENSIONS_CHOSEN = 1;
        /// No global is one that only LLVM reads, such as `llvm.used`.
        const NO_SPECIAL_GLOBALS = 1 << 1;
        /// Each variable's kind and linkage say all that SPIR-V can know of who writes it.
        const PLAIN_VARIABLES = 1 << 2;
        const NO_ALIASES = 1 << 3;
        const NO_CALLED_KERNELS = 1 << 4;
        const NO_TRAPS = 1 << 5;
        /// An arithmetic fence is left only if its extension is allowed.
        const NO_FENCES = 1 << 6;
        const NO_NULL_HANDLES = 1 << 7;
        /// No global is private or generic, and constant memory is only read, through its own pointers.
        const DATA_PLACED = 1 << 8;
        /// Parameters and results have legal types. Calls and returns match them only once bodies are legal too.
        const LEGAL_SIGNATURES = 1 << 9;
        /// Each global has a type that can be in memory as it is.
        const LEGAL_GLOBALS = 1 << 10;
        /// Every instruction is one that the emitter takes.
        const LEGAL_BODIES = 1 << 11;
        /// Advice that has two forms is in the one that suits the profile.
        const ADVICE_FORMS_CHOSEN = 1 << 12;
        /// No mode or decoration that only advises is one that the profile lacks.
        const NO_UNSUPPORTED_ADVICE = 1 << 13;
        /// Each of SPIR-V's own instructions is in a form that the profile allows, if it has one.
        const INSTRUCTIONS_CHOSEN = 1 << 14;
        /// The address of a block's function is left only if function pointers are to be used.
        const NO_BLOCK_ADDRESSES = 1 << 15;
        /// What the layer is to provide has been lowered, as far as the pass concerns.
        const EMULATED = 1 << 16;
    }
}

impl Invariants {
    pub const NONE: Self = Self::empty();

    /// The union of several, in a constant.
    pub const fn all_of(invariants: &[Self]) -> Self {
        match invariants {
            [] => Self::NONE,
            [first, rest @ ..] => first.union(Self::all_of(rest)),
        }
    }
}

/// The passes of a pipeline that must run for the one at `last` to, with that one.
pub(crate) fn with_prerequisites<'a>(pipeline: &[&'a Pass], last: usize) -> Vec<&'a Pass> {
    let (mut chosen, mut needed) = (vec![pipeline[last]], pipeline[last].needs);
    for &pass in pipeline[..last].iter().rev() {
        if pass.leaves.intersects(needed) {
            needed |= pass.needs;
            chosen.push(pass);
        }
    }
    chosen.reverse();
    chosen
}

/// The first pass of a pipeline that needs something that no earlier one leaves.
pub fn first_out_of_order<'a>(pipeline: &[&'a Pass]) -> Option<&'a Pass> {
    let mut holding = Invariants::NONE;
    pipeline.iter().copied().find(|pass| {
        let is_early = !holding.contains(pass.needs);
        holding |= pass.leaves;
        is_early
    })
}
