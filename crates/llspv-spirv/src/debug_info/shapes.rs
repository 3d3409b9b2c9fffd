//! Which instruction stands for which node, and which of the node's fields each operand holds.

use llspv_ir::debug::{DebugKind, DebugNode, Field, sp_flags};

use super::DebugOp;
use super::vocabulary::{flag, tag};
use crate::DebugForm;

/// One operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Text(Field),
    /// A literal, or in the non-semantic sets a 32-bit constant.
    Number(Field),
    /// A size or an offset, which is a constant in every set.
    Bits(Field),
    Type(Field),
    /// The base type, where only a basic type may stand.
    BasicType,
    /// The type of a function.
    Signature,
    Source,
    Parent,
    Flags,
    Encoding,
    /// The position of the node's tag among those of its [`Shape`].
    Tag,
    /// A pointer's storage class.
    Space,
    /// What is imported.
    Entity,
    /// A number that LLVM lacks, mostly a column.
    Zero,
    /// The same, in the non-semantic sets alone.
    ShaderZero,
    /// What no field holds: a global's variable, or a template parameter's value.
    Subject,
    /// The same, in the OpenCL set alone: a member's composite, or a function's `OpFunction`.
    OpenClSubject,
}

pub struct Shape {
    pub instruction: u32,
    pub kind: DebugKind,
    /// The DWARF tags that such a node may have, if its kind has any.
    pub tags: &'static [u64],
    slots: &'static [Slot],
}

impl Shape {
    /// The operands that every such instruction has. Lists and optional operands follow them.
    pub fn slots(&self, version: DebugForm) -> impl Iterator<Item = Slot> + use<> {
        let absent = if version.is_non_semantic() { Slot::OpenClSubject } else { Slot::ShaderZero };
        self.slots.iter().copied().filter(move |&slot| slot != absent)
    }
}

macro_rules! roles {
    ($($role:ident: $instruction:expr, $kind:ident [$($tag:ident)*] => $slots:expr;)+) => {
        /// A thing that both sides can describe.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Role { $($role),+ }

        impl Role {
            /// The first role that a node of this kind and tag fits.
            fn of_kind(kind: DebugKind, tag: u64) -> Option<Self> {
                let fits = |tags: &[u64]| tags.is_empty() || tags.contains(&tag);
                $(if kind == DebugKind::$kind && fits(&[$(tag::$tag),*]) { return Some(Self::$role); })+
                None
            }

            /// Of two roles that share an instruction, the first.
            pub fn of_instruction(number: u32) -> Option<Self> {
                use DebugOp::*;
                $(if number == $instruction as u32 { return Some(Self::$role); })+
                None
            }

            pub fn shape(self) -> &'static Shape {
                use {DebugOp::*, Slot::*};
                const NAME: Slot = Text(Field::Name);
                const LINKAGE: Slot = Text(Field::LinkageName);
                const LINE: Slot = Number(Field::Line);
                const SIZE: Slot = Bits(Field::Size);
                const OFFSET: Slot = Bits(Field::Offset);
                const BASE: Slot = Type(Field::BaseType);
                const TYPE: Slot = Type(Field::Type);
                match self {
                    $(Self::$role => &Shape {
                        instruction: $instruction as u32,
                        kind: DebugKind::$kind,
                        tags: &[$(tag::$tag),*],
                        slots: &$slots,
                    },)+
                }
            }
        }
    };
}

/// Only version 200, which has no published grammar, has this instruction.
const DEBUG_MODULE: u16 = 200;

