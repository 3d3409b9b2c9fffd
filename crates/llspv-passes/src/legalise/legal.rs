//! The subset of the IR that the emitter takes, stated as the passes that an instruction still needs.
//!
//! A body is legal when its [structure](super::structure) is and no instruction needs anything. The same
//! test picks the passes to run, picks the instructions that they rewrite and checks the result, so the three agree.
//!
//! Outside bodies: no global is an alias, is named `llvm.*`, or is private or generic; every global's type
//! is [storable](super::type_facts::TypeFacts::storable); signatures hold legal types; no kernel is called.

use bitflags::bitflags;
use llspv_grammar::Extension;
use llspv_ir::{
    AddressSpace, BinaryOp, Body, CastOp, Const, ConstKind, Error, Flags, FloatPredicate, GlobalKind, Inst,
    IntPredicate, Intrinsic, Kinds, Op, Result, Type, Value,
};

use super::context::Context;
use super::functions::calls;
use super::memory::{addresses, lifetimes};
use super::types::{bfloat_arithmetic, bitcasts, lane_indices, vectors};
use super::{long_instructions, named_intrinsics, selects, structure};

bitflags! {
    /// Each names a pass, and says what is illegal until it has run.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Needs: u32 {
        /// A debug instruction with a constant that is not legal.
        const DEBUG_VALUES = 1;
        /// An operand that is, or holds, an LLVM constant expression.
        const CONSTANT_EXPRESSIONS = 1 << 1;
        const FREEZE = 1 << 2;
        /// A lifetime marker that is not directly on a variable.
        const LIFETIMES = 1 << 3;
        /// A call of an `llvm.*` function that no option allows.
        const NAMED_INTRINSICS = 1 << 4;
        /// `stacksave` and `stackrestore`; and, of a whole body, an `alloca` that may be in a loop.
        const STACK = 1 << 5;
        /// Any intrinsic but a lifetime marker.
        const INTRINSICS = 1 << 6;
        /// `memset`, `memmove`, and a `memcpy` of zero bytes.
        const MEMORY_INTRINSICS = 1 << 7;
        /// LLVM's atomic instructions.
        const ATOMICS = 1 << 8;
        /// `fcmp true` and `false`, and `frem` where it may give a NaN.
        const FLOATS = 1 << 9;
        /// A call or return with an illegal type, or a call that does not match its callee.
        const CALLS = 1 << 10;
        /// A load or store of a type that is not storable.
        const LOADS_AND_STORES = 1 << 11;
        /// A bitcast of booleans or illegal types, or between lane counts of which neither divides the other.
        const BITCASTS = 1 << 12;
        /// An aggregate value that holds an illegal type or an array of no elements.
        const AGGREGATES = 1 << 13;
        /// A vector of illegal length or lanes, and a `getelementptr` on vectors.
        const VECTORS = 1 << 14;
        /// A variable or `getelementptr` of a type that is not storable; an index or length of odd width;
        /// a generic `alloca`.
        const ADDRESSES = 1 << 15;
        /// A lane index that may be out of range.
        const LANE_INDICES = 1 << 16;
        /// Division of illegal integers over 64 bits, and their conversion to and from floats.
        const WIDE_ARITHMETIC = 1 << 17;
        /// An illegal integer that is not a whole number of 64-bit limbs.
        const ODD_INTEGERS = 1 << 18;
        /// Any other illegal integer.
        const WIDE_INTEGERS = 1 << 19;
        /// Arithmetic, ordered comparisons, casts and switches on `i1`.
        const BOOLEANS = 1 << 20;
        /// A `select` of handles, of aggregates, or of vectors by one condition.
        const SELECTS = 1 << 21;
        /// A cast between address spaces of which neither is generic, or one is constant.
        const ADDRESS_SPACES = 1 << 22;
        /// A switch or phi too long for one SPIR-V instruction.
        const LONG_INSTRUCTIONS = 1 << 23;
        /// Arithmetic on `bfloat`; without its extension, conversions other than to and from `float`.
        const BFLOAT_ARITHMETIC = 1 << 24;
        /// A `bfloat` without its extension.
        const BFLOAT_VALUES = 1 << 25;
        /// Of a constant: too long for one SPIR-V instruction. No pass has this name: stores and
        /// initialisers nest such a constant, and the emitter refuses it elsewhere.
        const NESTING = 1 << 26;
        /// A cast to or from a handle, and a comparison of handles.
        const HANDLE_CASTS = 1 << 27;
    }
}

/// The most elements of one constant in SPIR-V.
pub const CONSTANT_ELEMENTS: usize = 65_532;

