//! Itanium name mangling, as OpenCL's front ends do it.
//!
//! A builtin's name says what its LLVM types do not: signedness, pointees and the kind of a handle. That is
//! all that is kept of a name, so a parameter is a small flat value and no tree is built.

mod read;
mod write;

use std::fmt;

use bstr::ByteSlice;
use llspv_ir::{AddressSpace, FloatKind, Module, Type, TypeKind};
use smallvec::SmallVec;

use crate::handles::Handle;

pub use read::{demangle, plain_name};
pub use write::{Dialect, mangle};

pub type Params<'a> = SmallVec<[Param<'a>; 6]>;

/// Whether OpenCL C's compilers mangle the name of this builtin.
pub(crate) fn is_mangled(name: &str) -> bool {
    name != "printf" && (!name.starts_with("__") || name.starts_with("__builtin_spirv_"))
}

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
        let lanes = if digits.is_empty() { None } else { Some(read::lane_count(digits.parse().ok()?)?) };
        Some((Self { lanes, ..Self::new(base) }, rest))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str) -> String {
        let demangled = demangle(name.as_bytes()).unwrap();
        assert!(demangled.is_complete, "{name}");
        demangled.to_string()
    }

    #[test]
    fn clangs_names_come_back_as_they_were() {
        for name in [
            "_Z12get_work_dimv",
            "_Z3fooPU3AS1KfS0_",
            "_Z6remquoDv2_fS_PU3AS3Dv2_i",
            "_Z29async_work_group_strided_copyPU3AS1Dv2_hPU3AS3KS_jj9ocl_event",
            "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_",
            "_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_",
            "_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_12memory_scope",
            "_Z18__spirv_ocl_printfPU3AS2Kcz",
        ] {
            let demangled = demangle(name.as_bytes()).unwrap();
            let plain = demangled.name.to_str().unwrap();
            assert_eq!(mangle(plain, &demangled.params, Dialect::Clang).as_bstr(), name);
        }
    }

    #[test]
    fn spir_puts_qualifiers_first_and_repeats_handles() {
        for name in [
            "_Z9get_fencePKU3AS4v",
            "_Z14enqueue_kernel9ocl_queuei9ndrange_tjPK12ocl_clkeventP12ocl_clkeventU13block_pointerFvvE",
            "_Z14enqueue_kernel9ocl_queuei9ndrange_tU13block_pointerFvPU3AS3vzEjz",
        ] {
            let demangled = demangle(name.as_bytes()).unwrap();
            let plain = demangled.name.to_str().unwrap();
            assert_eq!(mangle(plain, &demangled.params, Dialect::Spir).as_bstr(), name);
        }
    }

    #[test]
    fn reads_what_cpp_front_ends_write() {
        assert_eq!(
            read("_Z21__spirv_AtomicFAddEXTPU3AS1fN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEf"),
            "__spirv_AtomicFAddEXT(float*, Flag, Flag, float)"
        );
        let image_read = "_Z17__spirv_ImageReadIDv4_j14ocl_image3d_roDv4_iET_T0_T1_";
        assert_eq!(read(image_read), "__spirv_ImageRead(ocl_image3d_ro, int4)");
        assert_eq!(demangle(image_read.as_bytes()).unwrap().result.unwrap().to_string(), "uint4");
        assert_eq!(read("_ZNK4sycl3_V13vecIfLi4EE4loadERKDF16_PPi"), "load(half*, …)");
        assert_eq!(read("_Z1fPfS0_"), "f(float*, float*)");
        assert_eq!(read("_Z1fPfS_"), "f(float*, float*)");
        assert_eq!(read("_Z3absj.12"), "abs(uint)");
    }

    #[test]
    fn damaged_names_are_no_trouble() {
        assert_eq!(demangle(b"_Z99999999999999999999999a"), None);
        assert_eq!(demangle(b"_Z5ab"), None);
        for tail in ["P".repeat(100_000), "1aI".repeat(100_000), "S9_".into(), "Dv0_f".into(), "T_".into()] {
            assert!(!demangle(format!("_Z1fi{tail}").as_bytes()).unwrap().is_complete);
        }
    }
}
