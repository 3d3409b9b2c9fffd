//! The names by which LLVM's text spells the numbers in debug information.

use llspv_ir::debug::Vocabulary;

/// Names that share a prefix, in runs of consecutive values. A `-` is a value with no name.
pub(crate) struct Names {
    prefix: &'static str,
    runs: &'static [(u64, &'static str)],
    /// Whether a run counts bit positions, so that the names are of masks.
    pub are_bits: bool,
}

impl Names {
    const fn values(prefix: &'static str, runs: &'static [(u64, &'static str)]) -> Self {
        Self { prefix, runs, are_bits: false }
    }

    pub(crate) fn of(vocabulary: Vocabulary) -> &'static Self {
        match vocabulary {
            Vocabulary::Tag => &TAGS,
            Vocabulary::Encoding => &ENCODINGS,
            Vocabulary::Language => &LANGUAGES,
            Vocabulary::LanguageName => &LANGUAGE_NAMES,
            Vocabulary::CallingConvention => &CONVENTIONS,
            Vocabulary::MacroKind => &MACRO_KINDS,
            Vocabulary::EmissionKind => &EMISSION_KINDS,
            Vocabulary::NameTableKind => &NAME_TABLE_KINDS,
            Vocabulary::ChecksumKind => &CHECKSUM_KINDS,
            Vocabulary::Flags => &FLAGS,
            Vocabulary::SpFlags => &SP_FLAGS,
        }
    }

    fn entries(&self) -> impl Iterator<Item = (u64, &'static str)> {
        let numbered = self.runs.iter().flat_map(|&(first, names)| (first..).zip(names.split(' ')));
        let named = numbered.filter(|&(_, name)| name != "-");
        named.map(|(number, name)| (if self.are_bits { 1 << number } else { number }, name))
    }

    /// The name of a value, with its prefix, if every release from 14 on knows it by that name.
    pub(crate) fn name(&self, value: u64) -> Option<impl std::fmt::Display> {
        let is_recent = match self.prefix {
            "DW_LANG_" => value > 0x25,
            "DW_TAG_" => value >= 0x4300,
            "DW_CC_" => value == 0xc7,
            "DW_OP_" => value > 0x1005,
            "DIFlag" => value == 1 << 4 || value == 1 << 21,
            _ => false,
        };
        let (_, name) = self.entries().find(|entry| entry.0 == value && entry.1 != "Apple" && !is_recent)?;
        Some(std::fmt::from_fn(move |f| write!(f, "{}{name}", self.prefix)))
    }

    pub(crate) fn value(&self, word: &[u8]) -> Option<u64> {
        let name = word.strip_prefix(self.prefix.as_bytes())?;
        match name {
            b"Zero" if self.are_bits => Some(0),
            b"Public" if self.are_bits => Some(3),
            b"VirtualInheritance" if self.are_bits => Some(3 << 16),
            b"IndirectVirtualBase" if self.are_bits => Some(1 << 2 | 1 << 5),
            b"Trivial" | b"FixedEnum" | b"BlockByrefStruct" | b"MainSubprogram"
                if self.prefix == "DIFlag" =>
            {
                Some(0)
            }
            _ => self.entries().find(|entry| entry.1.as_bytes() == name).map(|entry| entry.0),
        }
    }
}

const TAGS: Names = Names::values(
    "DW_TAG_",
    &[
        (
            0,
            "null array_type class_type entry_point enumeration_type formal_parameter - - imported_declaration - \
             label lexical_block - member - pointer_type reference_type compile_unit string_type structure_type - \
             subroutine_type typedef union_type unspecified_parameters variant common_block common_inclusion \
             inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt \
             access_declaration base_type catch_block const_type constant enumerator file_type friend namelist \
             namelist_item packed_type subprogram template_type_parameter template_value_parameter thrown_type \
             try_block variant_part variable volatile_type dwarf_procedure restrict_type interface_type namespace \
             imported_module unspecified_type partial_unit imported_unit - condition shared_type type_unit \
             rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type \
             call_site call_site_parameter skeleton_unit immutable_type",
        ),
        (0x100, "auto_variable arg_variable"),
        (0x4106, "GNU_template_template_param GNU_template_parameter_pack GNU_formal_parameter_pack"),
        (0x4300, "LLVM_ptrauth_type"),
        (0x6000, "LLVM_annotation"),
    ],
);

const ENCODINGS: Names = Names::values(
    "DW_ATE_",
    &[(
        1,
        "address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float \
         packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII",
    )],
);

const LANGUAGES: Names = Names::values(
    "DW_LANG_",
    &[
        (
            1,
            "C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 Fortran95 \
             PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml \
             Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS Kotlin Zig Crystal - \
             C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP Assembly C_sharp Mojo GLSL GLSL_ES \
             HLSL OpenCL_CPP CPP_for_OpenCL SYCL C_plus_plus_23 Odin P4 Metal C23 Fortran23 Ruby Move Hylo",
        ),
        (0x8001, "Mips_Assembler"),
    ],
);

const LANGUAGE_NAMES: Names = Names::values(
    "DW_LNAME_",
    &[(
        1,
        "Ada BLISS C C_plus_plus Cobol Crystal D Dylan Fortran Go Haskell Java Julia Kotlin Modula2 Modula3 ObjC \
         ObjC_plus_plus OCaml OpenCL_C Pascal PLI Python RenderScript Rust Swift UPC Zig Assembly C_sharp Mojo \
         GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL Ruby Move Hylo HIP Odin P4 Metal",
    )],
);

const CONVENTIONS: Names = Names::values(
    "DW_CC_",
    &[
        (1, "normal program nocall pass_by_reference pass_by_value"),
        (
            0xc0,
            "LLVM_vectorcall LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc \
             LLVM_SpirFunction LLVM_OpenCLKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll LLVM_X86RegCall",
        ),
        (0xc7, "LLVM_DeviceKernel"),
    ],
);

const MACRO_KINDS: Names = Names::values("DW_MACINFO_", &[(1, "define undef start_file end_file")]);
const EMISSION_KINDS: Names =
    Names::values("", &[(0, "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly")]);
const NAME_TABLE_KINDS: Names = Names::values("", &[(0, "Default GNU None Apple")]);
const CHECKSUM_KINDS: Names = Names::values("CSK_", &[(0, "None MD5 SHA1 SHA256")]);

const FLAGS: Names = Names {
    prefix: "DIFlag",
    runs: &[(
        0,
        "Private Protected FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped \
         ObjcClassComplete ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols \
         SingleInheritance MultipleInheritance IntroducedVirtual BitField NoReturn NameIsSimplified \
         TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed",
    )],
    are_bits: true,
};

const SP_FLAGS: Names = Names {
    prefix: "DISPFlag",
    runs: &[(
        0,
        "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted - \
         ObjCDirect",
    )],
    are_bits: true,
};

pub(crate) const VIRTUALITIES: Names = Names::values("DW_VIRTUALITY_", &[(0, "none virtual pure_virtual")]);

pub(crate) const OPERATIONS: Names = Names::values(
    "DW_OP_",
    &[
        (
            3,
            "addr - - deref - const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup \
             drop over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor \
             bra eq ge gt le lt ne skip lit0 lit1 lit2 lit3 lit4 lit5 lit6 lit7 lit8 lit9 lit10 lit11 lit12 lit13 \
             lit14 lit15 lit16 lit17 lit18 lit19 lit20 lit21 lit22 lit23 lit24 lit25 lit26 lit27 lit28 lit29 lit30 \
             lit31 reg0 reg1 reg2 reg3 reg4 reg5 reg6 reg7 reg8 reg9 reg10 reg11 reg12 reg13 reg14 reg15 reg16 \
             reg17 reg18 reg19 reg20 reg21 reg22 reg23 reg24 reg25 reg26 reg27 reg28 reg29 reg30 reg31 breg0 breg1 \
             breg2 breg3 breg4 breg5 breg6 breg7 breg8 breg9 breg10 breg11 breg12 breg13 breg14 breg15 breg16 \
             breg17 breg18 breg19 breg20 breg21 breg22 breg23 breg24 breg25 breg26 breg27 breg28 breg29 breg30 \
             breg31 regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 call4 call_ref \
             form_tls_address call_frame_cfa bit_piece implicit_value stack_value implicit_pointer addrx constx \
             entry_value const_type regval_type deref_type xderef_type convert reinterpret",
        ),
        (
            0x1000,
            "LLVM_fragment LLVM_convert LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer LLVM_arg \
             LLVM_extract_bits_sext LLVM_extract_bits_zext",
        ),
    ],
);

/// The number of a name in an expression, where an encoding is an argument of `DW_OP_LLVM_convert`.
pub(crate) fn expression_value(word: &[u8]) -> Option<u64> {
    OPERATIONS.value(word).or_else(|| ENCODINGS.value(word))
}

/// How many arguments follow an operation in an expression.
pub(crate) fn argument_count(operation: u64) -> usize {
    match operation {
        0x92 | 0x9d | 0x1000 | 0x1001 | 0x1006 | 0x1007 => 2,
        0x10 | 0x11 | 0x15 | 0x23 | 0x70..=0x90 | 0x94 | 0x95 | 0x1002 | 0x1003 | 0x1005 => 1,
        _ => 0,
    }
}

#[test]
fn runs_end_where_dwarf_says() {
    assert_eq!(TAGS.value(b"DW_TAG_immutable_type"), Some(0x4b));
    assert_eq!(ENCODINGS.value(b"DW_ATE_ASCII"), Some(0x12));
    assert_eq!(LANGUAGES.value(b"DW_LANG_SYCL"), Some(0x39));
    assert_eq!(OPERATIONS.value(b"DW_OP_stack_value"), Some(0x9f));
    assert_eq!(OPERATIONS.value(b"DW_OP_constu"), Some(0x10));
    assert_eq!(FLAGS.value(b"DIFlagAllCallsDescribed"), Some(1 << 29));
}