impl Needs {
    /// The operations that can have any of these needs.
    pub fn kinds(self) -> Kinds {
        match self {
            Self::INTRINSICS | Self::MEMORY_INTRINSICS => Kinds::INTRINSIC,
            Self::DEBUG_VALUES => Kinds::DEBUG,
            Self::NAMED_INTRINSICS => Kinds::CALL,
            Self::CALLS => Kinds::CALL | Kinds::RETURN,
            Self::ATOMICS | Self::LOADS_AND_STORES => Kinds::MEMORY,
            Self::BITCASTS | Self::ADDRESS_SPACES => Kinds::CAST,
            Self::SELECTS => Kinds::CHOICE,
            Self::LANE_INDICES => Kinds::LANES,
            Self::BOOLEANS => Kinds::ARITHMETIC | Kinds::CAST | Kinds::BRANCH,
            _ => Kinds::all(),
        }
    }

    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

impl Context<'_> {
    /// The passes that an instruction needs. An operand of an illegal type is counted where it is defined, not here.
    #[inline]
    pub fn needs(self, body: &Body, inst: Inst) -> Needs {
        let constants = body.operands(inst).iter().filter_map(|operand| operand.as_const());
        let of_constants = constants.fold(Needs::empty(), |needs, part| needs | self.constant_needs(part));
        match body[inst].op {
            Op::DebugDeclare | Op::DebugValue => Needs::DEBUG_VALUES.only_if(!of_constants.is_empty()),
            // A count may be an expression over specialisation constants.
            Op::Alloca { .. } => self.operation_needs(body, inst),
            Op::Store(_) if of_constants.contains(Needs::NESTING) => of_constants | Needs::LOADS_AND_STORES,
            _ => {
                (of_constants - Needs::NESTING)
                    | self.facts(body[inst].ty).needs
                    | self.operation_needs(body, inst)
                    | Needs::BFLOAT_ARITHMETIC.only_if(
                        self.rules.shared.has_bfloat && bfloat_arithmetic::needs_float(self, body, inst),
                    )
            }
        }
    }

    #[inline(always)]
    pub fn constant_needs(self, constant: Const) -> Needs {
        self.rules.constants.get_or(constant.index(), || {
            let of_type = self.facts(self.module.constant(constant).ty).needs;
            of_type
                | match &self.module.constant(constant).kind {
                    ConstKind::Expr(expr) => {
                        Needs::CONSTANT_EXPRESSIONS.only_if(!matches!(expr.op, Op::Spirv(_)))
                    }
                    ConstKind::Aggregate(parts) => {
                        let long =
                            parts.len() > CONSTANT_ELEMENTS && !self.allows(Extension::IntelLongComposites);
                        let inherit = |needs, &part| needs | self.constant_needs(part);
                        parts.iter().fold(Needs::NESTING.only_if(long), inherit)
                            & (Needs::CONSTANT_EXPRESSIONS | Needs::NESTING)
                    }
                    _ => Needs::empty(),
                }
        })
    }

