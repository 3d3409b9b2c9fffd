//! Types, interned so that equal types have one id.

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::OnceLock;

use crate::layout::StructLayout;
use crate::tables::Interner;
use crate::{Error, Result, Symbol, Type, limits};

/// An address space, numbered as the SPIR targets number them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct AddressSpace(pub u32);

impl AddressSpace {
    pub const PRIVATE: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    pub const CONSTANT: Self = Self(2);
    pub const LOCAL: Self = Self(3);
    pub const GENERIC: Self = Self(4);
    pub const GLOBAL_DEVICE: Self = Self(5);
    pub const GLOBAL_HOST: Self = Self(6);
    pub const INPUT: Self = Self(7);
    pub const CODE: Self = Self(9);

    /// Whether a generic pointer cannot reach it.
    pub fn is_apart(self) -> bool {
        matches!(self, Self::CONSTANT | Self::INPUT)
    }

    pub fn is_read_only(self) -> bool {
        matches!(self, Self::CONSTANT | Self::INPUT | Self::CODE)
    }
}

crate::instruction::keywords!(FloatKind {
    Half = "half", BFloat = "bfloat", Float = "float", Double = "double",
    X87 = "x86_fp80", Quad = "fp128", DoubleDouble = "ppc_fp128",
});

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X87 => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }
}

#[derive(PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
    Float(FloatKind),
    Pointer { space: AddressSpace, pointee: Type },
    Vector { element: Type, len: u32 },
    Array { element: Type, len: u64 },
    Struct(Box<Struct>),
    Function(Box<Signature>),
    Target(Box<TargetType>),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Signature {
    pub result: Type,
    pub params: Box<[Type]>,
    pub variadic: bool,
}

/// One of LLVM's target extension types, such as `target("spirv.Pipe", 0)`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TargetType {
    pub name: Symbol,
    pub types: Box<[Type]>,
    pub ints: Box<[u32]>,
}

/// A literal struct, which is its members, or an identified one, which is distinct from every other and
/// gets its members after it is made, since they may point to it.
#[derive(Debug)]
pub struct Struct {
    /// `None` for a literal struct; empty for an identified one without a name.
    pub name: Option<Symbol>,
    /// The members, and whether they are packed.
    body: OnceLock<(Box<[Type]>, bool)>,
    pub(crate) layout: OnceLock<StructLayout>,
}

impl Struct {
    pub fn is_opaque(&self) -> bool {
        self.body.get().is_none()
    }

    /// The members; an opaque struct has none.
    pub fn members(&self) -> &[Type] {
        self.body.get().map_or(&[], |(members, _)| members)
    }

    pub fn is_packed(&self) -> bool {
        self.body.get().is_some_and(|&(_, packed)| packed)
    }
}

// Only literal structs are interned, so only they are ever compared.
impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body
    }
}

impl Eq for Struct {}

impl Hash for Struct {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.members().hash(state);
    }
}

/// The module's types.
pub struct Types {
    all: Interner<usize, TypeKind>,
    /// The settled types.
    ids: Vec<Type>,
    /// The pointers to each of those in the spaces of OpenCL C, which are asked for again and again.
    pointers: Vec<[OnceLock<Type>; 5]>,
    /// So are the short vectors of the scalars that every module has.
    vectors: [[OnceLock<Type>; 17]; Type::DOUBLE.index() + 1],
}

impl Default for Types {
    fn default() -> Self {
        use TypeKind::{Float, Int, Label, Metadata, Void};
        let (all, ids, pointers, vectors) = Default::default();
        let types = Self { all, ids, pointers, vectors };
        let floats = [FloatKind::Half, FloatKind::Float, FloatKind::Double].map(Float);
        for kind in
            [Void].into_iter().chain([1, 8, 16, 32, 64].map(Int)).chain(floats).chain([Label, Metadata])
        {
            types.intern(kind);
        }
        types
    }
}

impl Index<Type> for Types {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.all.table[ty.index()]
    }
}

/// Making types.
impl Types {
    pub(crate) fn settle(&mut self) {
        self.all.settle();
        self.ids.extend((self.ids.len()..self.count()).map(|index| Type::new(index, &self.all.table[index])));
        self.pointers.resize_with(self.count(), Default::default);
    }

