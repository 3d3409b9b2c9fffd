//! Declares constants.

use llspv_grammar::{Class, Decoration, Opcode};
use llspv_ir::{
    CastOp, Const, ConstExpr, ConstKind, Constant, Error, ErrorKind, InlineAsm, Module, Op, Result, Type,
};

use super::linker::{Id, Linker};
use super::word::{Word, Words};
use super::{builtins, opcodes};
use crate::assembly::check_constraints;

/// The words of an integer's or a float's bits, low word first.
pub fn literal_number(module: &Module, constant: Const) -> Words {
    let Constant { ty, kind } = module.constant(constant);
    let bits = match kind {
        ConstKind::Int(bits) | ConstKind::Float(bits) => std::slice::from_ref(bits),
        ConstKind::Wide(bits) => bits,
        _ => &[0],
    };
    let words = bits.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]);
    words.take(module.bits_of(*ty).div_ceil(32) as usize).map(Word::Raw).collect()
}

/// Refuses the casts that take several instructions. Legalisation expands those in a body, but cannot in an
/// initialiser.
fn check_cast(module: &Module, op: CastOp, from: Type, to: Type) -> Result<()> {
    let is_special = |ty: Type| ty.is_handle() || module.types.scalar(ty) == Type::BOOL;
    if is_special(from)
        || is_special(to)
        || (op == CastOp::AddrSpaceCast && !module.types.has_spirv_cast(from, to))
    {
        let (from, to) = (module.show(from), module.show(to));
        let message = format_args!("SPIR-V has no constant that makes `{to}` out of `{from}`");
        return Err(Error::unsupported(message).with_hint("store the value at run time"));
    }
    Ok(())
}

fn with_literal_path(module: &Module, operands: &[Const], path: &[Const]) -> Result<Words> {
    let literal = |&index| Some(Word::Raw(module.as_int(index)?.try_into().ok()?));
    let words = operands.iter().map(|&operand| Some(Word::Const(operand))).chain(path.iter().map(literal));
    words
        .collect::<Option<_>>()
        .ok_or_else(|| Error::unsupported("a constant picks a lane that is not known"))
}

