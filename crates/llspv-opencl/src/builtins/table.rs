//! The builtins of OpenCL C. This one table serves both directions.
//!
//! A row is a name, and its operation for signed integers, for unsigned ones and for floats; one operation
//! stands for all three. A `*` in a name is a part that the shape reads and writes. Rows are tried in order
//! until a shape fits, so of two names for one thing, the first is the one that the reverse direction writes.

use llspv_grammar::AccessQualifier::{ReadOnly, WriteOnly};
use llspv_grammar::{BuiltIn::*, MemorySemantics, Opcode::*, OpenClStd as Std, OpenClStd::*, Scope};
use llspv_ir::FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, One, Ord, Une, Uno};
use llspv_ir::Op::{self, Binary, BuiltIn, FCmp, OpenCl, Spirv};
use llspv_ir::{AddressSpace, BinaryOp::FMul, Value};

use super::form::Kind::{self, *};
use super::form::Slot::{self, *};
use super::form::{Form, Infix};
use super::images::Extent;
use super::row::Row;
use super::shape::Shape;
use super::shape::Shape::*;
use super::work_items::Answer;
use crate::calls::{Call, Operation};
use crate::handles::Handle;

pub(crate) struct Builtin {
    pub row: Row,
    pub shape: Shape,
}

impl Builtin {
    /// The builtins that have `op`, in order.
    pub fn with_operation(op: Op) -> impl Iterator<Item = &'static Self> {
        TABLE.iter().filter(move |builtin| builtin.row.has_operation(op))
    }

    /// The builtins that `name` may be, in order, each with what stands for its `*`.
    pub fn with_name(name: &str) -> impl Iterator<Item = (&'static Self, &str)> {
        let start = name.as_bytes().first_chunk().copied().unwrap_or_default();
        let may_match = move |builtin: &&Self| builtin.row.may_start_with(start);
        TABLE.iter().filter(may_match).filter_map(move |builtin| Some((builtin, builtin.row.infix(name)?)))
    }

    pub fn lower(&self, call: &mut Call, infix: &str) -> Option<Value> {
        self.shape.lower(call, &self.row, infix)
    }

    pub fn spell(&self, operation: &mut Operation) -> Option<Value> {
        self.shape.spell(operation, &self.row)
    }
}

impl Answer {
    /// `None` for a variable that OpenCL does not have.
    pub fn of(variable: llspv_grammar::BuiltIn) -> Option<Self> {
        match Builtin::with_operation(Op::BuiltIn(variable)).next()?.shape {
            Shape::WorkItem(answer) => Some(answer),
            _ => None,
        }
    }
}

macro_rules! table {
    ($($shape:expr => $set:ident { $($name:literal $($operation:path)|+),+ $(,)? })+) => {
        static TABLE: &[Builtin] =
            &[$($(Builtin { row: Row::new($name, &[$($set($operation)),+]), shape: $shape },)+)+];
    };
}

const fn form(kind: Kind, result: Slot, params: &'static [Slot]) -> Shape {
    named_form(Infix::Nothing, kind, result, params)
}

const fn named_form(infix: Infix, kind: Kind, result: Slot, params: &'static [Slot]) -> Shape {
    Plain(Form { infix, kind, result, params })
}

/// A builtin with one set of types.
const fn fixed(result: Slot, params: &'static [Slot]) -> Shape {
    form(Numbers, result, params)
}

const DEVICE: Slot = Given(Scope::Device as u32);
const WORK_GROUP: Slot = Given(Scope::Workgroup as u32);
const SUB_GROUP: Slot = Given(Scope::Subgroup as u32);
const REDUCE: Slot = Given(0);
const INCLUSIVE: Slot = Given(1);
const EXCLUSIVE: Slot = Given(2);
const CLUSTERED: Slot = Given(3);
const EVENT: Slot = Is(Handle::Event);
const CLK_EVENT: Slot = Is(Handle::DeviceEvent);
const QUEUE: Slot = Is(Handle::Queue);
const RESERVATION: Slot = Is(Handle::ReserveId);
const READ_PIPE: Slot = Is(Handle::Pipe(ReadOnly));
const WRITE_PIPE: Slot = Is(Handle::Pipe(WriteOnly));
const PACKET: Slot = Bytes(AddressSpace::GENERIC);

