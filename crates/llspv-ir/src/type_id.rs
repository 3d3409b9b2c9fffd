//! The id of a type. Passes ask what sort of type each operand has, so the id itself holds the answer.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use crate::TypeKind;

/// A type: its number in the module's [`Types`](crate::Types), and below that its sort.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type(NonZeroU32);

/// What a type is or, with the [`VECTOR`] bit, what its lanes are.
#[derive(Clone, Copy)]
enum Sort {
    /// Void, labels, metadata, tokens and functions.
    Abstract = 1,
    Int,
    Float,
    Pointer,
    Handle,
    Array,
    Struct,
}

const VECTOR: u32 = 1 << 3;
const SORT_BITS: u32 = 4;
const SORT_MASK: u32 = (1 << SORT_BITS) - 1;

impl Type {
    pub const VOID: Self = Self::tagged(0, Sort::Abstract as u32);
    pub const BOOL: Self = Self::tagged(1, Sort::Int as u32);
    pub const I8: Self = Self::tagged(2, Sort::Int as u32);
    pub const I16: Self = Self::tagged(3, Sort::Int as u32);
    pub const I32: Self = Self::tagged(4, Sort::Int as u32);
    pub const I64: Self = Self::tagged(5, Sort::Int as u32);
    pub const HALF: Self = Self::tagged(6, Sort::Float as u32);
    pub const FLOAT: Self = Self::tagged(7, Sort::Float as u32);
    pub const DOUBLE: Self = Self::tagged(8, Sort::Float as u32);
    pub const LABEL: Self = Self::tagged(9, Sort::Abstract as u32);
    pub const METADATA: Self = Self::tagged(10, Sort::Abstract as u32);

    const fn tagged(index: usize, tag: u32) -> Self {
        Self(NonZeroU32::new((index as u32) << SORT_BITS | tag).expect("no sort is zero"))
    }

    #[inline]
    pub(crate) fn new(index: usize, kind: &TypeKind) -> Self {
        let sort = match *kind {
            TypeKind::Vector { element, .. } => {
                let is_lane =
                    [Sort::Int, Sort::Float, Sort::Pointer].into_iter().any(|sort| element.is(sort));
                return Self::tagged(
                    index,
                    VECTOR | if is_lane { element.tag() } else { Sort::Abstract as u32 },
                );
            }
            TypeKind::Int(_) => Sort::Int,
            TypeKind::Float(_) => Sort::Float,
            TypeKind::Pointer { .. } => Sort::Pointer,
            TypeKind::Target(_) => Sort::Handle,
            TypeKind::Array { .. } => Sort::Array,
            TypeKind::Struct(_) => Sort::Struct,
            _ => Sort::Abstract,
        };
        Self::tagged(index, sort as u32)
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() >> SORT_BITS) as usize
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0.get() & SORT_MASK
    }

    #[inline]
    fn is(self, sort: Sort) -> bool {
        self.tag() == sort as u32
    }

    #[inline]
    fn has(self, sort: Sort) -> bool {
        self.tag() & !VECTOR == sort as u32
    }

    /// Whether it is an integer type or a vector of one.
    #[inline]
    pub fn has_ints(self) -> bool {
        self.has(Sort::Int)
    }

    /// Whether it is an integer type, of any width.
    #[inline]
    pub fn is_scalar_int(self) -> bool {
        self.is(Sort::Int)
    }

    /// Whether it is a floating-point type or a vector of one.
    #[inline]
    pub fn has_floats(self) -> bool {
        self.has(Sort::Float)
    }

    /// Whether it is a pointer type or a vector of one.
    #[inline]
    pub fn has_pointers(self) -> bool {
        self.has(Sort::Pointer)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.tag() & VECTOR != 0
    }

    /// Whether it is a [`TypeKind::Target`].
    #[inline]
    pub fn is_handle(self) -> bool {
        self.is(Sort::Handle)
    }

    #[inline]
    pub fn is_struct(self) -> bool {
        self.is(Sort::Struct)
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.is(Sort::Array)
    }

    /// Whether it can be a member, an operand or in memory.
    #[inline]
    pub fn is_storable(self) -> bool {
        !self.is(Sort::Abstract)
    }
}

/// Types that were made one after the other get [neighbouring](crate::NearHash) hashes.
impl Hash for Type {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index().hash(state);
    }
}

impl From<Type> for usize {
    #[inline]
    fn from(ty: Type) -> usize {
        ty.index()
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Type#{}", self.index())
    }
}
