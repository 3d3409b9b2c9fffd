//! The C types that a mangled name holds, and how OpenCL C writes them.

use std::fmt;

use bstr::ByteSlice;
use llspv_ir::{AddressSpace, FloatKind, Module, Type, TypeKind, limits};
use smallvec::SmallVec;

use crate::handles::Handle;

pub type Params<'a> = SmallVec<[Param<'a>; 6]>;

/// What a mangled name says of its function.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Demangled<'a> {
    /// The last part of the name, without template arguments.
    pub name: &'a [u8],
    /// Whether the function is in a namespace or a class.
    pub is_nested: bool,
    /// Only a template's name has its result.
    pub result: Option<Param<'a>>,
    pub params: Params<'a>,
    /// False if `params` stops short, at something that is not understood.
    pub is_complete: bool,
}

/// The C type of a parameter: a base, perhaps in a vector, perhaps atomic, perhaps behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Param<'a> {
    pub base: Base<'a>,
    pub lanes: Option<u32>,
    pub is_atomic: bool,
    /// For a pointer or a reference, the qualifiers of its pointee.
    pub pointer: Option<Qualifiers>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Base<'a> {
    Void,
    Bool,
    Int {
        bits: u32,
        signed: bool,
    },
    Float(FloatKind),
    /// A struct or an enum, such as `ndrange_t` or `memory_order`, or a handle, such as `ocl_queue`.
    Named(&'a [u8]),
    /// A pointer to a struct that stands for a SPIR-V type, such as `__spirv_Event`.
    Opaque(&'a [u8], AddressSpace),
    /// A block that takes nothing, or any number of pointers to local memory.
    Block {
        takes_local_pointers: bool,
    },
    /// `...`
    Ellipsis,
    /// Anything else, such as the pointee of a pointer to a pointer. It is written as `void`.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Qualifiers {
    pub space: AddressSpace,
    pub is_const: bool,
    pub is_volatile: bool,
}

impl<'a> Param<'a> {
    pub const VOID: Self = Self::new(Base::Void);
    pub const INT: Self = Self::new(Base::Int { bits: 32, signed: true });
    pub const UINT: Self = Self::new(Base::Int { bits: 32, signed: false });

    pub const fn new(base: Base<'a>) -> Self {
        Self { base, lanes: None, is_atomic: false, pointer: None }
    }

    pub const fn named(name: &'a str) -> Self {
        Self::new(Base::Named(name.as_bytes()))
    }

    /// A pointer to this type.
    pub fn pointer_in(self, space: AddressSpace) -> Self {
        self.behind(Qualifiers { space, ..Qualifiers::default() })
    }

    /// A pointer to this type as a constant.
    pub fn const_pointer_in(self, space: AddressSpace) -> Self {
        self.behind(Qualifiers { space, is_const: true, is_volatile: false })
    }

    pub fn behind(self, qualifiers: Qualifiers) -> Self {
        if let (Base::Named(name), None) = (self.base, self.pointer)
            && name.starts_with(b"__spirv_")
        {
            return Self::new(Base::Opaque(name, qualifiers.space));
        }
        let pointee = if self.pointer.is_some() { Self::new(Base::Other) } else { self };
        Self { pointer: Some(qualifiers), ..pointee }
    }

    /// The C type of an IR type, with integers signed or not, and handles as OpenCL C names them.
    pub fn of(module: &'a Module, ty: Type, signed: bool) -> Self {
        let types = &module.types;
        let value = types.pointee(ty).unwrap_or(ty);
        let base = match &types[types.scalar(value)] {
            TypeKind::Void => Base::Void,
            TypeKind::Int(1) => Base::Bool,
            &TypeKind::Int(bits) => Base::Int { bits, signed },
            &TypeKind::Float(kind) => Base::Float(kind),
            TypeKind::Struct(made) => made.name.map_or(Base::Other, |name| {
                let name = module.strings[name].as_bytes();
                Base::Named(name.strip_prefix(b"struct.").unwrap_or(name))
            }),
            _ => Handle::of(module, value)
                .and_then(Handle::mangled_name)
                .map_or(Base::Other, |name| Base::Named(&module.strings[module.strings.intern(name)])),
        };
        let value = Self { lanes: types.lanes(value), ..Self::new(base) };
        types.space(ty).filter(|_| types.is_pointer(ty)).map_or(value, |space| value.pointer_in(space))
    }

    /// Whether the integers in this type, or behind it, are unsigned.
    pub fn is_unsigned(self) -> bool {
        matches!(self.base, Base::Int { signed: false, .. } | Base::Bool)
    }

    /// The IR type of a number or a vector, or of the one that this points to.
    pub fn number_type(self, module: &Module) -> Option<Type> {
        let scalar = match self.base {
            Base::Int { bits, .. } => module.types.int(bits),
            Base::Float(kind) => module.types.intern(TypeKind::Float(kind)),
            _ => return None,
        };
        Some(self.lanes.map_or(scalar, |len| module.types.vector(scalar, len)))
    }

    /// Reads the name of a number or a vector type, such as `uint4`, and gives what follows it.
    pub fn from_type_name(text: &str) -> Option<(Self, &str)> {
        let (unsigned, text) = match text.strip_prefix("unsigned ").or_else(|| text.strip_prefix('u')) {
            Some(rest) => (true, rest),
            None => (false, text),
        };
        let (base, rest) =
            SCALAR_NAMES.iter().find_map(|&(name, base)| Some((base, text.strip_prefix(name)?)))?;
        let base = match base {
            Base::Int { bits, .. } => Base::Int { bits, signed: !unsigned },
            _ if unsigned => return None,
            _ => base,
        };
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let lanes = if digits.is_empty() { None } else { Some(lane_count(digits.parse().ok()?)?) };
        Some((Self { lanes, ..Self::new(base) }, rest))
    }
}

pub(super) fn lane_count(count: usize) -> Option<u32> {
    u32::try_from(count).ok().filter(|count| (1..=limits::VECTOR_LENGTH).contains(count))
}

const SCALAR_NAMES: [(&str, Base); 9] = [
    ("char", Base::Int { bits: 8, signed: true }),
    ("short", Base::Int { bits: 16, signed: true }),
    ("int", Base::Int { bits: 32, signed: true }),
    ("long", Base::Int { bits: 64, signed: true }),
    ("half", Base::Float(FloatKind::Half)),
    ("float", Base::Float(FloatKind::Float)),
    ("double", Base::Float(FloatKind::Double)),
    ("bool", Base::Bool),
    ("void", Base::Void),
];

/// As OpenCL C writes the type, less its qualifiers: `uint4`, `float*`.
impl fmt::Display for Param<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_atomic {
            f.write_str("atomic_")?;
        }
        let base = match self.base {
            Base::Int { bits, signed: false } => {
                f.write_str("u").map(|()| Base::Int { bits, signed: true })?
            }
            base => base,
        };
        match (SCALAR_NAMES.iter().find(|row| row.1 == base), base) {
            (Some((name, _)), _) => f.write_str(name)?,
            (_, Base::Int { bits, .. }) => write!(f, "i{bits}")?,
            (_, Base::Float(FloatKind::BFloat)) => f.write_str("bfloat16")?,
            (_, Base::Named(name) | Base::Opaque(name, _)) => write!(f, "{}", name.as_bstr())?,
            (_, Base::Block { .. }) => f.write_str("block")?,
            (_, Base::Ellipsis) => f.write_str("...")?,
            _ => f.write_str("void")?,
        }
        if let Some(lanes) = self.lanes {
            write!(f, "{lanes}")?;
        }
        f.write_str(if self.pointer.is_some() { "*" } else { "" })
    }
}

/// For messages: `fract(float2, float2*)`. What a [`Param`] does not keep shows as `…`.
impl fmt::Display for Demangled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Parameters can share a long name, so only the first are shown.
        const SHOWN: usize = 16;
        let show = |param: &Param| if param.base == Base::Other { "…".into() } else { param.to_string() };
        let mut params: Vec<String> = self.params.iter().take(SHOWN).map(show).collect();
        params.extend((!self.is_complete || self.params.len() > SHOWN).then(|| "…".into()));
        write!(f, "{}({})", self.name.as_bstr(), params.join(", "))
    }
}
