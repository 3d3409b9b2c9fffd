//! Debug information, as LLVM's `!DI…` nodes hold it.
//!
//! A [`DebugNode`] is a kind and a few [`Field`]s. One table, [`DebugKind::fields`], says which fields
//! each kind has, and [`Field::ty`] what each holds; every reader and writer works from those.
//!
//! ```
//! use llspv_ir::Module;
//! use llspv_ir::debug::{DebugKind, DebugNode, Field};
//!
//! let module = Module::default();
//! let name = module.strings.intern("int");
//! let int = DebugNode::new(DebugKind::BasicType).with(Field::Name, name).with(Field::Size, 32u32);
//! let int = module.new_debug_node(int);
//! assert_eq!(module.debug_node(int).map(|node| node.int(Field::Size)), Some(32));
//! ```
//!
//! Nodes have today's form whatever release they came from: a subprogram's `isLocal`, `isDefinition`,
//! `isOptimized` and `virtuality` are its [`Field::SpFlags`], and its `variables` are
//! [`Field::RetainedNodes`]. Locations and expressions are [`Metadata`] variants of their own.

use crate::instruction::keywords;
use crate::{Md, Metadata, Module, Symbol};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct DebugNode {
    pub kind: DebugKind,
    pub distinct: bool,
    /// One for each of the kind's [fields](DebugKind::fields).
    values: Box<[FieldValue]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FieldValue {
    Absent,
    /// A number, a boolean, an enumerant or a mask. A signed number is in two's complement.
    Int(u64),
    String(Symbol),
    Node(Md),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FieldType {
    Node,
    String,
    Bool,
    Unsigned,
    Signed,
    /// An unsigned number for which zero differs from absence.
    Optional,
    /// A count of bits, or a node that computes it.
    Size,
    /// A signed number, for which zero differs from absence, or a node.
    Bound,
    /// One of the values that DWARF or LLVM names.
    Named(Vocabulary),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Vocabulary {
    Tag,
    Encoding,
    Language,
    LanguageName,
    CallingConvention,
    MacroKind,
    EmissionKind,
    NameTableKind,
    ChecksumKind,
    Flags,
    SpFlags,
}

macro_rules! fields {
    ($($ty:expr => { $($variant:ident = $keyword:literal),+ $(,)? })+) => {
        keywords!(Field { $($($variant = $keyword,)+)+ });

        impl Field {
            pub fn ty(self) -> FieldType {
                use {FieldType::*, Vocabulary as V};
                match self { $($(Self::$variant)|+ => $ty,)+ }
            }
        }
    };
}

fields! {
    Node => {
        Scope = "scope", File = "file", Type = "type", BaseType = "baseType", Elements = "elements",
        Types = "types", Unit = "unit", Declaration = "declaration", TemplateParams = "templateParams",
        RetainedNodes = "retainedNodes", RetainedTypes = "retainedTypes", Enums = "enums", Globals = "globals",
        Imports = "imports", Macros = "macros", Nodes = "nodes", Entity = "entity", Var = "var", Expr = "expr",
        ExtraData = "extraData", VtableHolder = "vtableHolder", ContainingType = "containingType",
        ThrownTypes = "thrownTypes", Annotations = "annotations", Discriminant = "discriminator",
        DataLocation = "dataLocation", Associated = "associated", Allocated = "allocated",
        StringLength = "stringLength", StringLengthExpression = "stringLengthExpression",
        StringLocationExpression = "stringLocationExpression", TemplateValue = "value",
    }
    String => {
        Name = "name", LinkageName = "linkageName", Filename = "filename", Directory = "directory",
        Checksum = "checksum", Source = "source", Producer = "producer", CommandLine = "flags",
        SplitDebugFilename = "splitDebugFilename", Sysroot = "sysroot", Sdk = "sdk", Identifier = "identifier",
        TargetFuncName = "targetFuncName", ConfigMacros = "configMacros", IncludePath = "includePath",
        ApiNotes = "apinotes", MacroValue = "value",
    }
    Bool => {
        IsOptimized = "isOptimized", IsLocal = "isLocal", IsDefinition = "isDefinition",
        IsUnsigned = "isUnsigned", IsDecl = "isDecl", Defaulted = "defaulted", ExportSymbols = "exportSymbols",
        SplitDebugInlining = "splitDebugInlining", DebugInfoForProfiling = "debugInfoForProfiling",
        RangesBaseAddress = "rangesBaseAddress",
    }
    Unsigned => {
        Line = "line", Column = "column", ScopeLine = "scopeLine", Align = "align", Arg = "arg",
        RuntimeVersion = "runtimeVersion", DwoId = "dwoId", VirtualIndex = "virtualIndex",
        Discriminator = "discriminator", LanguageVersion = "sourceLanguageVersion",
    }
    Signed => { Value = "value", ThisAdjustment = "thisAdjustment" }
    Optional => { AddressSpace = "dwarfAddressSpace" }
    Size => { Size = "size", Offset = "offset" }
    Bound => { Count = "count", LowerBound = "lowerBound", UpperBound = "upperBound", Stride = "stride", Rank = "rank" }
    Named(V::Tag) => { Tag = "tag" }
    Named(V::Encoding) => { Encoding = "encoding" }
    Named(V::Language) => { Language = "language", RuntimeLang = "runtimeLang" }
    Named(V::LanguageName) => { LanguageName = "sourceLanguageName" }
    Named(V::CallingConvention) => { CallingConvention = "cc" }
    Named(V::MacroKind) => { MacroKind = "type" }
    Named(V::EmissionKind) => { EmissionKind = "emissionKind" }
    Named(V::NameTableKind) => { NameTableKind = "nameTableKind" }
    Named(V::ChecksumKind) => { ChecksumKind = "checksumkind" }
    Named(V::Flags) => { Flags = "flags" }
    Named(V::SpFlags) => { SpFlags = "spFlags" }
}

macro_rules! kinds {
    ($($variant:ident = $keyword:literal [$($field:ident)*])+) => {
        keywords!(DebugKind { $($variant = $keyword,)+ });

        impl DebugKind {
            /// The fields that such a node may have, in the order in which LLVM prints them.
            pub const fn fields(self) -> &'static [Field] {
                match self { $(Self::$variant => &[$(Field::$field),*],)+ }
            }
        }
    };
}

kinds! {
    CompileUnit = "DICompileUnit" [
        Language LanguageName LanguageVersion File Producer IsOptimized CommandLine RuntimeVersion
        SplitDebugFilename EmissionKind Enums RetainedTypes Globals Imports Macros DwoId SplitDebugInlining
        DebugInfoForProfiling NameTableKind RangesBaseAddress Sysroot Sdk
    ]
    File = "DIFile" [Filename Directory ChecksumKind Checksum Source]
    BasicType = "DIBasicType" [Tag Name Size Align Encoding Flags]
    StringType = "DIStringType" [
        Tag Name StringLength StringLengthExpression StringLocationExpression Size Align Encoding
    ]
    DerivedType = "DIDerivedType" [
        Tag Name Scope File Line BaseType Size Align Offset Flags ExtraData AddressSpace Annotations
    ]
    CompositeType = "DICompositeType" [
        Tag Name Scope File Line BaseType Size Align Offset Flags Elements RuntimeLang VtableHolder
        TemplateParams Identifier Discriminant DataLocation Associated Allocated Rank Annotations
    ]
    SubroutineType = "DISubroutineType" [Flags CallingConvention Types]
    Subrange = "DISubrange" [Count LowerBound UpperBound Stride]
    GenericSubrange = "DIGenericSubrange" [Count LowerBound UpperBound Stride]
    Enumerator = "DIEnumerator" [Name Value IsUnsigned]
    Subprogram = "DISubprogram" [
        Name LinkageName Scope File Line Type ScopeLine ContainingType VirtualIndex ThisAdjustment Flags
        SpFlags Unit TemplateParams Declaration RetainedNodes ThrownTypes Annotations TargetFuncName
    ]
    LexicalBlock = "DILexicalBlock" [Scope File Line Column]
    LexicalBlockFile = "DILexicalBlockFile" [Scope File Discriminator]
    Namespace = "DINamespace" [Name Scope ExportSymbols]
    Module = "DIModule" [Scope Name ConfigMacros IncludePath ApiNotes File Line IsDecl]
    CommonBlock = "DICommonBlock" [Scope Declaration Name File Line]
    TemplateTypeParameter = "DITemplateTypeParameter" [Name Type Defaulted]
    TemplateValueParameter = "DITemplateValueParameter" [Tag Name Type Defaulted TemplateValue]
    GlobalVariable = "DIGlobalVariable" [
        Name LinkageName Scope File Line Type IsLocal IsDefinition Declaration TemplateParams Align Annotations
    ]
    GlobalVariableExpression = "DIGlobalVariableExpression" [Var Expr]
    LocalVariable = "DILocalVariable" [Name Arg Scope File Line Type Flags Align Annotations]
    Label = "DILabel" [Scope Name File Line]
    ImportedEntity = "DIImportedEntity" [Tag Name Scope Entity File Line Elements]
    Macro = "DIMacro" [MacroKind Line Name MacroValue]
    MacroFile = "DIMacroFile" [MacroKind Line File Nodes]
}

/// Where each field is among those of each kind; out of range if the kind lacks it.
static PLACES: [[u8; Field::ALL.len()]; DebugKind::ALL.len()] = {
    let (mut places, mut kind) = ([[u8::MAX; _]; _], 0);
    while kind < places.len() {
        let (fields, mut place) = (DebugKind::ALL[kind].fields(), 0);
        while place < fields.len() {
            places[kind][fields[place] as usize] = place as u8;
            place += 1;
        }
        kind += 1;
    }
    places
};

impl DebugKind {
    #[inline]
    pub fn has(self, field: Field) -> bool {
        self.place_of(field) < self.fields().len()
    }

    #[inline]
    fn place_of(self, field: Field) -> usize {
        PLACES[self as usize][field as usize].into()
    }
}

/// The bits of [`Field::SpFlags`].
pub mod sp_flags {
    pub const VIRTUAL: u64 = 1;
    pub const PURE_VIRTUAL: u64 = 1 << 1;
    pub const LOCAL_TO_UNIT: u64 = 1 << 2;
    pub const DEFINITION: u64 = 1 << 3;
    pub const OPTIMIZED: u64 = 1 << 4;
}

impl DebugNode {
    /// A node with no fields but the tag that its kind implies, if it does.
    pub fn new(kind: DebugKind) -> Self {
        let node =
            Self { kind, distinct: false, values: vec![FieldValue::Absent; kind.fields().len()].into() };
        match kind {
            DebugKind::BasicType => node.with(Field::Tag, 0x24u32),
            DebugKind::StringType => node.with(Field::Tag, 0x12u32),
            DebugKind::TemplateValueParameter => node.with(Field::Tag, 0x30u32),
            DebugKind::MacroFile => node.with(Field::MacroKind, 3u32),
            _ => node,
        }
    }

    /// Compile units and the definitions of subprograms must be distinct, and so should scopes be.
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    pub fn with(mut self, field: Field, value: impl Into<FieldValue>) -> Self {
        self.set(field, value);
        self
    }

    /// Sets a field. An empty string unsets it, and so does zero unless its [`FieldType`] says otherwise.
    #[inline]
    pub fn set(&mut self, field: Field, value: impl Into<FieldValue>) {
        debug_assert!(self.kind.has(field), "{:?} has no {field:?}", self.kind);
        let value = value.into();
        let is_set = match value {
            FieldValue::Absent | FieldValue::String(Symbol::EMPTY) => false,
            FieldValue::Int(0) => matches!(field.ty(), FieldType::Optional | FieldType::Bound),
            _ => true,
        };
        if let Some(held) = self.values.get_mut(self.kind.place_of(field)) {
            *held = if is_set { value } else { FieldValue::Absent };
        }
    }

    #[inline]
    pub fn get(&self, field: Field) -> FieldValue {
        self.values.get(self.kind.place_of(field)).copied().unwrap_or(FieldValue::Absent)
    }

    /// What each of the kind's [fields](DebugKind::fields) holds.
    pub fn values(&self) -> &[FieldValue] {
        &self.values
    }

    /// A number, enumerant or mask; zero if the field holds none.
    #[inline]
    pub fn int(&self, field: Field) -> u64 {
        if let FieldValue::Int(value) = self.get(field) { value } else { 0 }
    }

    pub fn flag(&self, field: Field) -> bool {
        self.int(field) != 0
    }

    /// A string; empty if the field holds none.
    pub fn string(&self, field: Field) -> Symbol {
        if let FieldValue::String(text) = self.get(field) { text } else { Symbol::EMPTY }
    }

    pub fn node(&self, field: Field) -> Option<Md> {
        if let FieldValue::Node(node) = self.get(field) { Some(node) } else { None }
    }

    /// Every node that a field refers to.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Md> {
        self.values
            .iter()
            .filter_map(|&value| if let FieldValue::Node(node) = value { Some(node) } else { None })
    }
}

macro_rules! field_values {
    ($($value:ident: $ty:ty => $made:expr,)+) => {
        $(impl From<$ty> for FieldValue {
            fn from($value: $ty) -> Self {
                $made
            }
        })+
    };
}

field_values! {
    value: u64 => Self::Int(value),
    value: u32 => Self::Int(value.into()),
    value: i64 => Self::Int(value as u64),
    value: bool => Self::Int(value.into()),
    text: Symbol => Self::String(text),
    node: Md => Self::Node(node),
    node: Option<Md> => node.map_or(Self::Absent, Self::Node),
}

impl Module {
    pub fn new_debug_node(&self, node: DebugNode) -> Md {
        self.metadata.push(Metadata::Debug(Box::new(node)))
    }

    pub fn debug_node(&self, node: Md) -> Option<&DebugNode> {
        match &self.metadata[node] {
            Metadata::Debug(node) => Some(node),
            _ => None,
        }
    }
}
