//! Gives an instruction's result its id, and turns its decorations into flags and metadata.

use llspv_ir::{AddressSpace, BinaryOp, Error, Flags, Inst, Op, Result, Type, Types, Value};
use llspv_spirv::{Decoration, FpFastMathMode, Instruction};

use super::BodyLifter;
use crate::lift::decorations::{alignment, is_mere_promise};
use crate::lift::ids::Def;

impl BodyLifter<'_, '_> {
    /// `first_new` is the number of the first instruction that lifting this one made.
    #[inline(always)]
    pub(super) fn define(
        &mut self,
        instruction: &Instruction,
        ty: Type,
        value: Value,
        first_new: usize,
    ) -> Result<()> {
        if !fits(&self.b.module.types, self.b.type_of(value), ty) {
            let opcode = instruction.opcode;
            return Err(Error::invalid(format_args!("the operands of {opcode} do not fit its result type")));
        }
        let new = value.as_inst().filter(|inst| inst.index() >= first_new);
        if let Some(inst) = new.filter(|_| self.source.ids.latest_decoration(instruction.result).is_some()) {
            self.decorate(instruction.result, inst)?;
        }
        self.bind(instruction, value, new.is_some());
        Ok(())
    }

    pub(super) fn decorate(&mut self, id: u32, inst: Inst) -> Result<()> {
        let module = self.b.module;
        for decoration in self.source.decorations_of(id) {
            let instruction = &mut self.b.body[inst];
            let can_wrap = matches!(
                instruction.op,
                Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)
            );
            match decoration.kind {
                Decoration::NoSignedWrap => instruction.flags.set(Flags::NO_SIGNED_WRAP, can_wrap),
                Decoration::NoUnsignedWrap => instruction.flags.set(Flags::NO_UNSIGNED_WRAP, can_wrap),
                Decoration::FPFastMathMode => {
                    let is_float = instruction.ty.has_floats();
                    let takes_flags = match instruction.op {
                        Op::FCmp(_) => true,
                        Op::Binary(_) | Op::FNeg | Op::Select | Op::Phi => is_float,
                        Op::Call { .. } | Op::Intrinsic(_) | Op::OpenCl(_) => is_float,
                        _ => false,
                    };
                    if takes_flags {
                        instruction.flags |=
                            fast_math_flags(FpFastMathMode::from_bits_retain(decoration.word()?));
                    }
                }
                // On any pointer but a variable, these only promise something.
                Decoration::Alignment | Decoration::AlignmentId => {
                    if let Op::Alloca { align, .. } = &mut instruction.op {
                        *align = Some(alignment(self.source.number(module, &decoration)?)?);
                    }
                }
                Decoration::MaxByteOffset | Decoration::MaxByteOffsetId => {}
                kind if is_mere_promise(kind) => {}
                Decoration::ArgumentAttributeINTEL => self.attribute_argument(inst, decoration.operands)?,
                Decoration::AliasScopeINTEL => self.attach_scopes(inst, "alias.scope", decoration.word()?)?,
                Decoration::NoAliasINTEL => self.attach_scopes(inst, "noalias", decoration.word()?)?,
                _ => self.b.body.decorate(inst, self.source.decorated(module, &decoration)?),
            }
        }
        Ok(())
    }

    pub(super) fn attach_scopes(&mut self, inst: Inst, kind: &str, id: u32) -> Result<()> {
        match self.source.ids.get(id) {
            Def::Metadata(scopes) => {
                self.b.body.attach(inst, self.b.module.new_attachment(kind, scopes));
                Ok(())
            }
            def => Err(def.misused(id, "a list of alias scopes")),
        }
    }
}

/// Whether a value can stand for one of the declared type. A pointer into a built-in variable is private here.
#[inline]
pub fn fits(types: &Types, actual: Type, declared: Type) -> bool {
    types.agree(actual, declared)
        || (types.space(actual) == Some(AddressSpace::PRIVATE) && types.is_pointer(declared))
}

fn fast_math_flags(mode: FpFastMathMode) -> Flags {
    let meanings = [
        (FpFastMathMode::NOT_NAN, Flags::NO_NANS),
        (FpFastMathMode::NOT_INF, Flags::NO_INFINITIES),
        (FpFastMathMode::NSZ, Flags::NO_SIGNED_ZEROS),
        (FpFastMathMode::ALLOW_RECIP, Flags::ALLOW_RECIPROCAL),
        (FpFastMathMode::ALLOW_CONTRACT, Flags::ALLOW_CONTRACTION),
        (FpFastMathMode::ALLOW_REASSOC, Flags::ALLOW_REASSOCIATION),
        (FpFastMathMode::FAST, Flags::FAST),
    ];
    meanings.into_iter().filter(|&(bit, _)| mode.contains(bit)).map(|(_, flags)| flags).collect()
}