    #[inline(never)]
    pub fn intern(&self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Function(signature) => {
                self.function(signature.result, &signature.params, signature.variadic)
            }
            TypeKind::Target(target) => self.target(target.name, &target.types, &target.ints),
            kind => self.id_at(self.all.intern(kind)),
        }
    }

    #[inline]
    fn id_at(&self, index: usize) -> Type {
        self.ids.get(index).copied().unwrap_or_else(|| Type::new(index, &self.all.table[index]))
    }

    pub fn int(&self, bits: u32) -> Type {
        match bits {
            1 => Type::BOOL,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern(TypeKind::Int(bits)),
        }
    }

    /// LLVM's opaque `ptr`, which is the same type as a pointer to `i8`.
    pub fn pointer(&self, space: AddressSpace) -> Type {
        self.pointer_to(Type::I8, space)
    }

    #[inline]
    pub fn pointer_to(&self, pointee: Type, space: AddressSpace) -> Type {
        let intern = || self.intern(TypeKind::Pointer { space, pointee });
        let known = self.pointers.get(pointee.index()).and_then(|spaces| spaces.get(space.0 as usize));
        known.map_or_else(intern, |known| *known.get_or_init(intern))
    }

    #[inline]
    pub fn vector(&self, element: Type, len: u32) -> Type {
        let intern = || self.intern(TypeKind::Vector { element, len });
        let known = self.vectors.get(element.index()).and_then(|lengths| lengths.get(len as usize));
        known.map_or_else(intern, |known| *known.get_or_init(intern))
    }

    pub fn array(&self, element: Type, len: u64) -> Type {
        self.intern(TypeKind::Array { element, len })
    }

    pub fn function(&self, result: Type, params: &[Type], variadic: bool) -> Type {
        let is_same =
            |known: &Signature| (known.result, &*known.params, known.variadic) == (result, params, variadic);
        self.id_at(self.all.intern_by(
            (params, variadic, result),
            |_, known| matches!(known, TypeKind::Function(known) if is_same(known)),
            |_| TypeKind::Function(Box::new(Signature { result, params: params.into(), variadic })),
        ))
    }

    pub fn target(&self, name: Symbol, types: &[Type], ints: &[u32]) -> Type {
        self.id_at(self.all.intern_by(
            (name, types, ints),
            |key, known| matches!(known, TypeKind::Target(it) if (it.name, &*it.types, &*it.ints) == *key),
            |_| TypeKind::Target(Box::new(TargetType { name, types: types.into(), ints: ints.into() })),
        ))
    }

    pub fn literal_struct(&self, members: &[Type], packed: bool) -> Type {
        let body = OnceLock::from((members.into(), packed));
        self.intern(TypeKind::Struct(Box::new(Struct { name: None, body, layout: OnceLock::new() })))
    }

    /// A new identified struct, opaque until [`define_struct`](Self::define_struct). Names need not differ.
    pub fn identified_struct(&self, name: Symbol) -> Type {
        let made = Struct { name: Some(name), body: OnceLock::new(), layout: OnceLock::new() };
        self.id_at(self.all.table.push(TypeKind::Struct(Box::new(made))))
    }

    /// Gives an opaque struct its members. False if `ty` is no opaque struct.
    pub fn define_struct(&self, ty: Type, members: &[Type], packed: bool) -> bool {
        self.as_struct(ty).is_some_and(|made| made.body.set((members.into(), packed)).is_ok())
    }

    /// Names an identified struct, for formats in which a use may come before the name.
    pub fn rename_struct(&mut self, ty: Type, name: Symbol) {
        if let TypeKind::Struct(made) = &mut self.all.table[ty.index()]
            && let Some(old) = &mut made.name
        {
            *old = name;
        }
    }

    /// Replaces the members of an identified struct in place, and forgets any struct's layout.
    pub(crate) fn map_members(&mut self, ty: Type, new: impl Fn(Type) -> Type) {
        if let TypeKind::Struct(made) = &mut self.all.table[ty.index()] {
            made.layout.take();
            if let (Some(_), Some((members, _))) = (made.name, made.body.get_mut()) {
                members.iter_mut().for_each(|member| *member = new(*member));
            }
        }
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    #[inline]
    pub fn shaped_like(&self, shape: Type, scalar: Type) -> Type {
        self.lanes(shape).map_or(scalar, |len| self.vector(scalar, len))
    }
}

/// Asking about types.
impl Types {
    /// How many types there are, for tables indexed by type.
    pub fn count(&self) -> usize {
        self.all.table.len()
    }

    /// Readers ask this as they add types.
    pub fn check_count(&self) -> Result<()> {
        if self.count() > limits::TYPES {
            Err(Error::limit("the number of types", limits::TYPES))
        } else {
            Ok(())
        }
    }

    /// The types that exist now.
    pub fn ids(&self) -> impl Iterator<Item = Type> + use<> {
        let mut ids = self.ids.clone();
        ids.extend((ids.len()..self.count()).map(|index| self.id_at(index)));
        ids.into_iter()
    }

    /// What `ty` is, if its id says that it is worth looking.
    #[inline]
    fn kind_if(&self, is_wanted: bool, ty: Type) -> Option<&TypeKind> {
        is_wanted.then(|| &self[ty])
    }

