//! What the target makes of each type, as a value and in memory.

use llspv_grammar::Extension;
use llspv_ir::{Align, FloatKind, Type, TypeKind};

use super::context::Context;
use super::legal::Needs;

/// The most members that the validator lets a struct have.
pub const STRUCT_MEMBERS: usize = 16_383;

#[derive(Clone, Copy)]
pub struct TypeFacts {
    /// The passes that a value of the type needs; none if it is legal.
    pub needs: Needs,
    /// Whether the type is legal in memory, where SPIR-V's consumers put each byte just as the module does.
    pub storable: bool,
    /// Whether it is `i1` or a vector of it.
    pub boolean: bool,
    /// Whether it is void, a pointer, or a number or vector that OpenCL C has: one that every operation takes.
    pub ordinary: bool,
    /// An upper bound on the number of values that splitting one of this type makes, at all levels.
    pub weight: u32,
    /// How SPIR-V's consumers align it.
    align: Align,
}

/// Whether every consumer has integers of this width, and OpenCL's instructions take them.
pub fn is_native_width(bits: u32) -> bool {
    matches!(bits, 8 | 16 | 32 | 64)
}

/// The least width that holds `bits` and is native or a whole number of 64-bit limbs.
pub fn rounded_width(bits: u32) -> u32 {
    if bits <= 64 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(64) }
}

/// Whether every consumer has vectors of this length, and OpenCL's instructions take them.
pub fn is_native_length(lanes: u32) -> bool {
    matches!(lanes, 2 | 3 | 4 | 8 | 16)
}

impl Context<'_> {
    #[inline(always)]
    pub fn facts(self, ty: Type) -> TypeFacts {
        self.rules.types.get_or(ty.index(), || self.work_out_facts(ty))
    }

    pub fn is_ordinary(self, ty: Type) -> bool {
        !self.module.types.is_aggregate(ty) && self.facts(ty).ordinary
    }

    pub fn is_legal(self, ty: Type) -> bool {
        self.facts(ty).needs.is_empty()
    }

    fn work_out_facts(self, ty: Type) -> TypeFacts {
        match &self.module.types[ty] {
            TypeKind::Int(bits) => {
                let facts = self.leaf_facts(ty, self.integer_needs(*bits), *bits == 1, bits.div_ceil(64));
                TypeFacts { align: facts.align.min(Align::EIGHT), ..facts }
            }
            TypeKind::Float(FloatKind::BFloat) if !self.allows(Extension::KhrBfloat16) => {
                self.leaf_facts(ty, Needs::BFLOAT_VALUES, false, 1)
            }
            TypeKind::Vector { element, len } => {
                let lane = self.facts(*element);
                let length = is_native_length(*len)
                    || self.allows(Extension::IntelVectorCompute)
                    || (*len > 1 && self.allows(Extension::ExtLongVector));
                let kind = !self.module.types.is_pointer(*element)
                    || (self.allows(Extension::IntelMaskedGatherScatter)
                        && !self.allows(Extension::KhrUntypedPointers));
                let needs =
                    if length && kind && lane.needs.is_empty() { Needs::empty() } else { Needs::VECTORS };
                self.leaf_facts(ty, needs, lane.boolean, lane.weight.saturating_mul(*len))
            }
            TypeKind::Array { element, len } => {
                let part = self.facts(*element);
                let weight = u32::try_from(*len).unwrap_or(u32::MAX).saturating_mul(part.weight);
                aggregate_facts(*len > 0 && part.needs.is_empty(), part.storable, weight, part.align)
            }
            TypeKind::Struct(made) => self.struct_facts(ty, made.members(), made.is_packed()),
            _ => self.leaf_facts(ty, Needs::empty(), false, 1),
        }
    }

    fn integer_needs(self, bits: u32) -> Needs {
        let any_width = self.allows(Extension::IntelArbitraryPrecisionIntegers)
            || self.allows(Extension::AlteraArbitraryPrecisionIntegers);
        if bits == 1 || is_native_width(bits) || any_width || (bits == 4 && self.allows(Extension::IntelInt4))
        {
            Needs::empty()
        } else if bits == rounded_width(bits) {
            Needs::WIDE_INTEGERS
        } else {
            Needs::ODD_INTEGERS
        }
    }

    fn leaf_facts(self, ty: Type, needs: Needs, boolean: bool, weight: u32) -> TypeFacts {
        let bytes = self.module.store_size_of(ty);
        let align = Align::from_log2(bytes.next_power_of_two().trailing_zeros());
        let is_integer = matches!(self.module.types[ty], TypeKind::Int(_));
        let size = if is_integer { align.min(Align::EIGHT) } else { align }.round_up(bytes);
        let storable = needs.is_empty() && !boolean && size == self.module.size_of(ty);
        let types = &self.module.types;
        let is_number = types.int_bits(ty).is_some_and(is_native_width)
            || matches!(types.scalar(ty), Type::HALF | Type::FLOAT | Type::DOUBLE);
        let is_opencl = types.is_pointer(ty)
            || ty == Type::VOID
            || (is_number && types.lanes(ty).is_none_or(is_native_length));
        TypeFacts { needs, storable, boolean, ordinary: storable && is_opencl, weight, align }
    }

    fn struct_facts(self, ty: Type, members: &[Type], packed: bool) -> TypeFacts {
        let mut legal = members.len() <= STRUCT_MEMBERS || self.allows(Extension::IntelLongComposites);
        let (mut storable, mut weight, mut align, mut end) = (true, 0u32, Align::ONE, 0);
        for (&member, &offset) in members.iter().zip(self.module.member_offsets(ty)) {
            let part = self.facts(member);
            let member_align = if packed { Align::ONE } else { part.align };
            legal &= part.needs.is_empty();
            storable &= part.storable && member_align.round_up(end) == offset;
            weight = weight.saturating_add(part.weight);
            align = align.max(member_align);
            end = offset.saturating_add(self.module.size_of(member));
        }
        aggregate_facts(legal, storable && align.round_up(end) == self.module.size_of(ty), weight, align)
    }
}

fn aggregate_facts(legal: bool, storable: bool, weight: u32, align: Align) -> TypeFacts {
    let needs = if legal { Needs::empty() } else { Needs::AGGREGATES };
    TypeFacts {
        needs,
        storable: legal && storable,
        boolean: false,
        ordinary: false,
        weight: weight.saturating_add(1),
        align,
    }
}
