//! Gives an instruction's result its id, and turns its decorations into flags and metadata.

use llspv_grammar::{Decoration, Instruction, Opcode};
use llspv_ir::{AddressSpace, CastOp, Error, Flags, Inst, Op, Result, Type, Types, Value};

use super::BodyLifter;
use crate::lift::decorations::{alignment, is_unused_hint};
use crate::lift::fast_math;
use crate::lift::fast_math::Defaults;
use crate::lift::ids::Def;

impl BodyLifter<'_, '_> {
    /// As [`define`](Self::define), for an instruction that has just been made with the result's type.
    #[inline(always)]
    pub(super) fn define_new(&mut self, instruction: &Instruction, ty: Type, inst: Inst) -> Result<()> {
        match &mut self.scratch.locals[(instruction.offset - self.start) / 2] {
            slot @ None if self.fast_math.is_none() && self.source.ids.is_bare(instruction.result) => {
                *slot = Some(inst.into());
                Ok(())
            }
            _ => self.define(*instruction, ty, inst.into(), inst.index()),
        }
    }

    /// `first_new` is the number of the first instruction that lifting this one made.
    #[inline(never)]
    pub(super) fn define(
        &mut self,
        instruction: Instruction,
        ty: Type,
        mut value: Value,
        first_new: usize,
    ) -> Result<()> {
        if !fits(&self.b.module.types, self.b.type_of(value), ty) {
            let opcode = instruction.opcode;
            return Err(Error::invalid(format_args!("the operands of {opcode} do not fit its result type")));
        }
        let mut new = value.as_inst().filter(|inst| inst.index() >= first_new);
        if let Some((inst, defaults)) = new.zip(self.fast_math) {
            self.apply_defaults(inst, defaults);
        }
        if self.source.ids.latest_decoration(instruction.result).is_some() {
            // A volatile copy of a pointer must not be the pointer itself.
            if new.is_none()
                && ty.has_pointers()
                && self.source.decoration(instruction.result, Decoration::Volatile).is_some()
            {
                value = self.b.push(Op::Cast(CastOp::Bitcast), self.b.type_of(value), &[value]);
                new = value.as_inst();
            }
            new.map_or(Ok(()), |inst| self.decorate(instruction.result, inst))?;
        }
        self.bind(&instruction, value, new.is_some());
        Ok(())
    }

    fn apply_defaults(&mut self, inst: Inst, defaults: &Defaults) {
        let instruction = self.b.body[inst];
        let ty = match instruction.op {
            Op::FCmp(_) => self.b.type_of(self.b.body.operands(inst)[0]),
            Op::Binary(_) | Op::FNeg | Op::Intrinsic(_) | Op::OpenCl(_) => instruction.ty,
            // An instruction that only moves a value does no arithmetic for the defaults to relax.
            _ => return,
        };
        self.b.body[inst].flags |= defaults.get(&self.b.module.types.scalar(ty)).copied().unwrap_or_default();
    }

    pub(super) fn decorate(&mut self, id: u32, inst: Inst) -> Result<()> {
        let module = self.b.module;
        for decoration in self.source.decorations_of(id) {
            let instruction = &mut self.b.body[inst];
            let can_wrap = matches!(
                instruction.op,
                Op::Binary(op) if op.can_wrap()
            );
            match decoration.kind {
                Decoration::NoSignedWrap => instruction.flags.set(Flags::NO_SIGNED_WRAP, can_wrap),
                Decoration::NoUnsignedWrap => instruction.flags.set(Flags::NO_UNSIGNED_WRAP, can_wrap),
                // A decoration stands in place of the kernel's default.
                Decoration::FPFastMathMode => {
                    if fast_math::takes_flags(instruction) {
                        instruction.flags =
                            (instruction.flags - Flags::FAST) | fast_math::flags(decoration.word()?);
                    }
                }
                // On any pointer but a variable, these are only hints.
                Decoration::Alignment | Decoration::AlignmentId => {
                    if let Op::Alloca { align, .. } = &mut instruction.op {
                        *align = Some(alignment(self.source.number(module, &decoration)?)?);
                    }
                }
                kind if is_unused_hint(kind) => {}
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
            Def::Metadata(scopes)
                if self.source.alias_declarations.get(&id) == Some(&Opcode::AliasScopeListDeclINTEL) =>
            {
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
