//! LLVM's attributes: their keywords, their numbers in bitcode, and which of them the IR keeps.

use llspv_ir::{Align, Attributes, Error, FunctionFlags, Module, Result, Type, ValueAttributes, ValueFlags};

use crate::Release;

/// A keyword attribute, by its number in bitcode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) struct Kind(pub u64);

macro_rules! kinds {
    ($($number:literal $keyword:literal)+) => {
        impl Kind {
            pub(crate) fn from_keyword(word: &[u8]) -> Option<Self> {
                match word { $($keyword => Some(Self($number)),)+ _ => None }
            }

            pub(crate) fn keyword(self) -> Option<&'static [u8]> {
                match self.0 { $($number => Some($keyword),)+ _ => None }
            }
        }
    };
}

kinds! {
    1 b"align" 2 b"alwaysinline" 3 b"byval" 4 b"inlinehint" 5 b"inreg" 6 b"minsize" 7 b"naked" 8 b"nest"
    9 b"noalias" 10 b"nobuiltin" 11 b"nocapture" 12 b"noduplicate" 13 b"noimplicitfloat" 14 b"noinline"
    15 b"nonlazybind" 16 b"noredzone" 17 b"noreturn" 18 b"nounwind" 19 b"optsize" 20 b"readnone"
    21 b"readonly" 22 b"returned" 23 b"returns_twice" 24 b"signext" 25 b"alignstack" 26 b"ssp" 27 b"sspreq"
    28 b"sspstrong" 29 b"sret" 30 b"sanitize_address" 31 b"sanitize_thread" 32 b"sanitize_memory"
    33 b"uwtable" 34 b"zeroext" 35 b"builtin" 36 b"cold" 37 b"optnone" 38 b"inalloca" 39 b"nonnull"
    40 b"jumptable" 41 b"dereferenceable" 42 b"dereferenceable_or_null" 43 b"convergent" 44 b"safestack"
    45 b"argmemonly" 46 b"swiftself" 47 b"swifterror" 48 b"norecurse" 49 b"inaccessiblememonly"
    50 b"inaccessiblemem_or_argmemonly" 51 b"allocsize" 52 b"writeonly" 53 b"speculatable" 54 b"strictfp"
    55 b"sanitize_hwaddress" 56 b"nocf_check" 57 b"optforfuzzing" 58 b"shadowcallstack"
    59 b"speculative_load_hardening" 60 b"immarg" 61 b"willreturn" 62 b"nofree" 63 b"nosync"
    64 b"sanitize_memtag" 65 b"preallocated" 66 b"nomerge" 67 b"null_pointer_is_valid" 68 b"noundef"
    69 b"byref" 70 b"mustprogress" 71 b"nocallback" 72 b"hot" 73 b"noprofile" 74 b"vscale_range"
    75 b"swiftasync" 76 b"nosanitize_coverage" 77 b"elementtype" 78 b"disable_sanitizer_instrumentation"
    79 b"nosanitize_bounds" 80 b"allocalign" 81 b"allocptr" 82 b"allockind" 83 b"presplitcoroutine"
    84 b"fn_ret_thunk_extern" 85 b"skipprofile" 86 b"memory" 87 b"nofpclass" 88 b"optdebug" 89 b"writable"
    90 b"coro_only_destroy_when_complete" 91 b"dead_on_unwind" 92 b"range" 93 b"sanitize_numerical_stability"
    94 b"initializes" 95 b"hybrid_patchable" 96 b"sanitize_realtime" 97 b"sanitize_realtime_blocking"
    98 b"coro_elide_safe" 99 b"noext" 100 b"nodivergencesource" 101 b"sanitize_type" 102 b"captures"
    103 b"dead_on_return" 104 b"sanitize_alloc_token" 105 b"nocreateundeforpoison" 106 b"denormal_fpenv"
    107 b"nooutline" 108 b"flatten" 109 b"noipa"
}

