//! Turns operations back into calls of `llvm.*` functions, in the form that a release has them.

use std::fmt::Write;

use llspv_ir::{
    Align, Attributes, Attrs, Builder, CallingConvention, CastOp, Flags, FloatKind, FuncId, Inst, Intrinsic,
    Module, Op, Operands, Overload, Result, Symbol, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Release;

/// A call in the making.
struct Call {
    name: &'static str,
    is_experimental: bool,
    overloads: SmallVec<[Type; 3]>,
    arguments: Operands,
    attributes: Attributes,
}

/// Declares each intrinsic once.
pub(crate) struct Speller {
    release: Release,
    declared: FxHashMap<Symbol, FuncId>,
    /// The declarations that it added, which are still `spir_func`.
    added: Vec<FuncId>,
}

impl Speller {
    pub(crate) fn new(module: &Module, release: Release) -> Self {
        let intrinsics =
            module.live_functions().filter(|&(id, _)| module.function_name(id).starts_with(b"llvm."));
        Self {
            release,
            declared: intrinsics.map(|(id, function)| (function.name, id)).collect(),
            added: Vec::new(),
        }
    }

    pub(crate) fn finish(self, module: &mut Module) {
        for id in self.added {
            module.functions[id].convention = CallingConvention::C;
        }
    }

    pub(crate) fn declare(&mut self, module: &Module, name: &str, result: Type, params: &[Type]) -> FuncId {
        *self.declared.entry(module.strings.intern(name)).or_insert_with_key(|&name| {
            let id = module.add_function(name, module.types.function(result, params, false), Attrs::NONE);
            self.added.push(id);
            id
        })
    }

    /// Makes `inst` a call, if it is an operation that LLVM has as an intrinsic.
    pub(crate) fn spell(&mut self, builder: &mut Builder, inst: Inst) -> Result<()> {
        let mut call = match builder.body[inst].op {
            Op::Intrinsic(intrinsic) => self.plain(builder, inst, intrinsic)?,
            Op::MemCopy { target, source } => memory(builder, inst, "memcpy", &[target, source]),
            Op::MemMove { target, source } => memory(builder, inst, "memmove", &[target, source]),
            Op::MemSet(target) => memory(builder, inst, "memset", &[target]),
            _ => return Ok(()),
        };
        let module = builder.module;
        let mut name =
            format!("llvm.{}{}", if call.is_experimental { "experimental." } else { "" }, call.name);
        for &ty in &call.overloads {
            name.push('.');
            self.mangle(module, ty, &mut name);
        }
        let params: SmallVec<[Type; 4]> =
            call.arguments.iter().map(|&value| builder.type_of(value)).collect();
        let callee = self.declare(module, &name, builder.body[inst].ty, &params);
        call.arguments.insert(0, module.functions[callee].address().into());
        let attributes = module.intern_attributes(call.attributes);
        builder.body.set_op(inst, Op::Call { convention: CallingConvention::C, attributes });
        builder.body.set_operands(inst, &call.arguments);
        Ok(())
    }

    fn plain(&self, builder: &mut Builder, inst: Inst, intrinsic: Intrinsic) -> Result<Call> {
        use Intrinsic::*;
        let (module, release) = (builder.module, self.release.0);
        self.release.require(history(intrinsic).since, format_args!("`llvm.{}`", intrinsic.name()))?;
        let (result, mut arguments) = (builder.body[inst].ty, builder.operands(inst));
        let mut attributes = Attributes::default();
        let accessed =
            |builder: &Builder, first| if result == Type::VOID { builder.type_of(first) } else { result };
        // The pointer's place among the operands, and what it must point to if pointers are typed.
        let pointer = match intrinsic {
            LifetimeStart | LifetimeEnd | StackRestore | Prefetch => Some((0, Type::I8)),
            InvariantStart => Some((1, Type::I8)),
            InvariantEnd => Some((2, Type::I8)),
            MaskedLoad | MaskedStore => {
                Some(((intrinsic == MaskedStore).into(), accessed(builder, arguments[0])))
            }
            MaskedGather | MaskedScatter | MaskedExpandLoad | MaskedCompressStore => {
                Some(((result == Type::VOID).into(), module.types.scalar(accessed(builder, arguments[0]))))
            }
            _ => None,
        };
        let size =
            matches!(intrinsic, LifetimeStart | LifetimeEnd).then(|| object_size(builder, arguments[0]));
        if let Some((index, pointee)) = pointer.filter(|_| self.release.has_typed_pointers()) {
            let ty = builder.type_of(arguments[index]);
            let wanted = module.types.pointer_to(pointee, module.types.space(ty).unwrap_or_default());
            arguments[index] = builder.bitcast(arguments[index], module.types.shaped_like(ty, wanted));
        }
        if intrinsic == InvariantEnd && self.release.has_typed_pointers() {
            arguments[0] = builder.point_to(arguments[0], module.types.literal_struct(&[], false));
        }
        let overload = |&overload: &Overload| match overload {
            Overload::Result => result,
            Overload::ResultMember(index) => module.types.member(result, index.into()).unwrap_or(result),
            Overload::Operand(index) => builder.type_of(arguments[usize::from(index)]),
        };
        let mut overloads: SmallVec<_> = intrinsic.overloads().iter().map(overload).collect();
        match (intrinsic, pointer) {
            (StackSave | StackRestore, _) if release < 18 => overloads.clear(),
            (LifetimeStart | LifetimeEnd, _) if release < 22 => arguments.insert_many(0, size),
            (MaskedLoad | MaskedGather | MaskedStore | MaskedScatter, Some((index, _))) if release >= 22 => {
                attributes.param_mut(index).align =
                    builder.as_int(arguments.remove(index + 1)).and_then(Align::new);
            }
            _ => {}
        }
        let is_experimental = release < history(intrinsic).experimental_before;
        Ok(Call { name: intrinsic.name(), is_experimental, overloads, arguments, attributes })
    }

    /// Adds a type as it is spelled in the name of an intrinsic.
    fn mangle(&self, module: &Module, ty: Type, name: &mut String) {
        let (start, end) = match &module.types[ty] {
            TypeKind::Pointer { space, .. } if !self.release.has_typed_pointers() => {
                return name.push_str(&format!("p{}", space.0));
            }
            TypeKind::Pointer { space, .. } => (format!("p{}", space.0), ""),
            TypeKind::Vector { len, .. } => (format!("v{len}"), ""),
            TypeKind::Array { len, .. } => (format!("a{len}"), ""),
            TypeKind::Struct(made) => match made.name {
                Some(own) => return name.push_str(&format!("s_{}s", &module.strings[own])),
                None => ("sl_".into(), "s"),
            },
            TypeKind::Function(signature) => ("f_".into(), if signature.variadic { "varargf" } else { "f" }),
            TypeKind::Target(target) => {
                let _ = write!(name, "t{}", &module.strings[target.name]);
                for &part in &target.types {
                    name.push('_');
                    self.mangle(module, part, name);
                }
                name.extend(target.ints.iter().map(|int| format!("_{int}")));
                return name.push('t');
            }
            TypeKind::Int(bits) => (format!("i{bits}"), ""),
            TypeKind::Float(FloatKind::BFloat) => ("bf16".into(), ""),
            TypeKind::Float(FloatKind::DoubleDouble) => ("ppcf128".into(), ""),
            TypeKind::Float(kind) => (format!("f{}", kind.bits()), ""),
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Token => ("isVoid".into(), ""),
        };
        name.push_str(&start);
        module.types.parts(ty).for_each(|part| self.mangle(module, part, name));
        name.push_str(end);
    }
}

/// `memcpy`, `memmove` or `memset`, with the alignment of each pointer.
fn memory(builder: &Builder, inst: Inst, name: &'static str, aligns: &[Align]) -> Call {
    let mut arguments = builder.operands(inst);
    let overloaded = arguments[..aligns.len()].iter().chain(arguments.last());
    let overloads = overloaded.map(|&value| builder.type_of(value)).collect();
    arguments.push(builder.module.bool(builder.body[inst].flags.contains(Flags::VOLATILE)).into());
    let mut attributes = Attributes::default();
    for (index, &align) in aligns.iter().enumerate() {
        attributes.param_mut(index).align = Some(align);
    }
    Call { name, is_experimental: false, overloads, arguments, attributes }
}

/// The size for a lifetime marker. Minus one stands for the whole object, whatever its size.
fn object_size(builder: &Builder, pointer: Value) -> Value {
    let cast = pointer.as_inst().filter(|&inst| builder.body[inst].op == Op::Cast(CastOp::Bitcast));
    let pointer = cast.map_or(pointer, |cast| builder.body.operands(cast)[0]);
    let single = pointer.as_inst().filter(|&inst| builder.body.operands(inst).is_empty());
    match single.map(|inst| builder.body[inst].op) {
        Some(Op::Alloca { ty, .. }) => builder.int(Type::I64, builder.module.size_of(ty)),
        _ => builder.signed(Type::I64, -1),
    }
}

/// What the releases that llspv writes, from 14 on, call an intrinsic.
struct History {
    /// The first that has it.
    since: u32,
    /// Those before this one put `experimental.` before its name.
    experimental_before: u32,
}

fn history(intrinsic: Intrinsic) -> History {
    use Intrinsic::*;
    let since = |since| History { since, experimental_before: 0 };
    match intrinsic {
        Trap
        | DebugTrap
        | DoNothing
        | SideEffect
        | UbsanTrap
        | Assume
        | NoAliasScopeDecl
        | StackSave
        | StackRestore
        | LifetimeStart
        | LifetimeEnd
        | InvariantStart
        | InvariantEnd
        | Prefetch
        | Expect
        | ExpectWithProbability
        | IsConstant
        | SsaCopy
        | LaunderInvariantGroup
        | StripInvariantGroup
        | ArithmeticFence
        | PtrMask => since(14),
        BitReverse | ByteSwap | CountOnes | CountLeadingZeros | CountTrailingZeros | FunnelShiftLeft
        | FunnelShiftRight | Abs | SMax | SMin | UMax | UMin | SAddSat | UAddSat | SSubSat | USubSat
        | SShlSat | UShlSat | SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix
        | SDivFixSat | UDivFixSat | SAddWithOverflow | UAddWithOverflow | SSubWithOverflow
        | USubWithOverflow | SMulWithOverflow | UMulWithOverflow => since(14),
        FAbs | Sqrt | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Canonicalize | Sin
        | Cos | Exp | Exp2 | Log | Log2 | Log10 | Pow | Powi | CopySign | MinNum | MaxNum | Minimum
        | Maximum | Fma | FMulAdd | LRint | LlRint | LRound | LlRound | FpToSiSat | FpToUiSat
        | ConvertFromFp16 | ConvertToFp16 => since(14),
        ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
        | ReduceUMin | ReduceFMax | ReduceFMin | ReduceFAdd | ReduceFMul | MaskedLoad | MaskedStore
        | MaskedGather | MaskedScatter | MaskedExpandLoad | MaskedCompressStore | ActiveLaneMask
        | MatrixTranspose | MatrixMultiply => since(14),
        VectorExtract | VectorInsert => History { since: 14, experimental_before: 15 },
        VectorReverse | VectorSplice => History { since: 14, experimental_before: 19 },
        IsFpClass => since(15),
        Ldexp | Frexp | ReduceFMaximum | ReduceFMinimum | VectorLength => since(17),
        Exp10 | CountTrailingZeroLanes => since(18),
        Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | SCmp | UCmp | VectorCompress | HistogramAdd => {
            since(19)
        }
        PartialReduceAdd => History { since: 19, experimental_before: 22 },
        Atan2 | SinCos | MinimumNum | MaximumNum | ExtractLastActive | VectorMatch => since(20),
        SinCosPi | Modf | HistogramUAddSat | HistogramUMax | HistogramUMin => since(21),
        CarrylessMul | PartialReduceFAdd | VectorSpliceLeft | VectorSpliceRight => since(22),
        DepositBits | ExtractBits | MaskedSDiv | MaskedUDiv | MaskedSRem | MaskedURem => since(23),
    }
}
