//! Sizes, alignments and offsets, as a data layout string defines them.

use crate::{AddressSpace, Error, Module, Result, Struct, Type, TypeKind};

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Align(std::num::NonZeroU8);

impl Align {
    pub const ONE: Self = Self::from_log2(0);
    pub const EIGHT: Self = Self::from_log2(3);
    /// The largest that SPIR-V can state.
    pub const MAX: Self = Self::from_log2(31);

    /// `None` unless `bytes` is a power of two.
    pub fn new(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self::from_log2(bytes.trailing_zeros()))
    }

    /// Alignments above [`MAX`](Self::MAX) become that.
    pub const fn from_log2(log2: u32) -> Self {
        Self(std::num::NonZeroU8::MIN.saturating_add(if log2 > 31 { 31 } else { log2 as u8 }))
    }

    pub fn log2(self) -> u32 {
        u32::from(self.0.get()) - 1
    }

    pub fn bytes(self) -> u64 {
        1 << self.log2()
    }

    /// The alignment of an address `offset` bytes past one with this alignment.
    pub fn at_offset(self, offset: u64) -> Self {
        Self::from_log2(self.log2().min(offset.trailing_zeros()))
    }

    /// Rounds `size` up to this alignment.
    pub fn round_up(self, size: u64) -> u64 {
        size.saturating_add(self.bytes() - 1) & !(self.bytes() - 1)
    }

    fn natural(bits: u64) -> Self {
        Self::from_log2(bits.div_ceil(8).next_power_of_two().trailing_zeros())
    }
}

/// The parts of a data layout that decide where bytes go.
#[derive(Clone, Debug)]
pub struct DataLayout {
    text: String,
    /// Address space and width; the first entry, for space 0, also serves those not listed.
    pointers: Vec<(AddressSpace, u32)>,
    /// Width and alignment; a later entry overrides an earlier one.
    integers: Vec<(u64, Align)>,
    floats: Vec<(u64, Align)>,
    vectors: Vec<(u64, Align)>,
    /// Where an `alloca` that names no address space is.
    pub alloca_space: AddressSpace,
    /// Where a function that names no address space is.
    pub program_space: AddressSpace,
}

impl Default for DataLayout {
    /// What LLVM assumes where a layout is silent.
    fn default() -> Self {
        Self {
            text: String::new(),
            pointers: vec![(AddressSpace::PRIVATE, 64)],
            integers: [(8, 8), (16, 16), (32, 32), (64, 32)]
                .map(|(bits, to)| (bits, Align::natural(to)))
                .into(),
            floats: Vec::new(),
            vectors: Vec::new(),
            alloca_space: AddressSpace::PRIVATE,
            program_space: AddressSpace::PRIVATE,
        }
    }
}

impl DataLayout {
    /// The layout of the `spir` and `spirv` targets, which is also how SPIR-V's consumers lay types out.
    pub fn spir(pointer_bits: u32) -> Self {
        let pointers = if pointer_bits == 32 { "-p:32:32" } else { "" };
        let vectors = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
        Self::parse(&format!("e{pointers}-i64:64-{vectors}")).expect("the SPIR layout is well-formed")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self { text: text.to_owned(), ..Self::default() };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            if part == "E" {
                return Err(Error::unsupported("the data layout is big-endian, which no SPIR-V target is"));
            }
            layout
                .apply(part)
                .ok_or_else(|| Error::invalid(format_args!("`{part}` is not valid in a data layout")))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        let mut numbers =
            rest.split(':').map(|field| if field.is_empty() { Some(0) } else { field.parse().ok() });
        let mut next = || -> Option<u32> { numbers.next()? };
        let alignments = match letter {
            "i" => &mut self.integers,
            "f" => &mut self.floats,
            "v" => &mut self.vectors,
            "p" => {
                let pointer = (AddressSpace(next()?), next().filter(|bits| (8..=256).contains(bits))?);
                match pointer.0 {
                    AddressSpace::PRIVATE => self.pointers[0] = pointer,
                    _ => self.pointers.push(pointer),
                }
                return Some(());
            }
            "A" => return next().map(|space| self.alloca_space = AddressSpace(space)),
            "P" => return next().map(|space| self.program_space = AddressSpace(space)),
            _ => return Some(()),
        };
        let entry = (next()?.into(), Align::new(u64::from(next()?) / 8)?);
        // As in LLVM, bytes have no padding between them: they stand in for every other type.
        (letter != "i" || entry.0 != 8 || entry.1 == Align::ONE).then(|| alignments.push(entry))
    }

    /// The layout as written; empty if the module has none.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn pointer_bits(&self, space: AddressSpace) -> u32 {
        self.pointers.iter().rfind(|entry| entry.0 == space).unwrap_or(&self.pointers[0]).1
    }

    /// An unlisted width is aligned as the next wider one that is listed, or else as the widest.
    fn integer_align(&self, bits: u64) -> Align {
        let widths = || self.integers.iter().map(|entry| entry.0);
        let listed = widths().filter(|&width| width >= bits).min().or_else(|| widths().max());
        listed_or_natural(&self.integers, listed.unwrap_or(bits))
    }
}

fn listed_or_natural(listed: &[(u64, Align)], bits: u64) -> Align {
    listed.iter().rfind(|entry| entry.0 == bits).map_or(Align::natural(bits), |entry| entry.1)
}