table! {
    // Work-items
    WorkItem(Answer::PerDimension { beyond: 0 }) => BuiltIn {
        "get_global_id" GlobalInvocationId, "get_local_id" LocalInvocationId, "get_group_id" WorkgroupId,
        "get_global_offset" GlobalOffset,
    }
    WorkItem(Answer::PerDimension { beyond: 1 }) => BuiltIn {
        "get_global_size" GlobalSize, "get_local_size" WorkgroupSize, "get_num_groups" NumWorkgroups,
        "get_enqueued_local_size" EnqueuedWorkgroupSize,
    }
    WorkItem(Answer::Size) => BuiltIn {
        "get_global_linear_id" GlobalLinearId, "get_local_linear_id" LocalInvocationIndex,
    }
    WorkItem(Answer::UInt) => BuiltIn {
        "get_work_dim" WorkDim, "get_sub_group_size" SubgroupSize, "get_max_sub_group_size" SubgroupMaxSize,
        "get_num_sub_groups" NumSubgroups, "get_enqueued_num_sub_groups" NumEnqueuedSubgroups,
        "get_sub_group_id" SubgroupId, "get_sub_group_local_id" SubgroupLocalInvocationId,
    }
    WorkItem(Answer::Ballot) => BuiltIn {
        "get_sub_group_eq_mask" SubgroupEqMask, "get_sub_group_ge_mask" SubgroupGeMask,
        "get_sub_group_gt_mask" SubgroupGtMask, "get_sub_group_le_mask" SubgroupLeMask,
        "get_sub_group_lt_mask" SubgroupLtMask,
    }

    // Mathematics
    form(Floats, T, &[T]) => OpenCl {
        "acos" Acos, "acosh" Acosh, "acospi" Acospi, "asin" Asin, "asinh" Asinh, "asinpi" Asinpi, "atan" Atan,
        "atanh" Atanh, "atanpi" Atanpi, "cbrt" Cbrt, "ceil" Ceil, "cos" Cos, "cosh" Cosh, "cospi" Cospi,
        "erf" Erf, "erfc" Erfc, "exp" Exp, "exp2" Exp2, "exp10" Exp10, "expm1" Expm1, "fabs" Fabs,
        "floor" Floor, "lgamma" Lgamma, "log" Log, "log2" Log2, "log10" Log10, "log1p" Log1p, "logb" Logb,
        "rint" Rint, "round" Round, "rsqrt" Rsqrt, "sin" Sin, "sinh" Sinh, "sinpi" Sinpi, "sqrt" Sqrt,
        "tan" Tan, "tanh" Tanh, "tanpi" Tanpi, "tgamma" Tgamma, "trunc" Trunc,
        "degrees" Degrees, "radians" Radians, "sign" Sign,
        "half_cos" HalfCos, "half_exp" HalfExp, "half_exp2" HalfExp2, "half_exp10" HalfExp10,
        "half_log" HalfLog, "half_log2" HalfLog2, "half_log10" HalfLog10, "half_recip" HalfRecip,
        "half_rsqrt" HalfRsqrt, "half_sin" HalfSin, "half_sqrt" HalfSqrt, "half_tan" HalfTan,
        "native_cos" NativeCos, "native_exp" NativeExp, "native_exp2" NativeExp2, "native_exp10" NativeExp10,
        "native_log" NativeLog, "native_log2" NativeLog2, "native_log10" NativeLog10,
        "native_recip" NativeRecip, "native_rsqrt" NativeRsqrt, "native_sin" NativeSin,
        "native_sqrt" NativeSqrt, "native_tan" NativeTan,
    }
    form(Floats, T, &[T, T]) => OpenCl {
        "atan2" Atan2, "atan2pi" Atan2pi, "copysign" Copysign, "fdim" Fdim, "fmod" Fmod, "hypot" Hypot,
        "maxmag" Maxmag, "minmag" Minmag, "nextafter" Nextafter, "pow" Pow, "powr" Powr, "remainder" Remainder,
        "half_divide" HalfDivide, "half_powr" HalfPowr, "native_divide" NativeDivide, "native_powr" NativePowr,
    }
    form(Floats, T, &[T, Splat]) => OpenCl { "fmax" Fmax, "fmin" Fmin }
    form(Floats, T, &[T, T, T]) => OpenCl { "fma" Fma, "mad" Mad }
    form(Floats, T, &[T, Ints]) => OpenCl { "ldexp" Ldexp, "pown" Pown, "rootn" Rootn }
    form(Floats, Ints, &[T]) => OpenCl { "ilogb" Ilogb }
    form(Floats, T, &[UnsignedBits]) => OpenCl { "nan" Nan }
    form(Floats, T, &[T, Out]) => OpenCl { "fract" Fract, "modf" Modf, "sincos" Sincos }
    form(Floats, T, &[T, OutInts]) => OpenCl { "frexp" Frexp, "lgamma_r" LgammaR }
    form(Floats, T, &[T, T, OutInts]) => OpenCl { "remquo" Remquo }
    form(Floats, T, &[T, T, Splat]) => OpenCl { "mix" Mix }
    form(Floats, T, &[Splat, T]) => OpenCl { "step" Step }
    form(Floats, T, &[Splat, Splat, T]) => OpenCl { "smoothstep" Smoothstep }
    form(Numbers, T, &[T, Splat]) => OpenCl { "max" SMax | UMax | FmaxCommon, "min" SMin | UMin | FminCommon }
    // What Khronos's translator writes for these two.
    form(Floats, T, &[T, T]) => OpenCl { "fmax_common" FmaxCommon, "fmin_common" FminCommon }
    form(Numbers, T, &[T, Splat, Splat]) => OpenCl { "clamp" SClamp | UClamp | Fclamp }

    // Geometry
    form(Points, Element, &[T]) => OpenCl { "length" Length, "fast_length" FastLength }
    form(Points, Element, &[T, T]) => OpenCl { "distance" Distance, "fast_distance" FastDistance }
    form(Points, T, &[T]) => OpenCl { "normalize" Normalize, "fast_normalize" FastNormalize }
    form(PointsInSpace, T, &[T, T]) => OpenCl { "cross" Cross }
    form(FloatVectors, Element, &[T, T]) => Spirv { "dot" Dot }
    form(Floats, Element, &[T, Element]) => Binary { "dot" FMul }

    // Integers
    form(Integers, T, &[T]) => OpenCl { "abs" SAbs | UAbs, "clz" Clz, "ctz" Ctz, "popcount" Popcount }
    form(Integers, T, &[T, T]) => OpenCl {
        "abs_diff" SAbsDiff | UAbsDiff, "add_sat" SAddSat | UAddSat, "sub_sat" SSubSat | USubSat,
        "hadd" SHadd | UHadd, "rhadd" SRhadd | URhadd, "mul_hi" SMulHi | UMulHi, "rotate" Rotate,
    }
    form(Integers, T, &[T, T, T]) => OpenCl { "mad_hi" SMadHi | UMadHi, "mad_sat" SMadSat | UMadSat }
    form(Words, T, &[T, T]) => OpenCl { "mul24" SMul24 | UMul24 }
    form(Words, T, &[T, T, T]) => OpenCl { "mad24" SMad24 | UMad24 }
    form(Integers, Doubled, &[T, UnsignedT]) => OpenCl { "upsample" SUpsample | UUpsample }
    form(Integers, T, &[T]) => Spirv { "bit_reverse" BitReverse, "popcount" BitCount }
    form(Integers, T, &[T, T, UInt, UInt]) => Spirv { "bitfield_insert" BitFieldInsert }
    form(Integers, T, &[T, UInt, UInt]) => Spirv {
        "bitfield_extract_signed" BitFieldSExtract, "bitfield_extract_unsigned" BitFieldUExtract,
    }
    IntegerDot => Spirv { "dot*" SDot | UDot | SUDot, "dot_acc_sat*" SDotAccSat | UDotAccSat | SUDotAccSat }

    // Relations and selection
    Relation { operands: 1 } => Spirv {
        "isnan" IsNan, "isinf" IsInf, "isfinite" IsFinite, "isnormal" IsNormal, "signbit" SignBitSet,
    }
    Relation { operands: 2 } => FCmp {
        "isequal" Oeq, "isnotequal" Une, "isgreater" Ogt, "isgreaterequal" Oge, "isless" Olt,
        "islessequal" Ole, "islessgreater" One, "isordered" Ord, "isunordered" Uno,
    }
    SignBits => Spirv { "any" Any, "all" All }
    form(Numbers, T, &[T, T, T]) => OpenCl { "bitselect" Bitselect }
    form(Numbers, T, &[T, T, Bits]) => OpenCl { "select" Std::Select }
    form(Numbers, T, &[Lanes, UnsignedBits]) => OpenCl { "shuffle" Shuffle }
    form(Numbers, T, &[Lanes, Lanes, UnsignedBits]) => OpenCl { "shuffle2" Shuffle2 }

    // Conversions
    Conversion => Spirv {
        "convert_*" SConvert | UConvert | FConvert, "convert_*" SatConvertSToU | SatConvertUToS,
        "convert_*" ConvertFToS | ConvertFToU, "convert_*" ConvertSToF | ConvertUToF,
    }
    named_form(Infix::Lanes("_as_ushort"), Singles, Shorts, &[T]) => Spirv {
        "intel_convert_bfloat16*" ConvertFToBF16INTEL,
    }
    named_form(Infix::Lanes("_float"), Singles, T, &[Shorts]) => Spirv {
        "intel_convert_as_bfloat16*" ConvertBF16ToFINTEL,
    }

    // Memory. A vector load or store has its operation for a scalar, for a vector, and with rounding.
    VectorLoad { of_halves: true } => OpenCl {
        "vload_half*" VloadHalf | VloadHalfn, "vloada_half*" VloadHalf | VloadaHalfn,
    }
    VectorLoad { of_halves: false } => OpenCl { "vload*" Vloadn }
    VectorStore { of_halves: true } => OpenCl {
        "vstore_half*" VstoreHalf | VstoreHalfn | VstoreHalfnR, "vstore_half*" VstoreHalfR,
        "vstorea_half*" VstoreHalf | VstoreaHalfn | VstoreaHalfnR, "vstorea_half*" VstoreHalfR,
    }
    VectorStore { of_halves: false } => OpenCl { "vstore*" Vstoren }
    fixed(Void, &[Prefetched, Size]) => OpenCl { "prefetch" Prefetch }
    fixed(EVENT, &[WORK_GROUP, CopyTarget, CopySource, Size, Size, EVENT]) => Spirv {
        "async_work_group_strided_copy" GroupAsyncCopy,
    }
    fixed(EVENT, &[WORK_GROUP, CopyTarget, CopySource, Size, UnitStride, EVENT]) => Spirv {
        "async_work_group_copy" GroupAsyncCopy,
    }
    fixed(Void, &[WORK_GROUP, Int, List(Handle::Event)]) => Spirv { "wait_group_events" GroupWaitEvents }
    ToSpace(AddressSpace::GLOBAL) => Spirv {
        "__to_global" GenericCastToPtrExplicit, "to_global" GenericCastToPtrExplicit,
    }
    ToSpace(AddressSpace::LOCAL) => Spirv {
        "__to_local" GenericCastToPtrExplicit, "to_local" GenericCastToPtrExplicit,
    }
    ToSpace(AddressSpace::PRIVATE) => Spirv {
        "__to_private" GenericCastToPtrExplicit, "to_private" GenericCastToPtrExplicit,
    }
    GetFence => Spirv { "get_fence" GenericPtrMemSemantics }
    Print => OpenCl { "printf" Printf }

    // Barriers and fences
    OldBarrier => Spirv { "barrier" ControlBarrier }
    Barrier(Scope::Workgroup, MemorySemantics::SEQUENTIALLY_CONSISTENT) => Spirv {
        "work_group_barrier" ControlBarrier,
    }
    Barrier(Scope::Subgroup, MemorySemantics::SEQUENTIALLY_CONSISTENT) => Spirv {
        "sub_group_barrier" ControlBarrier,
    }
    Barrier(Scope::Workgroup, MemorySemantics::RELEASE) => Spirv {
        "intel_work_group_barrier_arrive" ControlBarrierArriveEXT,
    }
    Barrier(Scope::Workgroup, MemorySemantics::ACQUIRE) => Spirv {
        "intel_work_group_barrier_wait" ControlBarrierWaitEXT,
    }
    OldFence(MemorySemantics::ACQUIRE_RELEASE) => Spirv { "mem_fence" MemoryBarrier }
    OldFence(MemorySemantics::ACQUIRE) => Spirv { "read_mem_fence" MemoryBarrier }
    OldFence(MemorySemantics::RELEASE) => Spirv { "write_mem_fence" MemoryBarrier }
    WorkItemFence => Spirv { "atomic_work_item_fence" MemoryBarrier }

    // Atomics. OpenCL 1.2 has no load, store or flag, and OpenCL 2.0 no increment: other builtins stand in.
    OldAtomic => Spirv {
        "atom*_add" AtomicIAdd, "atom*_sub" AtomicISub, "atom*_xchg" AtomicExchange, "atom*_and" AtomicAnd,
        "atom*_or" AtomicOr, "atom*_xor" AtomicXor, "atom*_min" AtomicSMin | AtomicUMin,
        "atom*_max" AtomicSMax | AtomicUMax, "atom*_inc" AtomicIIncrement, "atom*_dec" AtomicIDecrement,
        "atom*_cmpxchg" AtomicCompareExchange | AtomicCompareExchange | AtomicCompareExchangeWeak,
    }
    OldAtomicStandIn => Spirv {
        "atom*_add" AtomicLoad, "atom*_xchg" AtomicStore | AtomicFlagTestAndSet | AtomicFlagClear,
    }
    Atomic => Spirv {
        "atomic_load*" AtomicLoad, "atomic_store*" AtomicStore, "atomic_exchange*" AtomicExchange,
        "atomic_fetch_add*" AtomicIAdd | AtomicIAdd | AtomicFAddEXT, "atomic_fetch_sub*" AtomicISub,
        "atomic_fetch_and*" AtomicAnd, "atomic_fetch_or*" AtomicOr, "atomic_fetch_xor*" AtomicXor,
        "atomic_fetch_min*" AtomicSMin | AtomicUMin | AtomicFMinEXT,
        "atomic_fetch_max*" AtomicSMax | AtomicUMax | AtomicFMaxEXT,
        "atomic_flag_test_and_set*" AtomicFlagTestAndSet, "atomic_flag_clear*" AtomicFlagClear,
    }
    AtomicStandIn => Spirv { "atomic_fetch_add*" AtomicIIncrement, "atomic_fetch_sub*" AtomicIDecrement }
    CompareExchange => Spirv {
        "atomic_compare_exchange_strong*" AtomicCompareExchange | AtomicCompareExchangeWeak,
        "atomic_compare_exchange_weak*" AtomicCompareExchange,
    }
    AtomicInit => Spirv { "atomic_init" Store }

    // Images
    ReadImage => Spirv { "read_image*" ImageRead | ImageSampleExplicitLod | ImageFetch }
    WriteImage => Spirv { "write_image*" ImageWrite }
    ImageSize(Extent::All) => Spirv { "get_image_dim" ImageQuerySizeLod | ImageQuerySize }
    ImageSize(Extent::Dimension(0)) => Spirv { "get_image_width" ImageQuerySizeLod }
    ImageSize(Extent::Dimension(1)) => Spirv { "get_image_height" ImageQuerySizeLod }
    ImageSize(Extent::Dimension(2)) => Spirv { "get_image_depth" ImageQuerySizeLod }
    ImageSize(Extent::Layers) => Spirv { "get_image_array_size" ImageQuerySizeLod }
    ImageQuery { first: 0x10d0 } => Spirv { "get_image_channel_data_type" ImageQueryFormat }
    ImageQuery { first: 0x10b0 } => Spirv { "get_image_channel_order" ImageQueryOrder }
    ImageQuery { first: 0 } => Spirv {
        "get_image_num_samples" ImageQuerySamples, "get_image_num_mip_levels" ImageQueryLevels,
    }
    SamplerLiteral => Spirv { "__translate_sampler_initializer" ConstantSampler }

    // Pipes, as clang names them and then as SPIR 2.0 does
    fixed(Int, &[READ_PIPE, PACKET, UInt, UInt]) => Spirv { "__read_pipe_2" ReadPipe, "read_pipe" ReadPipe }
    fixed(Int, &[WRITE_PIPE, PACKET, UInt, UInt]) => Spirv {
        "__write_pipe_2" WritePipe, "write_pipe" WritePipe,
    }
    fixed(Int, &[READ_PIPE, RESERVATION, UInt, PACKET, UInt, UInt]) => Spirv {
        "__read_pipe_4" ReservedReadPipe, "read_pipe" ReservedReadPipe,
    }
    fixed(Int, &[WRITE_PIPE, RESERVATION, UInt, PACKET, UInt, UInt]) => Spirv {
        "__write_pipe_4" ReservedWritePipe, "write_pipe" ReservedWritePipe,
    }
    fixed(UInt, &[READ_PIPE, UInt, UInt]) => Spirv {
        "__get_pipe_num_packets_ro" GetNumPipePackets, "__get_pipe_max_packets_ro" GetMaxPipePackets,
    }
    fixed(UInt, &[WRITE_PIPE, UInt, UInt]) => Spirv {
        "__get_pipe_num_packets_wo" GetNumPipePackets, "__get_pipe_max_packets_wo" GetMaxPipePackets,
    }
    fixed(UInt, &[AnyPipe, UInt, UInt]) => Spirv {
        "__get_pipe_num_packets" GetNumPipePackets, "get_pipe_num_packets" GetNumPipePackets,
        "__get_pipe_max_packets" GetMaxPipePackets, "get_pipe_max_packets" GetMaxPipePackets,
    }
    fixed(RESERVATION, &[READ_PIPE, UInt, UInt, UInt]) => Spirv {
        "__reserve_read_pipe" ReserveReadPipePackets, "reserve_read_pipe" ReserveReadPipePackets,
    }
    fixed(RESERVATION, &[WRITE_PIPE, UInt, UInt, UInt]) => Spirv {
        "__reserve_write_pipe" ReserveWritePipePackets, "reserve_write_pipe" ReserveWritePipePackets,
    }
    fixed(Void, &[READ_PIPE, RESERVATION, UInt, UInt]) => Spirv {
        "__commit_read_pipe" CommitReadPipe, "commit_read_pipe" CommitReadPipe,
    }
    fixed(Void, &[WRITE_PIPE, RESERVATION, UInt, UInt]) => Spirv {
        "__commit_write_pipe" CommitWritePipe, "commit_write_pipe" CommitWritePipe,
    }
    named_form(Infix::Group, Numbers, RESERVATION, &[Named, READ_PIPE, UInt, UInt, UInt]) => Spirv {
        "__*_reserve_read_pipe" GroupReserveReadPipePackets, "*_reserve_read_pipe" GroupReserveReadPipePackets,
    }
    named_form(Infix::Group, Numbers, RESERVATION, &[Named, WRITE_PIPE, UInt, UInt, UInt]) => Spirv {
        "__*_reserve_write_pipe" GroupReserveWritePipePackets, "*_reserve_write_pipe" GroupReserveWritePipePackets,
    }
    named_form(Infix::Group, Numbers, Void, &[Named, READ_PIPE, RESERVATION, UInt, UInt]) => Spirv {
        "__*_commit_read_pipe" GroupCommitReadPipe, "*_commit_read_pipe" GroupCommitReadPipe,
    }
    named_form(Infix::Group, Numbers, Void, &[Named, WRITE_PIPE, RESERVATION, UInt, UInt]) => Spirv {
        "__*_commit_write_pipe" GroupCommitWritePipe, "*_commit_write_pipe" GroupCommitWritePipe,
    }
    fixed(Bool, &[RESERVATION]) => Spirv { "is_valid_reserve_id" IsValidReserveId }

    // Queues and events. The calls that take a block are in `enqueue`.
    Range => Spirv { "ndrange_*D" BuildNDRange }
    fixed(QUEUE, &[]) => Spirv { "get_default_queue" GetDefaultQueue }
    fixed(Int, &[QUEUE, UInt, ConstList(Handle::DeviceEvent), List(Handle::DeviceEvent)]) => Spirv {
        "enqueue_marker" EnqueueMarker,
    }
    fixed(CLK_EVENT, &[]) => Spirv { "create_user_event" CreateUserEvent }
    fixed(Void, &[CLK_EVENT]) => Spirv { "retain_event" RetainEvent, "release_event" ReleaseEvent }
    fixed(Bool, &[CLK_EVENT]) => Spirv { "is_valid_event" IsValidEvent }
    fixed(Void, &[CLK_EVENT, Int]) => Spirv { "set_user_event_status" SetUserEventStatus }
    fixed(Void, &[CLK_EVENT, Int, Bytes(AddressSpace::GLOBAL)]) => Spirv {
        "capture_event_profiling_info" CaptureEventProfilingInfo,
    }

    // Work-groups and sub-groups, all of whose work-items take part
    named_form(Infix::Group, Numbers, Predicate, &[Named, Predicate]) => Spirv {
        "*_all" GroupAll, "*_any" GroupAny,
    }
    WorkGroupBroadcast => Spirv { "work_group_broadcast" GroupBroadcast }
    form(Numbers, T, &[SUB_GROUP, UnsignedT, UInt]) => Spirv {
        "sub_group_broadcast" GroupBroadcast, "intel_sub_group_broadcast" GroupBroadcast,
    }
    named_form(Infix::Collective, Numbers, T, &[Named, Named, T]) => Spirv {
        "*_add" GroupIAdd | GroupIAdd | GroupFAdd, "*_mul" GroupIMulKHR | GroupIMulKHR | GroupFMulKHR,
        "*_min" GroupSMin | GroupUMin | GroupFMin, "*_max" GroupSMax | GroupUMax | GroupFMax,
    }
    named_form(Infix::Collective, Integers, T, &[Named, Named, T]) => Spirv {
        "*_and" GroupBitwiseAndKHR, "*_or" GroupBitwiseOrKHR, "*_xor" GroupBitwiseXorKHR,
        "intel_*_add" GroupIAdd, "intel_*_min" GroupSMin | GroupUMin, "intel_*_max" GroupSMax | GroupUMax,
    }
    named_form(Infix::Collective, Numbers, Predicate, &[Named, Named, Predicate]) => Spirv {
        "*_logical_and" GroupLogicalAndKHR, "*_logical_or" GroupLogicalOrKHR, "*_logical_xor" GroupLogicalXorKHR,
    }

    // Sub-groups, of which only the active work-items take part
    fixed(Predicate, &[SUB_GROUP]) => Spirv { "sub_group_elect" GroupNonUniformElect }
    fixed(Predicate, &[SUB_GROUP, Predicate]) => Spirv {
        "sub_group_non_uniform_all" GroupNonUniformAll, "sub_group_non_uniform_any" GroupNonUniformAny,
    }
    form(Numbers, Predicate, &[SUB_GROUP, T]) => Spirv {
        "sub_group_non_uniform_all_equal" GroupNonUniformAllEqual,
    }
    form(Numbers, T, &[SUB_GROUP, UnsignedT, UInt]) => Spirv {
        "sub_group_non_uniform_broadcast" GroupNonUniformBroadcast,
    }
    form(Numbers, T, &[SUB_GROUP, UnsignedT]) => Spirv {
        "sub_group_broadcast_first" GroupNonUniformBroadcastFirst,
    }
    fixed(Ballot, &[SUB_GROUP, Predicate]) => Spirv { "sub_group_ballot" GroupNonUniformBallot }
    fixed(Predicate, &[SUB_GROUP, Ballot]) => Spirv {
        "sub_group_inverse_ballot" GroupNonUniformInverseBallot,
    }
    fixed(Predicate, &[SUB_GROUP, Ballot, UInt]) => Spirv {
        "sub_group_ballot_bit_extract" GroupNonUniformBallotBitExtract,
    }
    fixed(UInt, &[SUB_GROUP, REDUCE, Ballot]) => Spirv {
        "sub_group_ballot_bit_count" GroupNonUniformBallotBitCount,
    }
    fixed(UInt, &[SUB_GROUP, INCLUSIVE, Ballot]) => Spirv {
        "sub_group_ballot_inclusive_scan" GroupNonUniformBallotBitCount,
    }
    fixed(UInt, &[SUB_GROUP, EXCLUSIVE, Ballot]) => Spirv {
        "sub_group_ballot_exclusive_scan" GroupNonUniformBallotBitCount,
    }
    fixed(UInt, &[SUB_GROUP, Ballot]) => Spirv {
        "sub_group_ballot_find_lsb" GroupNonUniformBallotFindLSB, "sub_group_ballot_find_msb" GroupNonUniformBallotFindMSB,
    }
    form(Numbers, T, &[SUB_GROUP, T, UInt]) => Spirv {
        "sub_group_shuffle" GroupNonUniformShuffle, "sub_group_shuffle_xor" GroupNonUniformShuffleXor,
        "sub_group_shuffle_up" GroupNonUniformShuffleUp, "sub_group_shuffle_down" GroupNonUniformShuffleDown,
    }
    form(Numbers, T, &[SUB_GROUP, T, Int]) => Spirv { "sub_group_rotate" GroupNonUniformRotateKHR }
    form(Numbers, T, &[SUB_GROUP, T, Int, ClusterSize]) => Spirv {
        "sub_group_clustered_rotate" GroupNonUniformRotateKHR,
    }
    named_form(Infix::Operation, Numbers, T, &[SUB_GROUP, Named, T]) => Spirv {
        "sub_group_non_uniform_*_add" GroupNonUniformIAdd | GroupNonUniformIAdd | GroupNonUniformFAdd,
        "sub_group_non_uniform_*_mul" GroupNonUniformIMul | GroupNonUniformIMul | GroupNonUniformFMul,
        "sub_group_non_uniform_*_min" GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin,
        "sub_group_non_uniform_*_max" GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax,
    }
    named_form(Infix::Operation, Integers, T, &[SUB_GROUP, Named, T]) => Spirv {
        "sub_group_non_uniform_*_and" GroupNonUniformBitwiseAnd,
        "sub_group_non_uniform_*_or" GroupNonUniformBitwiseOr,
        "sub_group_non_uniform_*_xor" GroupNonUniformBitwiseXor,
    }
    named_form(Infix::Operation, Numbers, Predicate, &[SUB_GROUP, Named, Predicate]) => Spirv {
        "sub_group_non_uniform_*_logical_and" GroupNonUniformLogicalAnd,
        "sub_group_non_uniform_*_logical_or" GroupNonUniformLogicalOr,
        "sub_group_non_uniform_*_logical_xor" GroupNonUniformLogicalXor,
    }
    form(Numbers, T, &[SUB_GROUP, CLUSTERED, T, ClusterSize]) => Spirv {
        "sub_group_clustered_reduce_add" GroupNonUniformIAdd | GroupNonUniformIAdd | GroupNonUniformFAdd,
        "sub_group_clustered_reduce_mul" GroupNonUniformIMul | GroupNonUniformIMul | GroupNonUniformFMul,
        "sub_group_clustered_reduce_min" GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin,
        "sub_group_clustered_reduce_max" GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax,
    }
    form(Integers, T, &[SUB_GROUP, CLUSTERED, T, ClusterSize]) => Spirv {
        "sub_group_clustered_reduce_and" GroupNonUniformBitwiseAnd,
        "sub_group_clustered_reduce_or" GroupNonUniformBitwiseOr,
        "sub_group_clustered_reduce_xor" GroupNonUniformBitwiseXor,
    }
    fixed(Predicate, &[SUB_GROUP, CLUSTERED, Predicate, ClusterSize]) => Spirv {
        "sub_group_clustered_reduce_logical_and" GroupNonUniformLogicalAnd,
        "sub_group_clustered_reduce_logical_or" GroupNonUniformLogicalOr,
        "sub_group_clustered_reduce_logical_xor" GroupNonUniformLogicalXor,
    }

    // Intel's sub-groups
    form(Numbers, T, &[T, UInt]) => Spirv {
        "intel_sub_group_shuffle" SubgroupShuffleINTEL, "intel_sub_group_shuffle_xor" SubgroupShuffleXorINTEL,
    }
    form(Numbers, T, &[T, T, UInt]) => Spirv {
        "intel_sub_group_shuffle_down" SubgroupShuffleDownINTEL, "intel_sub_group_shuffle_up" SubgroupShuffleUpINTEL,
    }
    named_form(Infix::Block, Integers, T, &[BlockSource]) => Spirv {
        "intel_sub_group_block_read*" SubgroupBlockReadINTEL,
    }
    named_form(Infix::Block, Integers, Void, &[BlockTarget, UnsignedT]) => Spirv {
        "intel_sub_group_block_write*" SubgroupBlockWriteINTEL,
    }
    named_form(Infix::Block, Integers, T, &[AnyImage, Coordinate]) => Spirv {
        "intel_sub_group_block_read*" SubgroupImageBlockReadINTEL,
    }
    named_form(Infix::Block, Integers, Void, &[AnyImage, Coordinate, UnsignedT]) => Spirv {
        "intel_sub_group_block_write*" SubgroupImageBlockWriteINTEL,
    }
    BlockPrefetch => Spirv { "intel_sub_group_block_prefetch*" SubgroupBlockPrefetchINTEL }

    // Clocks
    fixed(ULong, &[DEVICE]) => Spirv { "clock_read_device" ReadClockKHR }
    fixed(ULong, &[WORK_GROUP]) => Spirv { "clock_read_work_group" ReadClockKHR }
    fixed(ULong, &[SUB_GROUP]) => Spirv { "clock_read_sub_group" ReadClockKHR }
    fixed(Coordinate, &[DEVICE]) => Spirv { "clock_read_hilo_device" ReadClockKHR }
    fixed(Coordinate, &[WORK_GROUP]) => Spirv { "clock_read_hilo_work_group" ReadClockKHR }
    fixed(Coordinate, &[SUB_GROUP]) => Spirv { "clock_read_hilo_sub_group" ReadClockKHR }
}

#[cfg(test)]
pub(crate) fn builtins() -> &'static [Builtin] {
    TABLE
}
