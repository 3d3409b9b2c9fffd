//! The IR that both directions of llspv share. This crate is internal: use `llspv` instead.
//!
//! The IR is LLVM's, less what a kernel cannot use, plus SPIR-V's own operations. Readers make a
//! [`Module`] that says what their input said; passes then move it towards the other side.
//!
//! # Data
//!
//! Everything is a 32-bit id into a table. The module's tables ([`Strings`], [`Types`], constants,
//! metadata, functions, globals) only grow, and grow through a shared reference, so a pass holds
//! `&Module` beside `&mut Body` and makes types and constants as it goes. Bodies may be worked on in
//! parallel, so **the number of a type, constant, string or metadata node never decides output order**;
//! a pass that adds functions or globals runs on one thread, or [sorts](Module::sort_functions) them afterwards.
//!
//! A [`Body`] owns its instructions and blocks. There are no use-lists: a pass calls [`Body::rewrite`],
//! which rebuilds each block through a [`Builder`] and applies the replacements in one sweep.
//!
//! # Pointers
//!
//! Every pointer type has a pointee, and LLVM's opaque `ptr` is a pointer to `i8`. Until
//! [`pointees::assign`] has run, a pointee is only evidence: pointers into one address space are
//! interchangeable ([`Types::agree`]), and no pass needs casts to keep them in step. That pass then
//! makes the module strictly typed, as SPIR-V and LLVM up to 15 want it.
//!
//! # Builtins
//!
//! A builtin is an operation, not a call: [`Op::Spirv`], [`Op::OpenCl`], [`Op::BuiltIn`] or
//! [`Op::Intrinsic`]. Handles (images, events, queues) are [`TypeKind::Target`] types named as LLVM 17
//! names them. What SPIR-V says through decorations and execution modes is held as such
//! ([`Decorated`], [`Mode`]), whichever metadata convention it came in.
//!
//! # Analyses
//!
//! Passes share those in [`analysis`] and [`cfg`](mod@cfg). [`Module::print`] shows a module, and [`verify`] checks one.

pub mod analysis;
mod attributes;
mod bodies;
mod body;
mod builder;
pub mod cfg;
mod classes;
mod computed;
mod constant;
pub mod debug;
mod display;
mod error;
mod expansion;
mod id_map;
mod instruction;
mod intrinsic;
mod kinds;
mod layout;
pub mod limits;
mod memory_semantics;
mod metadata;
mod module;
mod near_hash;
mod notes;
mod origins;
pub mod parallel;
pub mod pointees;
mod print;
mod remap;
mod remedy;
mod rewrite;
mod search;
mod spirv_facts;
mod tables;
mod type_id;
mod types;
mod value;
mod verify;
pub mod wrappers;

pub use attributes::{Attributes, Attrs, FunctionFlags, Slot, ValueAttributes, ValueFlags};
pub use bodies::Bodies;
pub use body::{Block, Body, Inst};
pub use builder::Builder;
pub use classes::{Class, Classes};
pub use constant::{Const, ConstExpr, ConstKind, Constant, InlineAsm};
pub use error::{Error, ErrorKind, Pos, Result};
pub use id_map::IdMap;
pub use instruction::{
    Access, BinaryOp, CallingConvention, CastOp, Flags, FloatPredicate, Instruction, IntPredicate, Op,
    Ordering, RmwOp, SyncScope,
};
pub use intrinsic::{Intrinsic, Overload, intrinsic_stem};
pub use kinds::Kinds;
pub use layout::{Align, DataLayout};
pub use metadata::{Attachment, Location, Md, Metadata};
pub use module::{FuncId, Function, Global, GlobalId, GlobalKind, Linkage, Module};
pub use near_hash::NearHash;
pub use remedy::Remedy;
pub use rewrite::Edit;
pub use spirv_facts::{Decorated, Literal, Mode, SpirvFacts};
pub use tables::{Strings, Symbol, Table};
pub use type_id::Type;
pub use typed_index_collections::TiVec;
pub use types::{AddressSpace, FloatKind, Signature, Struct, TargetType, TypeKind, Types};
pub use value::{Operands, Value, ValueKind};
pub use verify::{verify, verify_between_passes, verify_body_between_passes, verify_operations};
