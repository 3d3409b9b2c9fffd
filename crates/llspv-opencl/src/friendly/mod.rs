//! `__spirv_*` functions, which SYCL and HIP call and some drivers link against. Each is named for an
//! instruction and takes its operands, so the grammar is their table. Only what the two type systems
//! disagree on is listed: booleans, which C++ has as bytes in vectors, pointees and signedness.

pub(crate) mod lifted;
mod lower;
mod signature;
mod spell;
mod types;

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{BuiltIn, Class, OpenClStd};

pub(crate) use spell::spell;

/// What follows `__spirv_`.
#[derive(Clone, Copy)]
pub(crate) enum Name<'a> {
    Variable(BuiltIn),
    OpenCl(OpenClStd),
    /// An instruction, and suffixes such as `_Ruint4_sat`.
    Spirv(Opcode, &'a str),
}

impl<'a> Name<'a> {
    pub fn read(name: &'a str) -> Option<Self> {
        let name = name.split('.').next()?;
        if let Some(variable) = name.strip_prefix("BuiltIn") {
            return BuiltIn::from_name(variable).map(Self::Variable);
        }
        if let Some(instruction) = name.strip_prefix("ocl_") {
            return OpenClStd::from_name(instruction.split("_R").next()?).map(Self::OpenCl);
        }
        let (opcode, suffixes) = name.split_at(name.find('_').unwrap_or(name.len()));
        Opcode::from_name(opcode)
            .filter(|&opcode| is_callable(opcode))
            .map(|opcode| Self::Spirv(opcode, suffixes))
    }
}

/// Whether an instruction computes or does something with values that LLVM has. The others give a module its
/// structure, or take a type or a matrix.
fn is_callable(opcode: Opcode) -> bool {
    match opcode {
        SpecConstant | SpecConstantComposite | ConstantComposite | ConstantSampler => true,
        Variable | VariableLengthArrayINTEL | SaveMemoryINTEL | RestoreMemoryINTEL | Undef => false,
        PtrAccessChain | InBoundsPtrAccessChain | ImageTexelPointer | CopyLogical => false,
        MaskedGatherINTEL | MaskedScatterINTEL | CompositeConstructContinuedINTEL | BitcastExtractEXT => {
            false
        }
        Transpose | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => false,
        ConstantFunctionPointerINTEL | FunctionPointerCallINTEL | AsmINTEL | AsmCallINTEL => false,
        LoopControlINTEL => false,
        UntypedPrefetchKHR | UntypedGroupAsyncCopyKHR => true,
        _ if opcode.short_name().starts_with("Untyped") => false,
        _ => match opcode.class() {
            Class::Annotation | Class::ConstantCreation | Class::ControlFlow | Class::Debug => false,
            Class::Extension | Class::Function | Class::ModeSetting | Class::TypeDeclaration => false,
            _ => opcode.has_result() == opcode.has_result_type(),
        },
    }
}

fn is_logical_group_operation(opcode: Opcode) -> bool {
    matches!(opcode, GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor)
        || matches!(opcode, GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR)
}

fn gives_booleans(opcode: Opcode) -> bool {
    (opcode.class() == Class::RelationalAndLogical && opcode != Select)
        || is_logical_group_operation(opcode)
        || matches!(
            opcode,
            GroupAll | GroupAny | GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny
        )
        || matches!(
            opcode,
            GroupNonUniformAllEqual | GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract
        )
        || matches!(opcode, IsValidEvent | IsValidReserveId | AtomicFlagTestAndSet | PtrEqual | PtrNotEqual)
}

fn takes_booleans(opcode: Opcode, operand: usize) -> bool {
    match opcode {
        Any | All | LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot | AssumeTrueKHR => {
            true
        }
        Select => operand == 0,
        GroupAll | GroupAny | GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot => operand == 1,
        _ => is_logical_group_operation(opcode) && operand == 2,
    }
}