#[derive(Debug)]
pub(crate) struct StructLayout {
    offsets: Box<[u64]>,
    size: u64,
    align: Align,
    members_have_sizes: bool,
}

/// Layout queries. They recurse through types, so they are for verified modules, and a struct's answer
/// is remembered, so they are for modules whose layout is settled. A type without a size has size 0.
impl Module {
    /// The integer type as wide as a global pointer: OpenCL's `size_t`.
    pub fn size_type(&self) -> Type {
        self.types.int(self.layout.pointer_bits(AddressSpace::GLOBAL))
    }

    /// The integer type with the lanes of `ty`, each as wide as its own.
    pub fn bits_type(&self, ty: Type) -> Type {
        self.types.shaped_like(ty, self.types.int(self.bits_of(self.types.scalar(ty)) as u32))
    }

    /// Whether memory can hold the type, and it neither is nor holds an opaque struct.
    #[inline(always)]
    pub fn has_size(&self, ty: Type) -> bool {
        if self.types.is_aggregate(ty) { self.aggregate_has_size(ty) } else { ty.is_storable() }
    }

    fn aggregate_has_size(&self, ty: Type) -> bool {
        match &self.types[ty] {
            &TypeKind::Array { element, .. } => self.has_size(element),
            TypeKind::Struct(made) => !made.is_opaque() && self.struct_layout(made).members_have_sizes,
            _ => false,
        }
    }

    /// The bits in a value of the type: 1 for `i1`, 96 for `<3 x i32>`.
    pub fn bits_of(&self, ty: Type) -> u64 {
        match &self.types[ty] {
            TypeKind::Int(bits) => u64::from(*bits),
            TypeKind::Float(kind) => kind.bits().into(),
            TypeKind::Pointer { space, .. } => self.layout.pointer_bits(*space).into(),
            TypeKind::Target(_) => self.layout.pointer_bits(AddressSpace::PRIVATE).into(),
            TypeKind::Vector { element, len } => self.bits_of(*element).saturating_mul(u64::from(*len)),
            TypeKind::Array { element, len } => self.size_of(*element).saturating_mul(*len).saturating_mul(8),
            TypeKind::Struct(made) => self.struct_layout(made).size.saturating_mul(8),
            TypeKind::Void
            | TypeKind::Label
            | TypeKind::Metadata
            | TypeKind::Token
            | TypeKind::Function(_) => 0,
        }
    }

    /// The bytes that a store of the type writes.
    pub fn store_size_of(&self, ty: Type) -> u64 {
        self.bits_of(ty).div_ceil(8)
    }

    /// The bytes from one element of an array of the type to the next.
    pub fn size_of(&self, ty: Type) -> u64 {
        self.align_of(ty).round_up(self.store_size_of(ty))
    }

    pub fn align_of(&self, ty: Type) -> Align {
        match &self.types[ty] {
            TypeKind::Int(bits) => self.layout.integer_align(u64::from(*bits)),
            TypeKind::Float(kind) => listed_or_natural(&self.layout.floats, kind.bits().into()),
            TypeKind::Vector { .. } => listed_or_natural(&self.layout.vectors, self.bits_of(ty)),
            TypeKind::Array { element, .. } => self.align_of(*element),
            TypeKind::Struct(made) => self.struct_layout(made).align,
            _ => Align::natural(self.bits_of(ty)),
        }
    }

    /// The offset of each member of a struct; empty for any other type.
    pub fn member_offsets(&self, ty: Type) -> &[u64] {
        self.types.as_struct(ty).map_or(&[], |made| &self.struct_layout(made).offsets)
    }

    fn struct_layout<'a>(&self, made: &'a Struct) -> &'a StructLayout {
        made.layout.get_or_init(|| {
            let (mut end, mut align) = (0, Align::ONE);
            let place = |&member: &Type| {
                let member_align = if made.is_packed() { Align::ONE } else { self.align_of(member) };
                let offset = member_align.round_up(end);
                end = offset.saturating_add(self.size_of(member));
                align = align.max(member_align);
                offset
            };
            let offsets = made.members().iter().map(place).collect();
            let members_have_sizes = made.members().iter().all(|&member| self.has_size(member));
            StructLayout { offsets, size: align.round_up(end), align, members_have_sizes }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(pointer_bits: u32) -> Module {
        Module { layout: DataLayout::spir(pointer_bits), ..Module::default() }
    }

    #[test]
    fn odd_scalars_and_vectors_are_padded() {
        let m = module(64);
        let sizes = |ty| (m.store_size_of(ty), m.size_of(ty), m.align_of(ty).bytes());
        assert_eq!(sizes(m.types.int(24)), (3, 4, 4));
        assert_eq!(sizes(m.types.int(128)), (16, 16, 8));
        assert_eq!(sizes(m.types.vector(Type::FLOAT, 3)), (12, 16, 16));
        assert_eq!(sizes(m.types.vector(Type::BOOL, 9)), (2, 2, 2));
    }

    #[test]
    fn members_are_aligned_unless_packed() {
        let m = module(32);
        let members = [Type::I8, m.types.pointer(AddressSpace::GLOBAL), Type::I64, Type::I8];
        let [plain, packed] = [false, true].map(|packed| m.types.literal_struct(&members, packed));
        assert_eq!((m.member_offsets(plain), m.size_of(plain)), (&[0, 4, 8, 16][..], 24));
        assert_eq!((m.member_offsets(packed), m.size_of(packed)), (&[0, 1, 5, 13][..], 14));
    }
}
