//! Where each decoration may stand, and how often: section 3.2.19 of the specification.
//!
//! Metadata can put any decoration on anything, and legalisation can replace a decorated instruction by another
//! kind. A decoration that is only a hint to the optimiser, such as `NoSignedWrap`, is dropped where SPIR-V cannot
//! have it. Any other decoration that is out of place is an error.

use llspv_grammar::Decoration::{self, *};
use llspv_grammar::{Class, FunctionParameterAttribute, Opcode, OpenClStd};
use llspv_ir::{BinaryOp, CastOp, Decorated, Error, Inst, Literal, Module, Op, Result, Type};
use rustc_hash::FxHashMap;

use super::function::FunctionWriter;
use super::word::Word;

/// What a decoration is put on.
#[derive(Clone, Copy)]
pub enum Subject {
    Function,
    Parameter(Type),
    Global,
    /// An `alloca` that is an `OpVariable`.
    Local,
    /// The result of any other instruction.
    Result(Op, Type),
}

impl Subject {
    fn name(self) -> String {
        match self {
            Self::Function => "a function".into(),
            Self::Parameter(_) => "this parameter".into(),
            Self::Global => "a global variable".into(),
            Self::Local => "an `alloca`".into(),
            Self::Result(op, _) => format!("this `{}`", op.name()),
        }
    }

    fn is_pointer(self, module: &Module) -> bool {
        match self {
            Self::Function => false,
            Self::Global | Self::Local => true,
            Self::Parameter(ty) | Self::Result(_, ty) => module.types.is_pointer(ty),
        }
    }

    fn takes(self, module: &Module, decorated: &Decorated) -> bool {
        let op = if let Self::Result(op, _) = self { Some(op) } else { None };
        match decorated.kind {
            Restrict | Aliased | Volatile | Coherent => op.is_none() && self.is_pointer(module),
            Constant => matches!(self, Self::Global | Self::Local),
            BuiltIn => matches!(self, Self::Global),
            Alignment | AlignmentId | MaxByteOffset | MaxByteOffsetId => self.is_pointer(module),
            Uniform | UniformId => !matches!(self, Self::Function | Self::Result(_, Type::VOID)),
            FuncParamAttr if is_passed_in_memory(decorated) => {
                matches!(self, Self::Parameter(_)) && self.is_pointer(module)
            }
            FuncParamAttr => matches!(self, Self::Function | Self::Parameter(_)),
            NoSignedWrap | NoUnsignedWrap => op.is_some_and(can_wrap),
            FPRoundingMode => op.is_some_and(|op| converts_float(op) || is_division_or_root(op)),
            SaturatedConversion => op.is_some_and(is_conversion),
            // These are for types, members, constants and the storage of shaders, or need ids that metadata lacks.
            SpecId | CPacked | RowMajor | ColMajor | MatrixStride | NonWritable | NonReadable => false,
            AliasScopeINTEL | NoAliasINTEL | CounterBuffer => false,
            // No specification has this decoration, so llspv reads it but never writes it.
            ArgumentAttributeINTEL => false,
            _ => true,
        }
    }
}

fn is_passed_in_memory(attribute: &Decorated) -> bool {
    let kinds = [FunctionParameterAttribute::ByVal, FunctionParameterAttribute::Sret];
    kinds.iter().any(|&kind| attribute.operands[..] == [Literal::Word(kind as u32)])
}

fn can_wrap(op: Op) -> bool {
    use Opcode::{IAdd, IMul, ISub, SNegate, ShiftLeftLogical};
    matches!(op, Op::Binary(op) if op.can_wrap())
        || matches!(op, Op::Spirv(IAdd | ISub | IMul | SNegate | ShiftLeftLogical) | Op::OpenCl(_))
}

fn is_conversion(op: Op) -> bool {
    matches!(op, Op::Cast(_)) || matches!(op, Op::Spirv(opcode) if opcode.class() == Class::Conversion)
}

