//! The shape of most builtins: a signature over one generic type, `T`, that is read in both directions.

use std::fmt;

use llspv_grammar::Scope;
use llspv_ir::{AddressSpace, Builder, FloatKind, Module, Operands, Type, Value};
use smallvec::SmallVec;

use super::row::Row;
use crate::calls::{Arg, Args, Call, Class, Operation, Style};
use crate::handles::Handle;
use crate::values::{BuilderExt, TypesExt};

#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub infix: Infix,
    pub kind: Kind,
    pub result: Slot,
    /// One for each operand of the operation.
    pub params: &'static [Slot],
}

/// What `T` may be. Each kind but `FloatVectors` and `PointsInSpace` has scalars and vectors.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Numbers,
    Integers,
    /// 32-bit integers.
    Words,
    Floats,
    /// 32-bit floats.
    Singles,
    FloatVectors,
    /// Up to four floats.
    Points,
    /// Three or four floats.
    PointsInSpace,
}

/// The result, or an operand and the argument that makes it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Void,
    T,
    /// `T`, mangled as unsigned in the reverse direction.
    UnsignedT,
    /// `T`, or a scalar for all its lanes.
    Splat,
    Element,
    /// A vector of `T`'s elements, of any length.
    Lanes,
    /// An `int` for each lane of `T`, or one for all.
    Ints,
    Shorts,
    /// Integers as wide as `T`'s elements.
    Bits,
    UnsignedBits,
    /// Integers twice as wide as `T`'s.
    Doubled,
    Int,
    UInt,
    ULong,
    Size,
    /// A `uint` that must be constant.
    ClusterSize,
    /// `int2`
    Coordinate,
    /// `uint4`
    Ballot,
    Bool,
    /// An `int` in OpenCL and a boolean in SPIR-V.
    Predicate,
    /// A pointer to `T`.
    Out,
    OutInts,
    /// Pointers to `T`'s elements.
    BlockSource,
    BlockTarget,
    /// Pointers to whatever the mangled name says.
    CopySource,
    CopyTarget,
    Prefetched,
    /// `void *`
    Bytes(AddressSpace),
    Is(Handle),
    AnyImage,
    AnyPipe,
    /// A pointer to handles.
    List(Handle),
    ConstList(Handle),
    /// A constant operand that is no argument.
    Given(u32),
    UnitStride,
    /// A constant operand that the name states: the next of those in its [`Infix`].
    Named,
}