impl Kind {
    pub(crate) const ALIGN: Self = Self(1);
    pub(crate) const BY_VALUE: Self = Self(3);
    pub(crate) const NO_CAPTURE: Self = Self(11);
    pub(crate) const READ_NONE: Self = Self(20);
    pub(crate) const READ_ONLY: Self = Self(21);
    pub(crate) const STRUCT_RETURN: Self = Self(29);
    pub(crate) const DEREFERENCEABLE: Self = Self(41);
    pub(crate) const BY_REFERENCE: Self = Self(69);
    pub(crate) const ELEMENT_TYPE: Self = Self(77);
    pub(crate) const MEMORY: Self = Self(86);
    pub(crate) const CAPTURES: Self = Self(102);

    fn is_in(self, release: Release) -> bool {
        /// The highest number in each release from 14 to 22.
        const HIGHEST: [u64; 9] = [78, 84, 86, 87, 91, 95, 101, 103, 105];
        HIGHEST.get(release.0.saturating_sub(14) as usize).is_none_or(|&highest| self.0 <= highest)
    }

    /// Whether its form depends on the release: a bare keyword in some, and in others one with an argument, or a
    /// part of `memory`.
    fn changed_form(self) -> bool {
        matches!(self.0, 33 | 45 | 49 | 50 | 52)
    }
}

const FUNCTION_FLAGS: [(Kind, FunctionFlags); 9] = [
    (Kind(2), FunctionFlags::ALWAYS_INLINE),
    (Kind(43), FunctionFlags::CONVERGENT),
    (Kind(14), FunctionFlags::NO_INLINE),
    (Kind(17), FunctionFlags::NO_RETURN),
    (Kind(18), FunctionFlags::NO_UNWIND),
    (Kind(37), FunctionFlags::OPT_NONE),
    (Kind::READ_NONE, FunctionFlags::READ_NONE),
    (Kind::READ_ONLY, FunctionFlags::READ_ONLY),
    (Kind(61), FunctionFlags::WILL_RETURN),
];

const VALUE_FLAGS: [(Kind, ValueFlags); 9] = [
    (Kind(9), ValueFlags::NO_ALIAS),
    (Kind::NO_CAPTURE, ValueFlags::NO_CAPTURE),
    (Kind::READ_NONE, ValueFlags::READ_NONE),
    (Kind::READ_ONLY, ValueFlags::READ_ONLY),
    (Kind(24), ValueFlags::SIGN_EXTEND),
    (Kind(34), ValueFlags::ZERO_EXTEND),
    (Kind::BY_REFERENCE, ValueFlags::BY_REFERENCE),
    (Kind::BY_VALUE, ValueFlags::BY_VALUE),
    (Kind::STRUCT_RETURN, ValueFlags::STRUCT_RETURN),
];

/// What follows an attribute's keyword.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Argument {
    None,
    /// As bitcode holds it: `memory` has two bits for each kind of memory, the higher one for writing.
    Int(u64),
    Type(Type),
}

pub(crate) const MEMORY_READS: u64 = 0x0055_5555_5555_5555;
pub(crate) const MEMORY_WRITES: u64 = MEMORY_READS << 1;

pub(crate) fn add_to_function(module: &Module, attributes: &mut Attributes, kind: Kind, argument: Argument) {
    let flag = FUNCTION_FLAGS.iter().find(|entry| entry.0 == kind);
    match (flag, argument, kind.keyword()) {
        (Some(&(_, flag)), ..) => attributes.function |= flag,
        (_, Argument::Int(effects), _) if kind == Kind::MEMORY && effects & MEMORY_WRITES == 0 => {
            let reads = effects & MEMORY_READS != 0;
            attributes.function |= if reads { FunctionFlags::READ_ONLY } else { FunctionFlags::READ_NONE };
        }
        (_, Argument::None, Some(keyword)) if !kind.changed_form() => {
            attributes.keywords.push(module.strings.intern(keyword));
        }
        _ => {}
    }
}

