//! Debug information.
//!
//! A function's [`Code`](super::code::Code) only has a [`Mark`] wherever its place in the source or a variable
//! changes. The linker turns those into instructions, describing each node when it is first needed.
//!
//! Debug information never makes a translation fail or its output invalid. What is malformed, nested beyond
//! the limit or not expressible within `spirv-val`'s rules is left out, or described more loosely.

mod aux_data;
mod locations;
mod marks;
mod nodes;
mod operands;
mod types;
mod units;

use std::collections::VecDeque;

use llspv_grammar::{Extension, Opcode, Profile};
use llspv_ir::debug::DebugKind;
use llspv_ir::{FuncId, IdMap, Md, Module, Result, Symbol, Type};
use rustc_hash::FxHashMap;

use super::linker::{Id, Linker};
use super::sections::Section;
use super::word::Word;
use crate::DebugForm;
use crate::debug_info::expression::{Expression, Step};
use crate::debug_info::{DebugOp, Role};
pub use marks::{Mark, Marker};

/// The longest list of operands that is written; an instruction cannot hold many more.
const LIST_LENGTH: usize = 65_000;

#[derive(Clone, Copy)]
pub struct DebugOptions {
    pub version: DebugForm,
    /// Whether expressions may use the operations that only `llvm-spirv` and llspv read.
    pub extra_operations: bool,
    /// Whether attributes and metadata go into `NonSemantic.AuxData`.
    pub aux_data: bool,
}

impl DebugOptions {
    /// Asking for something non-semantic allows the extension that it needs.
    pub fn widen(self, mut profile: Profile) -> Profile {
        if self.aux_data || self.version.is_non_semantic() {
            profile.allowed.insert(Extension::KhrNonSemanticInfo);
        }
        profile
    }
}

/// Something that has been described.
#[derive(Clone, Copy)]
struct Entity {
    id: Id,
    role: Role,
    /// The `DebugFunction` that a local scope or variable is in.
    function: Option<Id>,
    /// The basic type that a type is, or is a name for.
    basic: Option<Id>,
    can_be_inherited: bool,
}

impl Entity {
    fn new(id: Id, role: Role) -> Self {
        Self { id, role, function: None, basic: None, can_be_inherited: false }
    }
}

#[derive(Clone, Copy)]
enum Progress {
    /// A scope whose operands are being described.
    Open,
    Done(Option<Entity>),
}

/// What is described later, so that cycles end and chains need no deep stack.
#[derive(Clone, Copy)]
enum Task {
    Node(Md),
    /// A member whose composite has named it already.
    Member {
        node: Md,
        composite: Id,
        id: Id,
    },
    TemplateParameters {
        node: Md,
        target: Id,
    },
}

/// What the linker knows of the debug information that it has written.
#[derive(Default)]
pub struct DebugState {
    sets: [Option<Id>; 2],
    aux_set: Option<Id>,
    none: Option<Id>,
    void: Option<Id>,
    dwarf_version: Option<u64>,
    /// The compilation unit of whatever names none.
    unit: Option<Entity>,
    /// The function that each subprogram describes.
    functions: FxHashMap<Md, FuncId>,
    nodes: IdMap<Md, Progress>,
    /// Composites without their members, for references from within them.
    declarations: FxHashMap<Md, Entity>,
    /// The name that a `typedef` lends to an anonymous type.
    borrowed_names: FxHashMap<Md, Symbol>,
    /// Each `DebugInlinedAt`, with the function that it is in.
    inlinings: FxHashMap<Md, Option<(Id, Id)>>,
    strings: IdMap<Symbol, Id>,
    /// Each file's path and its `DebugSource`.
    files: FxHashMap<Option<Md>, (Id, Id)>,
    expressions: FxHashMap<Expression, Id>,
    /// The `DebugExpression` of each node that has been written as it is.
    expression_nodes: FxHashMap<Md, Id>,
    steps: FxHashMap<Step, Id>,
    /// How often each long list has been read.
    list_reads: FxHashMap<Md, u8>,
    tasks: VecDeque<(Task, Option<Entity>)>,
    depth: usize,
    cursor: locations::Cursor,
}

/// The compile units, of which a module with debug information has at least one.
fn units(module: &Module) -> impl Iterator<Item = Md> {
    let listed = module.named_md("llvm.dbg.cu").unwrap_or_default().iter().copied();
    listed.filter(|&unit| module.debug_node(unit).is_some_and(|node| node.kind == DebugKind::CompileUnit))
}

impl Linker<'_> {
    fn debug_version(&self) -> DebugForm {
        self.options.debug_info.version
    }

    /// Arrays and inlinings are always of version 100: `spirv-val` refuses their forms in version 200, and
    /// drivers read no other form there, but both follow the set that each instruction names.
    #[inline]
    fn debug_set(&mut self, instruction: u32) -> Result<Id> {
        let differs = [DebugOp::DebugTypeArray as u32, DebugOp::DebugInlinedAt as u32].contains(&instruction);
        let (index, version) = match self.debug_version() {
            DebugForm::Shader200 if differs => (1, DebugForm::Shader100),
            version => (0, version),
        };
        if let Some(set) = self.debug.sets[index] {
            return Ok(set);
        }
        if version.is_non_semantic() {
            self.requirements.extension(Extension::KhrNonSemanticInfo)?;
        }
        let set = self.import_set(version.set_name())?;
        Ok(*self.debug.sets[index].insert(set))
    }

    fn write_debug(&mut self, section: Section, id: Id, instruction: u32, operands: &[Word]) -> Result<Id> {
        let set = self.debug_set(instruction)?;
        let void = self.value_type(Type::VOID)?;
        self.write_after(section, Opcode::ExtInst, [void, id, set, instruction], operands).map(|()| id)
    }

    /// Writes a debug instruction outside any function.
    fn describe(&mut self, instruction: DebugOp, operands: &[Word]) -> Result<Id> {
        let id = self.fresh_id();
        self.write_debug(Section::Debug, id, instruction as u32, operands)
    }

    fn postpone(&mut self, task: Task) {
        self.debug.tasks.push_back((task, self.debug.unit));
    }

    fn run_debug_tasks(&mut self) -> Result<()> {
        let unit = self.debug.unit;
        while let Some((task, its_unit)) = self.debug.tasks.pop_front() {
            self.debug.unit = its_unit;
            match task {
                Task::Node(node) => drop(self.entity(Some(node))?),
                Task::Member { node, composite, id } => self.debug_member(node, composite, id)?,
                Task::TemplateParameters { node, target } => self.template_parameters(node, target)?,
            }
        }
        self.debug.unit = unit;
        Ok(())
    }
}