roles! {
    Unit: DebugCompilationUnit, CompileUnit [] => [];
    Basic: DebugTypeBasic, BasicType [BASE_TYPE UNSPECIFIED_TYPE] => [NAME, SIZE, Encoding, ShaderZero];
    Pointer: DebugTypePointer, DerivedType [POINTER REFERENCE RVALUE_REFERENCE] => [BASE, Space, Flags];
    Qualifier: DebugTypeQualifier, DerivedType [CONST VOLATILE RESTRICT ATOMIC] => [BASE, Tag];
    Array: DebugTypeArray, CompositeType [ARRAY] => [BASE];
    Vector: DebugTypeVector, CompositeType [ARRAY] => [BasicType];
    Typedef: DebugTypedef, DerivedType [TYPEDEF] => [NAME, BasicType, Source, LINE, Zero, Parent];
    Signature: DebugTypeFunction, SubroutineType [] => [Flags];
    Enum: DebugTypeEnum, CompositeType [ENUMERATION] => [NAME, BASE, Source, LINE, Zero, Parent, SIZE, Flags];
    Composite: DebugTypeComposite, CompositeType [CLASS STRUCTURE UNION] =>
        [NAME, Tag, Source, LINE, Zero, Parent, Text(Field::Identifier), SIZE, Flags];
    MemberPointer: DebugTypePtrToMember, DerivedType [MEMBER_POINTER] => [BASE, Type(Field::ExtraData)];
    Member: DebugTypeMember, DerivedType [MEMBER VARIABLE] =>
        [NAME, BASE, Source, LINE, Zero, OpenClSubject, OFFSET, SIZE, Flags];
    Inheritance: DebugTypeInheritance, DerivedType [INHERITANCE] => [OpenClSubject, BASE, OFFSET, SIZE, Flags];
    TypeParameter: DebugTypeTemplateParameter, TemplateTypeParameter [] => [NAME, TYPE, Subject, Source, Zero, Zero];
    ValueParameter: DebugTypeTemplateParameter, TemplateValueParameter [TEMPLATE_VALUE] =>
        [NAME, TYPE, Subject, Source, Zero, Zero];
    Global: DebugGlobalVariable, GlobalVariable [] => [NAME, TYPE, Source, LINE, Zero, Parent, LINKAGE, Subject, Flags];
    Declaration: DebugFunctionDeclaration, Subprogram [] => [NAME, Signature, Source, LINE, Zero, Parent, LINKAGE, Flags];
    Function: DebugFunction, Subprogram [] =>
        [NAME, Signature, Source, LINE, Zero, Parent, LINKAGE, Flags, Number(Field::ScopeLine), OpenClSubject];
    Block: DebugLexicalBlock, LexicalBlock [] => [Source, LINE, Number(Field::Column), Parent];
    Namespace: DebugLexicalBlock, Namespace [] => [Source, Zero, Zero, Parent, NAME];
    Local: DebugLocalVariable, LocalVariable [] => [NAME, TYPE, Source, LINE, Zero, Parent, Flags];
    Import: DebugImportedEntity, ImportedEntity [IMPORTED_MODULE IMPORTED_DECLARATION] =>
        [NAME, Tag, Source, Entity, LINE, Zero, Parent];
    Module: DEBUG_MODULE, Module [] => [
        NAME, Source, LINE, Parent, Text(Field::ConfigMacros), Text(Field::IncludePath), Text(Field::ApiNotes),
        Number(Field::IsDecl)
    ];
}

impl Role {
    pub fn of_node(node: &DebugNode) -> Option<Self> {
        let tag = node.int(Field::Tag);
        Some(match Self::of_kind(node.kind, tag)? {
            Self::Array if node.int(Field::Flags) & flag::VECTOR != 0 => Self::Vector,
            Self::Declaration if node.int(Field::SpFlags) & sp_flags::DEFINITION != 0 => Self::Function,
            role => role,
        })
    }

    pub fn is_type(self) -> bool {
        (Self::Basic as u8..=Self::MemberPointer as u8).contains(&(self as u8))
    }

    /// Whether it may be another's parent.
    pub fn is_scope(self) -> bool {
        matches!(self, Self::Unit | Self::Composite | Self::Namespace) || self.is_local_scope()
    }

    /// Whether code may be in it.
    pub fn is_local_scope(self) -> bool {
        matches!(self, Self::Function | Self::Block)
    }
}