pub(crate) fn add_to_value(attributes: &mut ValueAttributes, kind: Kind, argument: Argument) -> Result<()> {
    if let Some(&(_, flag)) = VALUE_FLAGS.iter().find(|entry| entry.0 == kind) {
        attributes.flags |= flag;
    }
    match (kind, argument) {
        (Kind::ALIGN, Argument::Int(bytes)) => attributes.align = alignment(bytes)?,
        (Kind::DEREFERENCEABLE, Argument::Int(bytes)) => attributes.dereferenceable = bytes,
        (Kind::CAPTURES, Argument::Int(0)) => attributes.flags |= ValueFlags::NO_CAPTURE,
        (
            Kind::BY_VALUE | Kind::STRUCT_RETURN | Kind::BY_REFERENCE | Kind::ELEMENT_TYPE,
            Argument::Type(ty),
        ) => attributes.pointee = Some(ty),
        _ => {}
    }
    Ok(())
}

/// A function's or call's keyword attributes that the release has, in the form of LLVM 14.
pub(crate) fn of_function(module: &Module, attributes: &Attributes, release: Release) -> Vec<Kind> {
    // LLVM's verifier refuses these combinations, which SPIR-V allows.
    let mut flags = attributes.function;
    if flags.contains(FunctionFlags::OPT_NONE) {
        flags |= FunctionFlags::NO_INLINE;
    }
    if flags.contains(FunctionFlags::NO_INLINE) {
        flags -= FunctionFlags::ALWAYS_INLINE;
    }
    if flags.contains(FunctionFlags::READ_NONE) {
        flags -= FunctionFlags::READ_ONLY;
    }
    let flagged = FUNCTION_FLAGS.iter().filter(|entry| flags.contains(entry.1)).map(|entry| entry.0);
    let named =
        attributes.keywords.iter().filter_map(|&keyword| Kind::from_keyword(&module.strings[keyword]));
    let mut kinds: Vec<_> = flagged.chain(named).filter(|kind| kind.is_in(release)).collect();
    kinds.sort_by_key(|kind| kind.keyword());
    kinds.dedup();
    kinds
}

/// The attributes of a parameter, argument or result, in the form of LLVM 14.
pub(crate) fn of_value(attributes: ValueAttributes) -> impl Iterator<Item = (Kind, Argument)> {
    let ValueAttributes { mut flags, align, pointee, dereferenceable } = attributes;
    if flags.contains(ValueFlags::READ_NONE) {
        flags -= ValueFlags::READ_ONLY;
    }
    let flagged =
        VALUE_FLAGS.iter().filter(move |entry| flags.contains(entry.1)).filter_map(move |&(kind, flag)| {
            Some((
                kind,
                if ValueFlags::TYPED.contains(flag) { Argument::Type(pointee?) } else { Argument::None },
            ))
        });
    let numbers = [(Kind::ALIGN, align.map_or(0, Align::bytes)), (Kind::DEREFERENCEABLE, dereferenceable)];
    flagged.chain(
        numbers.into_iter().filter(|entry| entry.1 != 0).map(|(kind, number)| (kind, Argument::Int(number))),
    )
}

/// Whether it is a `byval` or `sret` from a release in which those named no type.
pub(crate) fn lacks_type(attributes: &ValueAttributes) -> bool {
    attributes.flags.intersects(ValueFlags::TYPED) && attributes.pointee.is_none()
}

/// Reads an alignment in bytes. Old releases write zero for "no alignment".
pub(crate) fn alignment(bytes: u64) -> Result<Option<Align>> {
    match Align::new(bytes) {
        None if bytes != 0 => {
            Err(Error::invalid(format_args!("the alignment {bytes} is not a power of two")))
        }
        align => Ok(align),
    }
}

/// Whether an instruction's attachments of this kind are only hints for LLVM's optimiser. They are common,
/// and not worth their memory.
#[inline]
pub(crate) fn is_optimiser_hint(kind: &[u8]) -> bool {
    matches!(kind, b"tbaa" | b"tbaa.struct" | b"range" | b"noundef" | b"nonnull" | b"srcloc" | b"DIAssignID")
}