fn converts_float(op: Op) -> bool {
    use CastOp::{FpExt, FpToSi, FpToUi, FpTrunc, SiToFp, UiToFp};
    use Opcode::{ConvertFToS, ConvertFToU, ConvertSToF, ConvertUToF, FConvert};
    matches!(
        op,
        Op::Cast(FpExt | FpTrunc | FpToSi | FpToUi | SiToFp | UiToFp)
            | Op::Spirv(FConvert | ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF)
    )
}

fn is_division_or_root(op: Op) -> bool {
    matches!(op, Op::Binary(BinaryOp::FDiv) | Op::Spirv(Opcode::FDiv) | Op::OpenCl(OpenClStd::Sqrt))
}

/// Whether a decoration is only a hint, without which the program is still correct.
fn is_hint(kind: Decoration) -> bool {
    matches!(kind, FPFastMathMode | FPMaxErrorDecorationINTEL)
        || matches!(kind, Restrict | Constant | NonWritable | NonReadable | Uniform | UniformId)
        || matches!(
            kind,
            Alignment | AlignmentId | MaxByteOffset | MaxByteOffsetId | NoSignedWrap | NoUnsignedWrap
        )
}

/// Whether one thing may have it several times, each with another first operand.
pub fn may_repeat(kind: Decoration) -> bool {
    matches!(kind, UserSemantic | FuncParamAttr | CacheControlLoadINTEL | CacheControlStoreINTEL)
        || matches!(
            kind,
            FunctionRoundingModeINTEL | FunctionDenormModeINTEL | FunctionFloatingPointModeINTEL
        )
}

/// The decorations to write, each once.
pub fn admitted<'a>(
    module: &Module,
    subject: Subject,
    list: impl IntoIterator<Item = &'a Decorated>,
) -> Result<Vec<&'a Decorated>> {
    let (mut admitted, mut seen) = (Vec::new(), FxHashMap::default());
    for decorated in list {
        let (kind, name) = (decorated.kind, decorated.kind.name());
        if !subject.takes(module, decorated) {
            // `llvm-spirv` keeps the suffix of `convert_int_rte(long)`, though no mode changes an integer.
            let is_exact =
                kind == FPRoundingMode && matches!(subject, Subject::Result(op, _) if is_conversion(op));
            if is_hint(kind) || is_exact {
                continue;
            }
            let message = format!("SPIR-V cannot put the decoration {name} on {}", subject.name());
            return Err(Error::unsupported(message).with_hint("remove it from the `!spirv.Decorations` list"));
        }
        match seen.insert((kind, decorated.operands.first().filter(|_| may_repeat(kind))), decorated) {
            None => admitted.push(decorated),
            Some(earlier) if earlier == decorated || is_hint(kind) => {}
            Some(_) => {
                let subject = subject.name();
                return Err(Error::invalid(format_args!(
                    "{subject} has two {name} decorations that disagree"
                )));
            }
        }
    }
    if seen.contains_key(&(Aliased, None)) {
        admitted.retain(|decorated| decorated.kind != Restrict);
    }
    Ok(admitted)
}

impl FunctionWriter<'_> {
    pub fn decorate_all<'a>(
        &mut self,
        target: Word,
        subject: Subject,
        list: impl IntoIterator<Item = &'a Decorated>,
    ) -> Result<()> {
        for decorated in admitted(self.module, subject, list)? {
            self.code.decorate_with(target, decorated);
        }
        Ok(())
    }

    /// Follows the words of the instruction.
    pub fn decorate_result(&mut self, inst: Inst) -> Result<()> {
        let (op, list) = (self.body[inst].op, self.body.decorations(inst));
        let subject = if self.is_plain_variable(inst) {
            Subject::Local
        } else {
            Subject::Result(op, self.body[inst].ty)
        };
        self.decorate_all(self.word(inst), subject, list)?;
        if is_division_or_root(op) && list.iter().any(|decorated| decorated.kind == FPRoundingMode) {
            self.code.push(Word::Needs(llspv_grammar::Capability::RoundedDivideSqrtINTEL));
        }
        Ok(())
    }
}