/// What the `*` in a name says.
#[derive(Clone, Copy)]
pub(crate) enum Infix {
    Nothing,
    /// A scope: `work_group`.
    Group,
    /// A group operation: `scan_inclusive`.
    Operation,
    /// Both: `work_group_scan_inclusive`.
    Collective,
    /// The element and length of `T`: `_us4`.
    Block,
    /// The length of `T` on either side of a word: `4_float4`.
    Lanes(&'static str),
}

const GROUPS: [(&str, u32); 2] =
    [("work_group", Scope::Workgroup as u32), ("sub_group", Scope::Subgroup as u32)];
const OPERATIONS: [(&str, u32); 3] = [("reduce", 0), ("scan_inclusive", 1), ("scan_exclusive", 2)];
pub(super) const BLOCK_ELEMENTS: [(&str, Type); 5] =
    [("", Type::I32), ("_ui", Type::I32), ("_uc", Type::I8), ("_us", Type::I16), ("_ul", Type::I64)];

type Words = SmallVec<[u32; 2]>;

impl Infix {
    fn parts(self) -> &'static [&'static [(&'static str, u32)]] {
        match self {
            Self::Group => &[&GROUPS],
            Self::Operation => &[&OPERATIONS],
            Self::Collective => &[&GROUPS, &OPERATIONS],
            _ => &[],
        }
    }

    /// The operands that `text` states, if it is right for the type `t`.
    fn read(self, module: &Module, mut text: &str, t: Type) -> Option<Words> {
        let mut words = Words::new();
        for part in self.parts() {
            let (rest, word) =
                part.iter().find_map(|&(name, word)| Some((text.strip_prefix(name)?, word)))?;
            text = rest.strip_prefix('_').unwrap_or(rest);
            words.push(word);
        }
        match self {
            Self::Block => text.strip_prefix("_ui").unwrap_or(text) == self.write(module, &[], t)?,
            Self::Lanes(_) => text == self.write(module, &[], t)?,
            _ => text.is_empty(),
        }
        .then_some(words)
    }

    fn write(self, module: &Module, words: &[u32], t: Type) -> Option<String> {
        let lanes = lane_suffix(module.types.lanes(t));
        Some(match self {
            Self::Nothing => String::new(),
            Self::Block => {
                format!("{}{lanes}", BLOCK_ELEMENTS.iter().find(|row| row.1 == module.types.scalar(t))?.0)
            }
            Self::Lanes(word) => format!("{lanes}{word}{lanes}"),
            _ => {
                let name = |(part, word): (&&[(&'static str, u32)], &u32)| {
                    Some(part.iter().find(|row| row.1 == *word)?.0)
                };
                self.parts().iter().zip(words).map(name).collect::<Option<Vec<_>>>()?.join("_")
            }
        })
    }
}

/// The `4` of `float4`; nothing for a scalar.
pub(super) fn lane_suffix(lanes: Option<u32>) -> impl fmt::Display {
    fmt::from_fn(move |f| lanes.map_or(Ok(()), |lanes| write!(f, "{lanes}")))
}

impl Kind {
    fn admits(self, module: &Module, t: Type) -> bool {
        let types = &module.types;
        let (is_float, lanes) = (types.has_floats(t), types.lanes(t).unwrap_or(1));
        match self {
            Self::Numbers => is_float || types.has_ints(t),
            Self::Integers => types.has_ints(t),
            Self::Words => types.int_bits(t) == Some(32),
            Self::Floats => is_float,
            Self::Singles => types.float_kind(t) == Some(FloatKind::Float),
            Self::FloatVectors => is_float && lanes > 1,
            Self::Points => is_float && lanes <= 4,
            Self::PointsInSpace => is_float && matches!(lanes, 3 | 4),
        }
    }
}

impl Slot {
    pub fn is_argument(self) -> bool {
        !matches!(self, Self::Given(_) | Self::UnitStride | Self::Named)
    }

    fn is_t(self) -> bool {
        matches!(self, Self::T | Self::UnsignedT)
    }

    /// Its type in OpenCL C, unless it has many or is a pointer.
    fn ty(self, module: &Module, t: Type) -> Option<Type> {
        let types = &module.types;
        let ints = |bits: u64| {
            Some(types.shaped_like(t, types.int(u32::try_from(bits).ok().filter(|&bits| bits <= 64)?)))
        };
        match self {
            Self::Void => Some(Type::VOID),
            Self::T | Self::UnsignedT | Self::Splat => Some(t),
            Self::Element => Some(types.scalar(t)),
            Self::Ints => ints(32),
            Self::Shorts => ints(16),
            Self::Bits | Self::UnsignedBits => ints(module.bits_of(types.scalar(t))),
            Self::Doubled => ints(2 * module.bits_of(types.scalar(t))),
            Self::Int | Self::UInt | Self::ClusterSize | Self::Predicate => Some(Type::I32),
            Self::ULong => Some(Type::I64),
            Self::Size => Some(module.size_type()),
            Self::Coordinate => Some(types.vector(Type::I32, 2)),
            Self::Ballot => Some(types.vector(Type::I32, 4)),
            Self::Bool => Some(Type::BOOL),
            Self::Is(handle) => Some(handle.ty(module)),
            _ => None,
        }
    }

    /// Whether a value of type `ty`, on either side, can be converted for the other.
    fn fits(self, module: &Module, t: Type, ty: Type) -> bool {
        let types = &module.types;
        match self {
            Self::T | Self::UnsignedT => ty == t,
            Self::Splat => ty == t || ty == types.scalar(t),
            Self::Ints => ty == Type::I32 || self.ty(module, t) == Some(ty),
            Self::Lanes => {
                types.lanes(t).and(types.lanes(ty)).is_some() && types.scalar(ty) == types.scalar(t)
            }
            Self::Int | Self::UInt | Self::Size | Self::ClusterSize => types.is_int(ty),
            Self::Bool | Self::Predicate => ty == Type::BOOL || types.is_int(ty),
            Self::Out | Self::OutInts | Self::BlockTarget | Self::CopyTarget => {
                types.is_pointer(ty) && !types.space(ty).is_some_and(AddressSpace::is_read_only)
            }
            Self::BlockSource | Self::CopySource | Self::List(_) | Self::ConstList(_) => types.is_pointer(ty),
            Self::Prefetched => types.is_pointer(ty) && types.space(ty) == Some(AddressSpace::GLOBAL),
            Self::Bytes(space) => types.is_pointer(ty) && types.reaches(ty, space),
            Self::AnyImage => matches!(Handle::of(module, ty), Some(Handle::Image(_))),
            Self::AnyPipe => matches!(Handle::of(module, ty), Some(Handle::Pipe(_))),
            _ => self.ty(module, t) == Some(ty),
        }
    }

    /// Brings a value that [`fits`](Self::fits) to the form that both sides take.
    fn convert(self, b: &mut Builder, t: Type, value: Value) -> Value {
        let module = b.module;
        match self {
            Self::Splat | Self::Ints if module.types.lanes(b.type_of(value)).is_none() => b.splat(value, t),
            Self::Int | Self::UInt | Self::Size | Self::ClusterSize => {
                b.resize_int(value, self.ty(module, t).unwrap_or(Type::I32))
            }
            Self::Out => b.point_to(value, t),
            Self::OutInts => b.point_to(value, module.types.shaped_like(t, Type::I32)),
            Self::BlockSource | Self::BlockTarget => b.point_to(value, module.types.scalar(t)),
            Self::Bytes(space) => b.repoint(value, Type::I8, space),
            Self::List(Handle::Event) => b.point_to(value, Handle::Event.ty(module)),
            Self::List(handle) | Self::ConstList(handle) => {
                b.repoint(value, handle.ty(module), AddressSpace::GENERIC)
            }
            _ => value,
        }
    }

    fn style(self, class: Class) -> Style {
        match self {
            Self::T | Self::Splat | Self::Element => Style::unsigned_if(class == Class::Unsigned),
            Self::UnsignedT | Self::UnsignedBits | Self::Lanes | Self::Ballot => Style::UNSIGNED,
            Self::UInt | Self::Size | Self::ClusterSize | Self::BlockTarget | Self::CopyTarget => {
                Style::UNSIGNED
            }
            Self::BlockSource | Self::CopySource => Style::UNSIGNED | Style::CONST,
            Self::Prefetched | Self::ConstList(_) => Style::CONST,
            Self::Bytes(_) => Style::VOID,
            _ => Style::empty(),
        }
    }
}

impl Form {
    pub fn arguments(&self) -> impl Iterator<Item = Slot> + Clone {
        self.params.iter().copied().filter(|slot| slot.is_argument())
    }

    /// Finds `T`, and checks every type against it. For a form that does not use `T`, it is `int`.
    fn generic_type(
        &self,
        b: &Builder,
        result: Type,
        values: impl Iterator<Item = (Slot, Value)> + Clone,
    ) -> Option<Type> {
        let typed = values.map(|(slot, value)| (slot, b.type_of(value))).chain([(self.result, result)]);
        let t = typed.clone().find(|(slot, _)| slot.is_t()).map_or(Type::I32, |(_, ty)| ty);
        let fits =
            self.kind.admits(b.module, t) && typed.clone().all(|(slot, ty)| slot.fits(b.module, t, ty));
        (fits && (self.result != Slot::Ints || self.result.ty(b.module, t) == Some(result))).then_some(t)
    }

    pub fn lower(&self, call: &mut Call, row: &Row, infix: &str) -> Option<Value> {
        let (class, t) = self.check_call(call)?;
        let words = self.infix.read(call.b.module, infix, t)?;
        self.build(call, row.operation(class), t, &words)
    }

    /// Lowers a `__spirv_ocl_*` call. Its name gives the operation, so the signedness of its mangled types is ignored.
    pub fn lower_as(&self, call: &mut Call, row: &Row, op: llspv_ir::Op) -> Option<Value> {
        let (class, t) = self.check_call(call)?;
        let classes: &[Class] =
            if class == Class::Float { &[Class::Float] } else { &[Class::Signed, Class::Unsigned] };
        classes.iter().find(|&&class| row.operation(class) == op)?;
        self.build(call, op, t, &[])
    }

    fn check_call(&self, call: &Call) -> Option<(Class, Type)> {
        if self.arguments().count() != call.args.len() {
            return None;
        }
        let t = self.generic_type(call.b, call.ty, self.arguments().zip(call.args.iter().copied()))?;
        if self.params.contains(&Slot::CopyTarget)
            && !call.b.module.types.are_ends_of_copy([0, 1].map(|index| call.b.type_of(call.args[index])))
        {
            return None;
        }
        // Legalisation can split a vector that OpenCL lacks only if the operation works lane by lane and stores nothing.
        let has_lanes =
            |ty, counts: &[u32]| call.b.module.types.lanes(ty).is_none_or(|lanes| counts.contains(&lanes));
        let mut types = call.args.iter().map(|&argument| call.b.type_of(argument)).chain([call.ty]);
        if self.params.contains(&Slot::Lanes) && !types.all(|ty| has_lanes(ty, &[2, 4, 8, 16]))
            || self.params.iter().any(|slot| matches!(slot, Slot::Out | Slot::OutInts))
                && !call.b.module.types.is_opencl_number(t)
        {
            return None;
        }
        Some((call.class(self.arguments().position(Slot::is_t).unwrap_or(0), t), t))
    }

    fn build(&self, call: &mut Call, op: llspv_ir::Op, t: Type, words: &[u32]) -> Option<Value> {
        let module = call.b.module;
        let (mut words, mut index) = (words.iter(), 0);
        let mut operands = Operands::new();
        for &slot in self.params {
            let argument = call.args.get(index).copied();
            operands.push(match slot {
                Slot::Given(word) => call.b.i32(word),
                Slot::UnitStride => call.b.int(module.size_type(), 1),
                Slot::Named => call.b.i32(*words.next()?),
                Slot::Bool | Slot::Predicate => call.b.to_bool(argument?),
                Slot::ClusterSize => call.b.i32(call.b.module.as_word(argument?)?),
                Slot::CopySource | Slot::CopyTarget | Slot::Prefetched => {
                    let pointee = call.pointee(0).filter(|&pointee| module.types.has_numbers(pointee))?;
                    call.b.point_to(argument?, pointee)
                }
                _ => slot.convert(call.b, t, argument?),
            });
            index += usize::from(slot.is_argument());
        }
        let (ty, wanted) = match self.result {
            Slot::Bool | Slot::Predicate => (Type::BOOL, call.ty),
            Slot::Int | Slot::UInt => (Type::I32, call.ty),
            _ => return call.emit(op, call.ty, &operands),
        };
        let result = call.emit(op, ty, &operands)?;
        Some(call.b.zext_or_trunc(result, wanted))
    }

    pub fn spell(&self, operation: &mut Operation, row: &Row) -> Option<Value> {
        let (module, operands) = (operation.b.module, operation.operands);
        if self.params.len() != operands.len() {
            return None;
        }
        let pairs = self.params.iter().copied().zip(operands.iter().copied());
        let arguments = pairs.clone().filter(|(slot, _)| slot.is_argument());
        let t = self.generic_type(operation.b, operation.ty, arguments.clone())?;
        let class = row.class(operation, t)?;
        let mut words = Words::new();
        for (slot, operand) in pairs.filter(|(slot, _)| !slot.is_argument()) {
            let word = operation.b.module.as_word(operand)?;
            match slot {
                Slot::Named => words.push(word),
                Slot::Given(given) if given == word => {}
                _ => return None,
            }
        }
        let infix = self.infix.write(module, &words, t)?;
        let args: Args = arguments
            .map(|(slot, operand)| match slot {
                Slot::Predicate => Arg::from(operation.b.resize_int(operand, Type::I32)),
                _ => Arg(slot.convert(operation.b, t, operand), slot.style(class)),
            })
            .collect();
        let result = operation.call(row.name_with(infix), self.result.ty(module, t)?, &args)?;
        Some(match self.result {
            Slot::Bool | Slot::Predicate if operation.ty == Type::BOOL => operation.b.to_bool(result),
            _ => operation.b.zext_or_trunc(result, operation.ty),
        })
    }
}
