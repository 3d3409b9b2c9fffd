//! Writes fast-math flags, as far as the version and the extensions can hold them.

use llspv_grammar::{Capability, Decoration, Extension, FpFastMathMode, OperandKind, Profile, Version};
use llspv_ir::{Flags, Inst, Op};

use super::function::FunctionWriter;
use super::word::Word;
use crate::fast_math::{CORE, EXTENDED};

impl FunctionWriter<'_> {
    pub fn fast_math_mode(&mut self, inst: Inst) {
        let (instruction, profile) = (&self.body[inst], &self.options.profile);
        let needs = match instruction.op {
            Op::FCmp(_) => Reach::Comparisons,
            _ if !instruction.ty.has_floats() => return,
            Op::Binary(_) => Reach::Arithmetic,
            Op::FNeg | Op::OpenCl(_) => Reach::Comparisons,
            _ => Reach::Everything,
        };
        let needs = match needs {
            _ if profile.allows(Extension::KhrFloatControls2) => Word::Needs(Capability::FloatControls2),
            Reach::Arithmetic => Word::Needs(Capability::Kernel),
            Reach::Comparisons if self.options.is_version_stated && profile.has_version(Version::V1_6) => {
                Word::NeedsVersion(Version::V1_6)
            }
            _ => return,
        };
        let mode = mode_of(instruction.flags, profile);
        if !mode.is_empty() {
            let mode = Word::Enumerant(OperandKind::FpFastMathMode, mode.bits());
            self.code.decorate(self.word(inst), Decoration::FPFastMathMode, &[needs, mode]);
        }
    }
}

/// The instructions that may have the decoration. Each step includes those before it.
enum Reach {
    Arithmetic,
    /// With negation and OpenCL's functions, from SPIR-V 1.6.
    Comparisons,
    /// With `SPV_KHR_float_controls2`.
    Everything,
}

fn mode_of(flags: Flags, profile: &Profile) -> FpFastMathMode {
    let of = |meanings: &[(Flags, FpFastMathMode)]| -> FpFastMathMode {
        meanings.iter().filter(|&&(flag, _)| flags.contains(flag)).map(|&(_, mode)| mode).collect()
    };
    if profile.allows(Extension::KhrFloatControls2) {
        // That extension has its own bits in place of `Fast`.
        of(&CORE) | of(&EXTENDED) | of(&[(Flags::FAST, FpFastMathMode::ALLOW_TRANSFORM)])
    } else if flags.contains(Flags::FAST) {
        FpFastMathMode::FAST
    } else if profile.allows(Extension::IntelFpFastMathMode) {
        of(&CORE) | of(&EXTENDED)
    } else {
        of(&CORE)
    }
}
