//! Where the record of each kind of debug node has its fields.
//!
//! A record starts with a header, whose lowest bit says that the node is distinct and whose other bits tell
//! versions apart. Releases add fields at the end, so a short record simply lacks some.

use llspv_ir::debug::{DebugKind, Field};

pub(super) const CODES: [(u64, DebugKind); 25] = {
    use DebugKind::*;
    [
        (13, Subrange),
        (14, Enumerator),
        (15, BasicType),
        (16, File),
        (17, DerivedType),
        (18, CompositeType),
        (19, SubroutineType),
        (20, CompileUnit),
        (21, Subprogram),
        (22, LexicalBlock),
        (23, LexicalBlockFile),
        (24, Namespace),
        (25, TemplateTypeParameter),
        (26, TemplateValueParameter),
        (27, GlobalVariable),
        (28, LocalVariable),
        (31, ImportedEntity),
        (32, Module),
        (33, Macro),
        (34, MacroFile),
        (37, GlobalVariableExpression),
        (40, Label),
        (41, StringType),
        (44, CommonBlock),
        (45, GenericSubrange),
    ]
};

/// Header bits of an enumerator.
pub(super) const IS_UNSIGNED: u64 = 2;
pub(super) const IS_WIDE: u64 = 4;
/// A header bit of a namespace.
pub(super) const EXPORTS_SYMBOLS: u64 = 2;
/// A header bit of a subprogram.
pub(super) const HAS_SP_FLAGS: u64 = 4;
/// Set in a compile unit's language if that is a `DW_LNAME_…`.
pub(super) const IS_LANGUAGE_NAME: u64 = 1 << 63;

/// A list of fields, in which `_` is a number that the table does not explain.
macro_rules! layout {
    ($($field:tt)*) => { &[$(slot!($field)),*] };
}

macro_rules! slot {
    (_) => {
        None
    };
    ($field:ident) => {
        Some(Field::$field)
    };
}

/// The fields after the header, in a record of `len` numbers.
pub(super) fn layout(kind: DebugKind, header: u64, len: usize) -> &'static [Option<Field>] {
    use DebugKind as K;
    let version = header >> 1;
    match kind {
        K::Subrange if version == 0 => layout![],
        K::Subrange if version == 1 => layout![Count],
        K::Subrange | K::GenericSubrange => layout![Count LowerBound UpperBound Stride],
        K::Enumerator => layout![_ Name],
        K::BasicType => layout![Tag Name Size Align Encoding Flags],
        K::File => layout![Filename Directory ChecksumKind Checksum Source],
        K::DerivedType => layout![
            Tag Name File Line Scope BaseType Size Align Offset Flags ExtraData AddressSpace Annotations
        ],
        K::CompositeType => layout![
            Tag Name File Line Scope BaseType Size Align Offset Flags Elements RuntimeLang VtableHolder
            TemplateParams Identifier Discriminant DataLocation Associated Allocated Rank Annotations
        ],
        K::SubroutineType => layout![Flags Types CallingConvention],
        K::CompileUnit => layout![
            Language File Producer IsOptimized CommandLine RuntimeVersion SplitDebugFilename EmissionKind Enums
            RetainedTypes _ Globals Imports DwoId Macros SplitDebugInlining DebugInfoForProfiling NameTableKind
            RangesBaseAddress Sysroot Sdk LanguageVersion
        ],
        K::Subprogram if header & HAS_SP_FLAGS != 0 => layout![
            Scope Name LinkageName File Line Type ScopeLine ContainingType SpFlags VirtualIndex Flags Unit
            TemplateParams Declaration RetainedNodes ThisAdjustment ThrownTypes Annotations TargetFuncName
        ],
        K::Subprogram if version == 1 => layout![
            Scope Name LinkageName File Line Type _ _ ScopeLine ContainingType _ VirtualIndex Flags _ Unit
            TemplateParams Declaration RetainedNodes ThisAdjustment ThrownTypes
        ],
        K::Subprogram => {
            layout![Scope Name LinkageName File Line Type _ _ ScopeLine ContainingType _ VirtualIndex Flags]
        }
        K::LexicalBlock => layout![Scope File Line Column],
        K::LexicalBlockFile => layout![Scope File Discriminator],
        K::Namespace if len == 5 => layout![Scope _ Name],
        K::Namespace => layout![Scope Name],
        K::TemplateTypeParameter => layout![Name Type Defaulted],
        K::TemplateValueParameter if len == 5 => layout![Tag Name Type TemplateValue],
        K::TemplateValueParameter => layout![Tag Name Type Defaulted TemplateValue],
        K::GlobalVariable if version < 2 => {
            layout![Scope Name LinkageName File Line Type IsLocal IsDefinition _ Declaration Align]
        }
        K::GlobalVariable => layout![
            Scope Name LinkageName File Line Type IsLocal IsDefinition Declaration TemplateParams Align Annotations
        ],
        K::LocalVariable if version == 0 && len > 8 => layout![_ Scope Name File Line Type Arg Flags],
        K::LocalVariable => layout![Scope Name File Line Type Arg Flags Align Annotations],
        K::ImportedEntity => layout![Tag Scope Entity Line Name File Elements],
        K::Module if len < 8 => layout![Scope Name ConfigMacros IncludePath],
        K::Module => layout![File Scope Name ConfigMacros IncludePath ApiNotes Line IsDecl],
        K::Macro => layout![MacroKind Line Name MacroValue],
        K::MacroFile => layout![MacroKind Line File Nodes],
        K::GlobalVariableExpression => layout![Var Expr],
        K::Label => layout![Scope Name File Line],
        K::StringType if len == 8 => {
            layout![Tag Name StringLength StringLengthExpression Size Align Encoding]
        }
        K::StringType => {
            layout![Tag Name StringLength StringLengthExpression StringLocationExpression Size Align Encoding]
        }
        K::CommonBlock => layout![Scope Declaration Name File Line],
    }
}

/// Whether sizes and offsets are nodes, as they are from LLVM 21, and not numbers.
pub(super) fn sizes_are_nodes(kind: DebugKind, header: u64) -> bool {
    header & if kind == DebugKind::CompositeType { 4 } else { 2 } != 0
}

/// The header of a record whose layout every release from 14 on reads. The caller adds the bit for `distinct`.
pub(super) fn written_header(kind: DebugKind) -> u64 {
    match kind {
        DebugKind::CompositeType | DebugKind::SubroutineType | DebugKind::LocalVariable => 2,
        DebugKind::Subrange | DebugKind::GlobalVariable => 4,
        DebugKind::Subprogram => HAS_SP_FLAGS | 2,
        DebugKind::Enumerator => IS_WIDE,
        _ => 0,
    }
}