    #[inline]
    fn operation_needs(self, body: &Body, inst: Inst) -> Needs {
        use BinaryOp::{And, FRem, Or, SDiv, SRem, UDiv, URem, Xor};
        let (ty, operands) = (body[inst].ty, body.operands(inst));
        let type_of = |index: usize| body.type_of(self.module, operands[index]);
        match body[inst].op {
            Op::Cast(_) | Op::ICmp(_) if ty.is_handle() || type_of(0).is_handle() => Needs::HANDLE_CASTS,
            Op::Binary(And | Or | Xor) | Op::ICmp(IntPredicate::Eq | IntPredicate::Ne) => Needs::empty(),
            Op::Binary(FRem) => Needs::FLOATS.only_if(!body[inst].flags.contains(Flags::NO_NANS)),
            Op::Binary(UDiv | SDiv | URem | SRem) if self.is_wide(ty) => Needs::WIDE_ARITHMETIC,
            Op::Binary(_) => Needs::BOOLEANS.only_if(self.facts(ty).boolean),
            Op::ICmp(_) => Needs::BOOLEANS.only_if(self.facts(type_of(0)).boolean),
            Op::FCmp(FloatPredicate::True | FloatPredicate::False) => Needs::FLOATS,
            Op::Cast(op) => self.cast_needs(op, type_of(0), ty),
            Op::Freeze => {
                Needs::FREEZE.only_if(!self.allows(Extension::KhrPoisonFreeze) || !self.is_legal(ty))
            }
            Op::Select => Needs::SELECTS.only_if(!selects::is_legal(self, type_of(0), ty)),
            Op::Phi => Needs::LONG_INSTRUCTIONS.only_if(long_instructions::is_long(operands)),
            Op::Switch => {
                Needs::LONG_INSTRUCTIONS.only_if(long_instructions::is_long(operands))
                    | Needs::BOOLEANS.only_if(type_of(0) == Type::BOOL)
            }
            Op::Load(access) | Op::Store(access) if access.is_atomic() => Needs::ATOMICS,
            Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(..) => Needs::ATOMICS,
            Op::Load(_) => Needs::LOADS_AND_STORES.only_if(!self.facts(ty).storable),
            Op::Store(_) => Needs::LOADS_AND_STORES.only_if(!self.facts(type_of(1)).storable),
            Op::Gep { .. } if !self.module.types.is_pointer(ty) => Needs::VECTORS,
            Op::MemCopy { .. } if self.is_zero(operands[2]) => Needs::MEMORY_INTRINSICS,
            Op::Alloca { .. } | Op::Gep { .. } | Op::MemCopy { .. } => {
                Needs::ADDRESSES.only_if(!addresses::is_legal(self, body, inst))
            }
            Op::MemMove { .. } | Op::MemSet(_) => Needs::MEMORY_INTRINSICS,
            Op::ExtractElement | Op::InsertElement => {
                Needs::LANE_INDICES.only_if(!lane_indices::is_legal(self, body, inst))
            }
            Op::Call { .. } if named_intrinsics::is_one(self, body, inst) => Needs::NAMED_INTRINSICS,
            Op::Call { .. } => Needs::CALLS.only_if(!calls::is_legal(self, body, inst)),
            Op::Return => Needs::CALLS.only_if(!operands.is_empty() && !self.is_legal(type_of(0))),
            Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
                Needs::LIFETIMES.only_if(!lifetimes::is_variable(self, body, operands[0]))
            }
            Op::Intrinsic(Intrinsic::StackSave | Intrinsic::StackRestore) => Needs::STACK,
            Op::Intrinsic(_) => Needs::INTRINSICS,
            Op::OpenCl(_) => Needs::VECTORS.only_if(vectors::is_too_long_for_opencl(self, body, inst)),
            _ => Needs::empty(),
        }
    }

    fn cast_needs(self, op: CastOp, from: Type, to: Type) -> Needs {
        use CastOp::{AddrSpaceCast, Bitcast, FpToSi, FpToUi, SiToFp, UiToFp};
        match op {
            Bitcast => Needs::BITCASTS.only_if(!bitcasts::is_legal(self, from, to)),
            AddrSpaceCast => Needs::ADDRESS_SPACES.only_if(!self.module.types.has_spirv_cast(from, to)),
            FpToSi | FpToUi | SiToFp | UiToFp if self.is_wide(from) || self.is_wide(to) => {
                Needs::WIDE_ARITHMETIC
            }
            _ => Needs::BOOLEANS.only_if(self.facts(from).boolean || self.facts(to).boolean),
        }
    }

    fn is_wide(self, ty: Type) -> bool {
        !self.is_legal(self.module.types.scalar(ty)) && self.module.types.int_bits(ty) > Some(64)
    }

    pub fn is_zero(self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.module.is_null(constant))
    }
}

/// Reports the first thing that legalisation left illegal, as a bug.
pub fn check(cx: Context) -> Result<()> {
    let module = cx.module;
    for (id, global) in module.live_globals() {
        if global.kind == GlobalKind::Alias
            || module.global_name(id).starts_with(b"llvm.")
            || (matches!(global.space(), AddressSpace::PRIVATE | AddressSpace::GENERIC)
                && !global.is_in_registers())
            || !cx.facts(global.ty()).storable
        {
            return Err(left(format!("the global `{}`", module.global_name(id))).at(global.pos));
        }
    }
    module.bodies().try_for_each(|(id, body)| check_body(cx, body).map_err(|error| module.blame(id, error)))
}

pub fn check_body(cx: Context, body: &Body) -> Result<()> {
    if !structure::is_legal(body) || body.params().any(|param| !cx.is_legal(body[param].ty)) {
        return Err(left("illegal blocks or parameters".into()));
    }
    for inst in body.insts() {
        let needs = cx.needs(body, inst);
        let calls_kernel = body.callee(cx.module, inst).is_some_and(|id| cx.module.functions[id].is_kernel());
        if !needs.is_empty() || calls_kernel {
            return Err(left(format!("`{}` with {needs:?}", body[inst].op.name())).at(body[inst].pos));
        }
    }
    Ok(())
}

fn left(what: String) -> Error {
    Error::bug(format_args!("legalisation left {what}"))
}
