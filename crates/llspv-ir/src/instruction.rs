//! Operations, and the record that holds one instruction.

use bitflags::bitflags;
use llspv_grammar::{BuiltIn, Class, Opcode, OpenClStd};

use crate::{Align, Attrs, Intrinsic, Md, Pos, Type};

/// One instruction. Its operands are in its body's pool: see [`Body::operands`](crate::Body::operands).
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    /// The result's type; void if there is no result.
    pub ty: Type,
    pub flags: Flags,
    /// Where in the input the instruction, or the one that it stands in for, came from.
    pub pos: Pos,
    /// Its debug location: a [`Metadata::Location`](crate::Metadata::Location).
    pub location: Option<Md>,
    pub(crate) first_operand: u32,
    pub(crate) operand_count: u32,
}

/// What an instruction does. Operands are listed in brackets.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// A parameter. Parameters are a body's first instructions, and are in no block.
    Param,
    /// `[left, right]`
    Binary(BinaryOp),
    FNeg,
    Freeze,
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Cast(CastOp),
    /// `[condition, if true, if false]`
    Select,
    /// `[value, block, value, block, …]`
    Phi,
    /// `[]` for one object, or `[count]`.
    Alloca {
        ty: Type,
        align: Option<Align>,
    },
    /// `[pointer]`
    Load(Access),
    /// `[pointer, value]`: the pointer comes first in every access.
    Store(Access),
    /// `[pointer, value]`
    AtomicRmw(RmwOp, Access),
    /// `[pointer, expected, new]`, giving `{ old value, i1 success }`.
    CmpXchg {
        access: Access,
        failure: Ordering,
    },
    Fence(Ordering, SyncScope),
    /// `getelementptr`: `[pointer, indices…]`
    Gep {
        source: Type,
    },
    /// `llvm.memcpy`: `[target, source, bytes]`
    MemCopy {
        target: Align,
        source: Align,
    },
    /// `llvm.memmove`: `[target, source, bytes]`
    MemMove {
        target: Align,
        source: Align,
    },
    /// `llvm.memset`: `[target, i8 value, bytes]`
    MemSet(Align),
    /// `[aggregate, constant i32 indices…]`
    ExtractValue,
    /// `[aggregate, value, constant i32 indices…]`
    InsertValue,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, value, index]`
    InsertElement,
    /// `[first, second, constant mask]`
    ShuffleVector,
    /// `[callee, arguments…]`. The call's own signature is that of its operands and result.
    Call {
        convention: CallingConvention,
        attributes: Attrs,
    },
    /// An LLVM intrinsic, with the operands that [`Intrinsic`] describes.
    Intrinsic(Intrinsic),
    /// A SPIR-V instruction, with the operands that the grammar lists after the result. A literal, mask
    /// or enumerant is an integer constant, and a string a metadata string. A pointer operand is needed
    /// at exactly the type that it has here, pointee included: see
    /// [`Builder::point_to`](crate::Builder::point_to).
    Spirv(Opcode),
    /// An instruction of the OpenCL.std set, with operands as for [`Op::Spirv`].
    OpenCl(OpenClStd),
    /// The whole value of a built-in variable, such as the three ids of `GlobalInvocationId`.
    BuiltIn(BuiltIn),
    /// Says where a source variable lives: `[variable, expression, address]`. The first two are
    /// [`ConstKind::Metadata`](crate::ConstKind::Metadata); the address is absent if it is gone.
    DebugDeclare,
    /// Says what a source variable now holds: `[variable, expression, values…]`.
    DebugValue,
    /// `[block]`
    Jump,
    /// `[condition, block if true, block if false]`
    Branch,
    /// `[value, default block, constant, block, constant, block, …]`
    Switch,
    /// `[]` or `[value]`
    Return,
    Unreachable,
}

impl Op {
    /// What messages call the operation.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary(op) => op.keyword(),
            Self::Cast(op) => op.keyword(),
            Self::Intrinsic(intrinsic) => intrinsic.name(),
            Self::Spirv(opcode) => opcode.name(),
            Self::OpenCl(instruction) => instruction.name(),
            Self::BuiltIn(variable) => variable.name(),
            Self::Param => "parameter",
            Self::FNeg => "fneg",
            Self::Freeze => "freeze",
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Select => "select",
            Self::Phi => "phi",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::Fence(..) => "fence",
            Self::Gep { .. } => "getelementptr",
            Self::MemCopy { .. } => "memcpy",
            Self::MemMove { .. } => "memmove",
            Self::MemSet(_) => "memset",
            Self::ExtractValue => "extractvalue",
            Self::InsertValue => "insertvalue",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::Call { .. } => "call",
            Self::DebugDeclare => "dbg.declare",
            Self::DebugValue => "dbg.value",
            Self::Jump | Self::Branch => "br",
            Self::Switch => "switch",
            Self::Return => "ret",
            Self::Unreachable => "unreachable",
        }
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Jump | Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }

    /// Whether it is one of SPIR-V's instructions for device-side enqueue.
    pub fn is_of_enqueue(self) -> bool {
        matches!(self, Self::Spirv(opcode) if opcode.class() == Class::DeviceSideEnqueue)
    }

    pub fn is_debug(self) -> bool {
        matches!(self, Self::DebugDeclare | Self::DebugValue)
    }

    #[inline]
    pub fn is_lifetime_marker(self) -> bool {
        matches!(self, Self::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// Whether an instruction whose result is unused can be removed.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(self, Binary(_) | FNeg | Freeze | ICmp(_) | FCmp(_) | Cast(_) | Select | Phi | Gep { .. })
            || matches!(self, ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector)
            || matches!(self, BuiltIn(_))
    }
}

bitflags! {
    /// Flags that only promise something and have no SPIR-V form (`disjoint`, `nneg`) are not kept.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u16 {
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 1 << 1;
        const EXACT = 1 << 2;
        const IN_BOUNDS = 1 << 3;
        const VOLATILE = 1 << 4;
        const WEAK = 1 << 5;
        const NO_NANS = 1 << 6;
        const NO_INFINITIES = 1 << 7;
        const NO_SIGNED_ZEROS = 1 << 8;
        const ALLOW_RECIPROCAL = 1 << 9;
        const ALLOW_CONTRACTION = 1 << 10;
        const APPROXIMATE = 1 << 11;
        const ALLOW_REASSOCIATION = 1 << 12;
        /// All seven fast-math flags.
        const FAST = 0x7f << 6;
        /// An `atomicrmw` on a vector need only be atomic lane by lane.
        const ELEMENTWISE = 1 << 15;
    }
}

/// Defines an enum whose variants are keywords of LLVM's text.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keyword:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword),+ }
            }

            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $keyword.as_bytes() { return Some(Self::$variant); })+
                None
            }
        }
    };
}
pub(crate) use keywords;

keywords!(BinaryOp {
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
    Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
});

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }

    /// Whether it takes `nsw` and `nuw`.
    #[inline]
    pub fn can_wrap(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Shl)
    }
}

keywords!(
    /// In the order of LLVM's own numbering.
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FpToUi = "fptoui", FpToSi = "fptosi",
        UiToFp = "uitofp", SiToFp = "sitofp", FpTrunc = "fptrunc", FpExt = "fpext",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr", Bitcast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
);

keywords!(
    /// In the order of LLVM's own numbering.
    IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
);

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }
}

keywords!(
    /// In the order of LLVM's own numbering.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one",
        Ord = "ord", Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Une = "une", True = "true",
    }
);

keywords!(
    /// In the order of LLVM's own numbering.
    RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin", FAdd = "fadd", FSub = "fsub",
        FMax = "fmax", FMin = "fmin", UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap",
        USubCond = "usub_cond", USubSat = "usub_sat", FMaximum = "fmaximum", FMinimum = "fminimum",
        FMaximumNum = "fmaximumnum", FMinimumNum = "fminimumnum",
    }
);

keywords!(
    /// In the order of LLVM's own numbering.
    Ordering {
        NotAtomic = "notatomic", Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire",
        Release = "release", AcquireRelease = "acq_rel", SequentiallyConsistent = "seq_cst",
    }
);

keywords!(SyncScope {
    SingleThread = "singlethread", SubGroup = "subgroup", WorkGroup = "workgroup", Device = "device", System = "",
});

impl SyncScope {
    /// The scope that a front end means by `syncscope("name")`. An unknown one is the widest, which is
    /// never too weak.
    pub fn from_name(name: &[u8]) -> Self {
        match name.strip_suffix(b"-one-as").unwrap_or(name) {
            b"work_item" | b"workitem" => Self::SingleThread,
            b"sub_group" | b"wavefront" => Self::SubGroup,
            b"work_group" | b"block" => Self::WorkGroup,
            b"agent" => Self::Device,
            name => Self::from_keyword(name).unwrap_or(Self::System),
        }
    }
}

/// How memory is accessed. Volatility is one of the [`Flags`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    /// `None` means the type's own alignment.
    pub align: Option<Align>,
    pub ordering: Ordering,
    pub scope: SyncScope,
}

impl Access {
    pub fn plain(align: Option<Align>) -> Self {
        Self { align, ordering: Ordering::NotAtomic, scope: SyncScope::System }
    }

    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }
}

/// Every convention but the two of SPIR reads as `C`, except that other GPUs' kernels are `Kernel`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum CallingConvention {
    C,
    Function,
    Kernel,
}

#[test]
fn an_instruction_stays_small() {
    assert_eq!(size_of::<Op>(), 8);
    assert_eq!(size_of::<Instruction>(), 32);
}
