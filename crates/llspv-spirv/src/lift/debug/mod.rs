//! Lifts debug information: first every node outside the functions, then in each body its locations and the
//! values of its variables.
//!
//! Debug information never makes a translation fail. LLVM discards all of it for one fault, so each operand is
//! checked for what LLVM's verifier wants there, and whatever does not fit is left out.

mod aux_data;
mod nodes;
mod operands;
mod tracker;
mod types;
mod units;

use bstr::ByteSlice;
use llspv_grammar::{Instruction, Opcode};
use llspv_ir::debug::{DebugKind, DebugNode, Field};
use llspv_ir::{Md, Module, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::ids::{Def, Set};
use crate::DebugForm;
use crate::debug_info::expression::Expression;
use crate::debug_info::{DebugOp, Role};
pub use aux_data::{lift_aux_data, remove_repeated_attachments};
pub use tracker::Tracker;
pub use units::lift_debug_info;

/// A node that has been lifted.
#[derive(Clone, Copy)]
struct Entity {
    md: Md,
    role: Role,
    unit: Md,
    /// The subprogram that it is, or is in.
    function: Option<Md>,
    /// The path of its file.
    path: Symbol,
    /// The size of a type or a variable; zero if that is unknown.
    bits: u64,
    is_unsigned: bool,
}

/// A call that was inlined.
#[derive(Clone, Copy)]
struct Inlining {
    location: Md,
    /// The subprogram that the code ended up in.
    root: Md,
}

/// What bodies need of the module's debug information, mostly by id.
#[derive(Default)]
pub struct DebugInfo {
    /// `None` for what is left out, or is being lifted.
    entities: FxHashMap<u32, Option<Entity>>,
    inlinings: FxHashMap<u32, Option<Inlining>>,
    /// Each expression that the release of LLVM can hold, and its node.
    expressions: FxHashMap<u32, (Expression, Md)>,
    /// The subprogram of each `OpFunction`.
    subprograms: FxHashMap<u32, Entity>,
    /// The path in each `DebugSource`.
    paths: FxHashMap<u32, Symbol>,
    files: FxHashMap<Symbol, Md>,
}

/// A debug instruction.
#[derive(Clone, Copy)]
struct Record<'w> {
    version: DebugForm,
    instruction: u32,
    operands: &'w [u32],
}

impl<'w> Record<'w> {
    #[inline]
    fn of(source: &Source, instruction: &Instruction<'w>) -> Option<Self> {
        let (Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR, &[set, instruction, ref operands @ ..]) =
            (instruction.opcode, instruction.operands)
        else {
            return None;
        };
        let Def::Set(Set::Debug(version)) = source.ids.get(set) else { return None };
        Some(Self { version, instruction, operands })
    }

    fn op(&self) -> Option<DebugOp> {
        DebugOp::from_word(self.instruction)
    }

    /// An operand that is a literal in the OpenCL set; zero if it is no number.
    fn number(&self, module: &Module, source: &Source, word: u32) -> u32 {
        if !self.version.is_non_semantic() {
            return word;
        }
        constant(source, word).and_then(|it| module.as_int(it)?.try_into().ok()).unwrap_or(0)
    }
}

fn constant(source: &Source, id: u32) -> Option<llspv_ir::Const> {
    if let Def::Const(constant) = source.ids.get(id) { Some(constant) } else { None }
}

fn text(source: &Source, id: u32) -> Option<Symbol> {
    if let Def::String(text) = source.ids.get(id) { Some(text) } else { None }
}

fn new_file(module: &Module, path: Symbol) -> Md {
    let path = module.strings[path].as_bytes();
    let (directory, name) = match path.iter().rposition(|byte| b"/\\".contains(byte)) {
        Some(slash) if slash + 1 < path.len() => (&path[..slash.max(1)], &path[slash + 1..]),
        _ => (&[][..], path),
    };
    let file = DebugNode::new(DebugKind::File).with(Field::Filename, module.strings.intern(name));
    module.new_debug_node(file.with(Field::Directory, module.strings.intern(directory)))
}

/// Lifts the debug instructions that are outside functions.
struct Reader<'a, 'w> {
    module: &'a mut Module,
    source: &'a Source<'w>,
    records: FxHashMap<u32, Record<'w>>,
    info: DebugInfo,
    units: Vec<Entity>,
    dwarf_version: u32,
    /// The composite that each declaration stands for.
    definitions: FxHashMap<u32, u32>,
    /// Composites and the ids of their members, which may refer back to them and so come later.
    unfinished: Vec<(Md, &'w [u32])>,
    /// The items of units' and subprograms' lists, each after its owner and field.
    listed: Vec<(Md, Field, Md)>,
    /// The argument numbers that each subprogram's variables have taken.
    arguments: FxHashSet<(Md, u32)>,
    depth: usize,
}