    /// A vector's element type; any other type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match self.kind_if(ty.is_vector(), ty) {
            Some(&TypeKind::Vector { element, .. }) => element,
            _ => ty,
        }
    }

    /// A vector's length.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<u32> {
        match *self.kind_if(ty.is_vector(), ty)? {
            TypeKind::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// The width of an integer type, or of a vector's integers.
    #[inline]
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        match *self.kind_if(ty.has_ints(), self.scalar(ty))? {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The kind of a floating-point type, or of a vector's floats.
    #[inline]
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        match *self.kind_if(ty.has_floats(), self.scalar(ty))? {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The address space of a pointer type, or of a vector's pointers.
    #[inline]
    pub fn space(&self, ty: Type) -> Option<AddressSpace> {
        match ty.has_pointers().then(|| &self[self.scalar(ty)])? {
            &TypeKind::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// `ty`, but with no pointee if it is a pointer.
    pub fn without_pointee(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Pointer { space, .. } => self.pointer(space),
            _ => ty,
        }
    }

    /// What a pointer type points to. `None` for all else, vectors of pointers included.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match *self.kind_if(ty.has_pointers(), ty)? {
            TypeKind::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    #[inline]
    pub fn is_pointer(&self, ty: Type) -> bool {
        ty.has_pointers() && !ty.is_vector()
    }

    /// Whether a handle can be cast to it, and back. Handles stand where a front end had pointers, with whatever casts it
    /// gave those.
    pub fn casts_with_handles(&self, ty: Type) -> bool {
        ty.is_handle() || ty.is_scalar_int() || self.is_pointer(ty)
    }

    /// Whether it is a scalar integer of a width that core SPIR-V has: 8, 16, 32 or 64 bits.
    pub fn is_int(&self, ty: Type) -> bool {
        matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64)
    }

    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        ty.is_array() || ty.is_struct()
    }

    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        match self.kind_if(ty.is_struct(), ty)? {
            TypeKind::Struct(made) => Some(made),
            _ => None,
        }
    }

    /// Whether it is a struct whose members are not known.
    #[inline(always)]
    pub fn is_opaque(&self, ty: Type) -> bool {
        ty.is_struct() && self.as_struct(ty).is_some_and(Struct::is_opaque)
    }

    pub fn as_signature(&self, ty: Type) -> Option<&Signature> {
        match &self[ty] {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    #[inline]
    pub fn as_target(&self, ty: Type) -> Option<&TargetType> {
        match self.kind_if(ty.is_handle(), ty)? {
            TypeKind::Target(target) => Some(target),
            _ => None,
        }
    }

    /// How many elements or members a vector, array or struct has.
    #[inline]
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match &self[ty] {
            TypeKind::Vector { len, .. } => Some(u64::from(*len)),
            TypeKind::Array { len, .. } => Some(*len),
            TypeKind::Struct(made) => Some(made.members().len() as u64),
            _ => None,
        }
    }

    /// The type of a struct's member, or of any element of a vector or array.
    #[inline]
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match &self[ty] {
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => Some(*element),
            TypeKind::Struct(made) => made.members().get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The types that `ty` is written with, a pointer's pointee included.
    pub fn parts(&self, ty: Type) -> impl Iterator<Item = Type> {
        let (first, rest): (_, &[Type]) = match &self[ty] {
            TypeKind::Pointer { pointee: part, .. }
            | TypeKind::Vector { element: part, .. }
            | TypeKind::Array { element: part, .. } => (Some(*part), &[]),
            TypeKind::Struct(made) => (None, made.members()),
            TypeKind::Function(signature) => (Some(signature.result), &signature.params),
            TypeKind::Target(target) => (None, &target.types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// Whether one SPIR-V instruction casts between two pointer types of different address spaces.
    pub fn has_spirv_cast(&self, from: Type, to: Type) -> bool {
        let spaces = [from, to].map(|ty| self.space(ty).unwrap_or_default());
        spaces[0] != spaces[1]
            && spaces.contains(&AddressSpace::GENERIC)
            && !spaces.iter().any(|space| space.is_apart())
            && !to.is_vector()
    }

    /// Whether two types are the same but for the pointee of a pointer, or of a vector's pointers. A
    /// pointer inside an aggregate takes its type from the aggregate, so aggregates agree only if equal.
    #[inline(always)]
    pub fn agree(&self, a: Type, b: Type) -> bool {
        a == b || (a.has_pointers() && self.pointers_agree(a, b))
    }

    #[inline]
    fn pointers_agree(&self, a: Type, b: Type) -> bool {
        match (&self[a], &self[b]) {
            (TypeKind::Pointer { space, .. }, TypeKind::Pointer { space: other, .. }) => space == other,
            _ => self.space(a) == self.space(b) && self.lanes(a) == self.lanes(b),
        }
    }
}