impl Linker<'_> {
    #[inline]
    pub fn constant(&mut self, constant: Const) -> Result<Id> {
        let id = self.constants.get(constant).map_or_else(|| self.new_constant(constant), Ok)?;
        if self.uses.is_late_bound(constant) {
            self.uses.note(constant);
        }
        Ok(id)
    }

    #[cold]
    fn new_constant(&mut self, constant: Const) -> Result<Id> {
        let module = self.module;
        let Constant { ty, kind } = module.constant(constant);
        let typed = Some(Word::Type(*ty));
        let id = match kind {
            ConstKind::Int(bit) if *ty == Type::BOOL => self.declare(
                if *bit == 0 { Opcode::ConstantFalse } else { Opcode::ConstantTrue },
                typed,
                &[],
            )?,
            ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Wide(_) => {
                self.declare(Opcode::Constant, typed, &literal_number(module, constant))?
            }
            ConstKind::Null => self.declare(Opcode::ConstantNull, typed, &[])?,
            ConstKind::Undef => self.declare(Opcode::Undef, typed, &[])?,
            ConstKind::Poison if self.options.profile.allows(llspv_grammar::Extension::KhrPoisonFreeze) => {
                self.declare(Opcode::PoisonKHR, typed, &[])?
            }
            ConstKind::Poison => self.constant(module.undef(*ty))?,
            ConstKind::Aggregate(parts) => {
                let ids =
                    parts.iter().map(|&part| self.member(part).map(Word::Raw)).collect::<Result<Words>>()?;
                let is_late_bound = parts.iter().any(|&part| self.uses.is_late_bound(part));
                if is_late_bound {
                    self.uses.mark_late_bound(constant);
                }
                self.declare(
                    if is_late_bound { Opcode::SpecConstantComposite } else { Opcode::ConstantComposite },
                    typed,
                    &ids,
                )?
            }
            ConstKind::Global(global) => self.variable(*global)?,
            ConstKind::Function(function) => {
                let name = module.function_name(*function);
                if name.starts_with(b"llvm.") {
                    return Err(Error::invalid(format_args!("the intrinsic `@{name}` has no address"))
                        .with_hint("take that of a function which calls it"));
                }
                (self.requirements.opcode(Opcode::ConstantFunctionPointerINTEL))
                    .map_err(|unmet| unmet.needed_by(format!("taking the address of `@{name}`")))?;
                self.declare(Opcode::ConstantFunctionPointerINTEL, typed, &[Word::Function(*function)])?
            }
            ConstKind::Expr(expr) => self.expression(*ty, expr)?,
            ConstKind::InlineAsm(asm) => self.inline_asm(*ty, asm)?,
            ConstKind::Metadata(_) => return Err(Error::unsupported("metadata is used as a value")),
        };
        match kind {
            ConstKind::Expr(expr)
                if matches!(expr.op, Op::Spirv(Opcode::ConstantSampler | Opcode::ConstantPipeStorage)) => {}
            ConstKind::Global(_) | ConstKind::Function(_) | ConstKind::Expr(_) => {
                self.uses.mark_late_bound(constant)
            }
            _ => {}
        }
        Ok(*self.constants.slot(constant).insert(id))
    }

    /// `spirv-val` rejects a variable as a member of a constant, but accepts a cast of one.
    fn member(&mut self, part: Const) -> Result<Id> {
        let id = self.constant(part)?;
        // A cast that changes nothing in SPIR-V has the id of its operand.
        let bare = self.module.strip_casts(part);
        if self.module.as_global(bare).is_none() || self.constants.get(bare) != Some(id) {
            return Ok(id);
        }
        let cast = [Word::Raw(Opcode::Bitcast as u32), Word::Raw(id)];
        self.declare(Opcode::SpecConstantOp, Some(Word::Type(self.module.constant(part).ty)), &cast)
    }

    fn expression(&mut self, ty: Type, expr: &ConstExpr) -> Result<Id> {
        let (module, typed) = (self.module, Some(Word::Type(ty)));
        let mut words: Words = expr.operands.iter().copied().map(Word::Const).collect();
        let opcode = match (expr.op, &expr.operands[..]) {
            (Op::Spirv(Opcode::SpecConstant), &[id, default]) => return self.specialisable(id, default),
            (Op::Spirv(opcode), operands)
                if opcode.class() == Class::ConstantCreation || opcode == Opcode::ConstantPipeStorage =>
            {
                let operands: Vec<_> = operands.iter().map(|&operand| operand.into()).collect();
                words =
                    builtins::operand_words(module, opcode.name(), opcode.operands(), &operands, |value| {
                        value.as_const().map_or(Word::Raw(0), Word::Const)
                    })?;
                return self.declare(opcode, typed, &words);
            }
            (Op::Gep { .. }, &[base]) => return self.constant(base),
            (Op::Gep { source }, _) => {
                if self.options.has_untyped_pointers() {
                    words.insert(0, Word::Type(opcodes::base_type(module, source)));
                }
                Some(opcodes::access_chain(expr.flags, self.options))
            }
            (Op::Cast(CastOp::Bitcast), &[same]) if self.ty(module.constant(same).ty)? == self.ty(ty)? => {
                return self.constant(same);
            }
            (Op::Cast(op), &[from]) => {
                check_cast(module, op, module.constant(from).ty, ty)?;
                opcodes::of_plain(module, expr.op, module.constant(from).ty, ty)
            }
            (Op::Select, _) => Some(Opcode::Select),
            (Op::ExtractValue | Op::ExtractElement, [whole, path @ ..]) => {
                words = with_literal_path(module, &[*whole], path)?;
                Some(Opcode::CompositeExtract)
            }
            (Op::InsertValue | Op::InsertElement, [whole, part, path @ ..]) => {
                words = with_literal_path(module, &[*part, *whole], path)?;
                Some(Opcode::CompositeInsert)
            }
            (op, &[first, ..]) => opcodes::of_plain(module, op, module.constant(first).ty, ty),
            _ => None,
        };
        let name = expr.op.name();
        let opcode = opcode
            .ok_or_else(|| Error::unsupported(format_args!("SPIR-V has no constant form of `{name}`")))?;
        self.requirements.opcode(opcode)?;
        words.insert(0, Word::Raw(opcode as u32));
        self.declare(Opcode::SpecConstantOp, typed, &words)
    }

    fn specialisable(&mut self, spec_id: Const, default: Const) -> Result<Id> {
        let module = self.module;
        let Constant { ty, kind } = module.constant(default);
        let (opcode, value) = match kind {
            ConstKind::Int(0) if *ty == Type::BOOL => (Opcode::SpecConstantFalse, Words::new()),
            ConstKind::Int(_) if *ty == Type::BOOL => (Opcode::SpecConstantTrue, Words::new()),
            ConstKind::Int(_) | ConstKind::Float(_) => {
                (Opcode::SpecConstant, literal_number(module, default))
            }
            _ => return Err(Error::invalid("the default of a specialisation constant is no number")),
        };
        let spec_id = module.as_int(spec_id).and_then(|id| u32::try_from(id).ok());
        let spec_id = spec_id
            .ok_or_else(|| Error::invalid("the id of a specialisation constant is no 32-bit number"))?;
        let id = self.declare(opcode, Some(Word::Type(*ty)), &value)?;
        self.decorate(id, Decoration::SpecId, &[Word::Raw(spec_id)])?;
        Ok(id)
    }

    fn inline_asm(&mut self, pointer: Type, asm: &InlineAsm) -> Result<Id> {
        let types = &self.module.types;
        self.requirements.opcode(Opcode::AsmINTEL).map_err(|unmet| unmet.needed_by("inline assembly"))?;
        let (ty, signature) = (types.pointee(pointer).and_then(|ty| Some((ty, types.as_signature(ty)?))))
            .ok_or_else(|| Error::invalid("inline assembly is used other than in a call"))?;
        // What only LLVM IR cannot express is no fault here.
        match check_constraints(types, ty, &self.module.strings[asm.constraints]) {
            Err(error) if error.kind() == ErrorKind::Invalid => return Err(error),
            _ => {}
        }
        let target = match self.asm_target {
            Some(target) => target,
            None => self.declare(Opcode::AsmTargetINTEL, None, &[self.string(&self.module.triple)])?,
        };
        self.asm_target = Some(target);
        let operands =
            [Word::Type(ty), Word::Raw(target), Word::String(asm.text), Word::String(asm.constraints)];
        let id = self.declare(Opcode::AsmINTEL, Some(Word::Type(signature.result)), &operands)?;
        if asm.has_side_effects {
            self.decorate(id, Decoration::SideEffectsINTEL, &[])?;
        }
        Ok(id)
    }
}
