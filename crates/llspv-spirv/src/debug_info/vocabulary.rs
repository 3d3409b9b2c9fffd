//! The numbers that DWARF and SPIR-V each give to flags, encodings, languages and address spaces.

use llspv_grammar::{DebugInfoFlags, SourceLanguage, StorageClass};
use llspv_ir::debug::{DebugKind, DebugNode, Field, sp_flags};

/// `DW_TAG_…`
pub mod tag {
    pub const ARRAY: u64 = 0x01;
    pub const CLASS: u64 = 0x02;
    pub const ENUMERATION: u64 = 0x04;
    pub const IMPORTED_DECLARATION: u64 = 0x08;
    pub const MEMBER: u64 = 0x0d;
    pub const POINTER: u64 = 0x0f;
    pub const REFERENCE: u64 = 0x10;
    pub const STRUCTURE: u64 = 0x13;
    pub const TYPEDEF: u64 = 0x16;
    pub const UNION: u64 = 0x17;
    pub const INHERITANCE: u64 = 0x1c;
    pub const MEMBER_POINTER: u64 = 0x1f;
    pub const BASE_TYPE: u64 = 0x24;
    pub const CONST: u64 = 0x26;
    pub const TEMPLATE_VALUE: u64 = 0x30;
    pub const VARIABLE: u64 = 0x34;
    pub const VOLATILE: u64 = 0x35;
    pub const RESTRICT: u64 = 0x37;
    pub const IMPORTED_MODULE: u64 = 0x3a;
    pub const UNSPECIFIED_TYPE: u64 = 0x3b;
    pub const RVALUE_REFERENCE: u64 = 0x42;
    pub const ATOMIC: u64 = 0x47;
}

/// `DIFlag…`
pub mod flag {
    pub const FORWARD_DECLARATION: u64 = 1 << 2;
    pub const VECTOR: u64 = 1 << 11;
    pub const STATIC_MEMBER: u64 = 1 << 12;
    pub const LVALUE_REFERENCE: u64 = 1 << 13;
    pub const RVALUE_REFERENCE: u64 = 1 << 14;
    pub const BIT_FIELD: u64 = 1 << 19;
}

/// DWARF's numbers, each with SPIR-V's. Where one side repeats, its first row is the one that counts.
pub struct Pairs(&'static [(u64, u32)]);

impl Pairs {
    pub fn to_spirv(&self, dwarf: u64) -> Option<u32> {
        self.0.iter().find(|pair| pair.0 == dwarf).map(|pair| pair.1)
    }

    pub fn to_dwarf(&self, spirv: u32) -> Option<u64> {
        self.0.iter().find(|pair| pair.1 == spirv).map(|pair| pair.0)
    }
}

/// Address, boolean, float, signed, signed char, unsigned, unsigned char and UTF.
pub const ENCODINGS: Pairs = Pairs(&[(1, 1), (2, 2), (4, 3), (5, 4), (6, 5), (7, 6), (8, 7), (0x10, 6)]);

pub fn is_signed_encoding(dwarf: u64) -> bool {
    matches!(dwarf, 5 | 6)
}

pub const ADDRESS_SPACES: Pairs = Pairs(&[
    (0, StorageClass::Function as u32),
    (1, StorageClass::CrossWorkgroup as u32),
    (2, StorageClass::UniformConstant as u32),
    (3, StorageClass::Workgroup as u32),
    (4, StorageClass::Generic as u32),
]);

pub const OPENCL_C: u64 = 0x15;

/// The languages of `OpSource`. Any C counts as OpenCL C, and any C++ as C++ for OpenCL.
#[rustfmt::skip]
pub const LANGUAGES: Pairs = {
    const C: u32 = SourceLanguage::OpenCL_C as u32;
    const CPP: u32 = SourceLanguage::CPP_for_OpenCL as u32;
    Pairs(&[
        (OPENCL_C, C), (0x01, C), (0x02, C), (0x0c, C), (0x1d, C), (0x2c, C),
        (0x21, CPP), (0x04, CPP), (0x19, CPP), (0x1a, CPP), (0x2a, CPP), (0x2b, CPP), (0x30, CPP), (0x37, CPP),
        (0x38, CPP), (0x39, CPP), (0x3a, CPP),
        (0x21, SourceLanguage::OpenCL_CPP as u32), (0x21, SourceLanguage::SYCL as u32),
    ])
};

/// The languages that version 200 adds: Python, Julia, Rust and D, then the revisions of Fortran, C and C++.
#[rustfmt::skip]
pub const MORE_LANGUAGES: Pairs = Pairs(&[
    (0x14, 200), (0x1f, 201), (0x1c, 202), (0x13, 203),
    (0x07, 204), (0x08, 205), (0x0e, 206), (0x22, 207), (0x23, 208), (0x2d, 209),
    (0x02, 210), (0x0c, 211), (0x1d, 212), (0x2c, 213),
    (0x04, 214), (0x19, 215), (0x1a, 216), (0x21, 217), (0x2a, 218), (0x2b, 219),
]);

/// Each of SPIR-V's flags, with the field and the bit that LLVM keeps it in.
const FLAGS: [(DebugInfoFlags, Field, u64); 18] = [
    (DebugInfoFlags::FLAG_IS_PRIVATE, Field::Flags, 1),
    (DebugInfoFlags::FLAG_IS_PROTECTED, Field::Flags, 1 << 1),
    (DebugInfoFlags::FLAG_FWD_DECL, Field::Flags, flag::FORWARD_DECLARATION),
    (DebugInfoFlags::FLAG_ARTIFICIAL, Field::Flags, 1 << 6),
    (DebugInfoFlags::FLAG_EXPLICIT, Field::Flags, 1 << 7),
    (DebugInfoFlags::FLAG_PROTOTYPED, Field::Flags, 1 << 8),
    (DebugInfoFlags::FLAG_OBJECT_POINTER, Field::Flags, 1 << 10),
    (DebugInfoFlags::FLAG_STATIC_MEMBER, Field::Flags, flag::STATIC_MEMBER),
    (DebugInfoFlags::FLAG_L_VALUE_REFERENCE, Field::Flags, flag::LVALUE_REFERENCE),
    (DebugInfoFlags::FLAG_R_VALUE_REFERENCE, Field::Flags, flag::RVALUE_REFERENCE),
    (DebugInfoFlags::FLAG_TYPE_PASS_BY_VALUE, Field::Flags, 1 << 22),
    (DebugInfoFlags::FLAG_TYPE_PASS_BY_REFERENCE, Field::Flags, 1 << 23),
    (DebugInfoFlags::FLAG_IS_ENUM_CLASS, Field::Flags, 1 << 24),
    (DebugInfoFlags::FLAG_IS_LOCAL, Field::SpFlags, sp_flags::LOCAL_TO_UNIT),
    (DebugInfoFlags::FLAG_IS_DEFINITION, Field::SpFlags, sp_flags::DEFINITION),
    (DebugInfoFlags::FLAG_IS_OPTIMIZED, Field::SpFlags, sp_flags::OPTIMIZED),
    (DebugInfoFlags::FLAG_IS_LOCAL, Field::IsLocal, 1),
    (DebugInfoFlags::FLAG_IS_DEFINITION, Field::IsDefinition, 1),
];

/// SPIR-V has no reference types, only pointers with a flag.
const REFERENCES: [(u64, DebugInfoFlags); 2] = [
    (tag::REFERENCE, DebugInfoFlags::FLAG_L_VALUE_REFERENCE),
    (tag::RVALUE_REFERENCE, DebugInfoFlags::FLAG_R_VALUE_REFERENCE),
];

pub fn flags_of(node: &DebugNode) -> DebugInfoFlags {
    let set = FLAGS.iter().filter(|&&(_, field, bit)| node.int(field) & bit != 0).map(|row| row.0);
    set.chain(REFERENCES.iter().filter(|row| row.0 == node.int(Field::Tag)).map(|row| row.1)).collect()
}

/// Gives a node, which has its tag, those of `flags` that it can have.
pub fn set_flags(node: &mut DebugNode, mut flags: DebugInfoFlags) {
    if flags.is_empty() {
        return;
    }
    let references = REFERENCES[0].1 | REFERENCES[1].1;
    if node.kind == DebugKind::DerivedType && node.int(Field::Tag) == tag::POINTER {
        if let Some(row) = REFERENCES.iter().find(|row| flags.contains(row.1)) {
            node.set(Field::Tag, row.0);
        }
        flags -= references;
    } else if flags.contains(references) {
        flags -= references;
    }
    for (_, field, bit) in FLAGS.into_iter().filter(|row| flags.contains(row.0)) {
        if node.kind.has(field) {
            node.set(field, node.int(field) | bit);
        }
    }
}
