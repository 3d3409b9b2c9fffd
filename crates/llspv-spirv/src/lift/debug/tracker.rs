//! Follows the scopes and lines in one function, and lifts the values of its variables.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::debug::{DebugKind, DebugNode, Field};
use llspv_ir::{Builder, ConstKind, Location, Md, Metadata, Module, Op, Symbol, Type, Value};
use rustc_hash::FxHashMap;

use super::{Entity, Record, constant, new_file, text};
use crate::debug_info::{DebugOp, Role};
use crate::lift::Source;

#[derive(Clone, Copy)]
enum Scope {
    /// The block has named none yet, so a line is in the function's own.
    Unstated,
    None,
    /// A scope, and the call that it was inlined at.
    In(Entity, Option<Md>),
}

#[derive(Clone, Copy)]
struct Line {
    path: Symbol,
    line: u32,
    column: u32,
}

pub struct Tracker<'a, 'w> {
    module: &'a Module,
    source: &'a Source<'w>,
    function: Entity,
    scope: Scope,
    line: Option<Line>,
    /// The node for `scope` and `line`, once an instruction has needed it.
    location: Option<Option<Md>>,
    was_in_block: bool,
    /// Statements about variables, with their locations. They wait until the block's phis are over.
    waiting: Vec<(Record<'w>, Md)>,
    /// What stands for a scope where a line is in another file.
    scopes_in_files: FxHashMap<(Md, Symbol), Md>,
}

impl<'a, 'w> Tracker<'a, 'w> {
    /// `None` for a function without debug information.
    pub fn new(module: &'a Module, source: &'a Source<'w>, function: u32) -> Option<Self> {
        Some(Self {
            module,
            source,
            function: *source.debug.subprograms.get(&function)?,
            scope: Scope::Unstated,
            line: None,
            location: None,
            was_in_block: false,
            waiting: Vec::new(),
            scopes_in_files: FxHashMap::default(),
        })
    }

    /// Comes just before each instruction is lifted. `local` gives the value of an id that has one by now.
    pub fn before(
        &mut self,
        instruction: &Instruction<'w>,
        is_in_block: bool,
        b: &mut Builder,
        local: impl Fn(u32) -> Option<Value>,
    ) {
        if std::mem::replace(&mut self.was_in_block, is_in_block) && !is_in_block {
            (self.scope, self.line, self.location) = (Scope::Unstated, None, None);
        }
        match (instruction.opcode, instruction.operands) {
            (Opcode::Line, &[file, line, column]) => self.set_line(file, line, column),
            (Opcode::NoLine, _) => (self.line, self.location) = (None, None),
            _ if let Some(record) = Record::of(self.source, instruction) => self.record(record),
            (opcode, _) => {
                if is_in_block && opcode != Opcode::Phi && !self.waiting.is_empty() {
                    for &(record, location) in &self.waiting {
                        b.location = Some(location);
                        self.bind(record, b, &local);
                    }
                    self.waiting.clear();
                }
                // LLVM needs a location for a call that it might inline.
                b.location =
                    self.location().or_else(|| (opcode == Opcode::FunctionCall).then(|| self.nowhere()));
            }
        }
    }

    /// `file` is a string or a `DebugSource`.
    fn set_line(&mut self, file: u32, line: u32, column: u32) {
        let path = text(self.source, file).or_else(|| self.source.debug.paths.get(&file).copied());
        (self.line, self.location) = (path.map(|path| Line { path, line, column }), None);
    }

    fn entity(&self, id: u32) -> Option<Entity> {
        *self.source.debug.entities.get(&id)?
    }

    fn record(&mut self, record: Record<'w>) {
        let number = |word| record.number(self.module, self.source, word);
        match (record.op(), record.operands) {
            (Some(DebugOp::DebugLine), &[file, line, _, column, ..]) => {
                self.set_line(file, number(line), number(column))
            }
            (Some(DebugOp::DebugNoLine), _) => (self.line, self.location) = (None, None),
            (Some(DebugOp::DebugScope), &[scope, ref call @ ..]) => {
                (self.scope, self.location) =
                    (self.checked_scope(scope, call.first()).unwrap_or(Scope::None), None);
            }
            (Some(DebugOp::DebugNoScope), _) => (self.scope, self.location) = (Scope::None, None),
            (Some(DebugOp::DebugDeclare | DebugOp::DebugValue), &[variable, _, _, ..]) => {
                let Some(variable) = self.entity(variable).filter(|it| it.role == Role::Local) else {
                    return;
                };
                let location = match self.scope {
                    Scope::In(scope, _) if scope.function == variable.function => self.location(),
                    _ => (variable.function == self.function.function).then(|| self.nowhere()),
                };
                self.waiting.extend(location.map(|location| (record, location)));
            }
            _ => {}
        }
    }

    /// `None` unless the scope is in this function, or was inlined into it.
    fn checked_scope(&self, scope: u32, call: Option<&u32>) -> Option<Scope> {
        let scope = self.entity(scope).filter(|it| it.role.is_local_scope())?;
        let call =
            if let Some(call) = call { Some((*self.source.debug.inlinings.get(call)?)?) } else { None };
        let root = call.map(|call| call.root).or(scope.function);
        (root == self.function.function).then_some(Scope::In(scope, call.map(|call| call.location)))
    }

    fn location(&mut self) -> Option<Md> {
        if self.location.is_none() {
            self.location = Some(match (self.scope, self.line) {
                (Scope::In(scope, call), line) => Some(self.new_location(scope, call, line)),
                (Scope::Unstated, line @ Some(_)) => Some(self.new_location(self.function, None, line)),
                _ => None,
            });
        }
        self.location.flatten()
    }

    /// In the function, at no line.
    fn nowhere(&mut self) -> Md {
        self.new_location(self.function, None, None)
    }

    fn new_location(&mut self, scope: Entity, inlined_at: Option<Md>, line: Option<Line>) -> Md {
        let Line { path, line, column } = line.unwrap_or(Line { path: scope.path, line: 0, column: 0 });
        let (module, files) = (self.module, &self.source.debug.files);
        let in_file = || {
            let file = files.get(&path).copied().unwrap_or_else(|| new_file(module, path));
            let node = DebugNode::new(DebugKind::LexicalBlockFile).with(Field::Scope, scope.md);
            module.new_debug_node(node.with(Field::File, file))
        };
        let scope = if path == scope.path || path == Symbol::EMPTY {
            scope.md
        } else {
            *self.scopes_in_files.entry((scope.md, path)).or_insert_with(in_file)
        };
        let column = column.try_into().unwrap_or(0);
        module.metadata.push(Metadata::Location(Location {
            line,
            column,
            distinct: false,
            scope,
            inlined_at,
        }))
    }

    /// A variable whose value cannot be expressed is said to have none, so that no earlier one lingers.
    fn bind(&self, record: Record, b: &mut Builder, local: impl Fn(u32) -> Option<Value>) -> Option<Value> {
        let module = self.module;
        let &[variable, value, expression, ref indices @ ..] = record.operands else { return None };
        let variable = self.entity(variable)?;
        let known = self.source.debug.expressions.get(&expression).filter(|_| indices.is_empty());
        let is_plain = |&it: &_| {
            matches!(module.constant(it).kind, ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Null)
        };
        let value = local(value).or_else(|| constant(self.source, value).filter(is_plain).map(Value::from));
        let value =
            value.filter(|&it| b.type_of(it) != Type::VOID && known.is_some_and(|it| it.0.reads_one_value()));
        let op = if record.op() == Some(DebugOp::DebugDeclare) {
            value
                .map(|it| b.type_of(it))
                .filter(|&ty| module.types.is_pointer(ty) && module.types.lanes(ty).is_none())?;
            Op::DebugDeclare
        } else {
            Op::DebugValue
        };

        let mut expression = known.map(|it| it.0.clone()).unwrap_or_default();
        if value.is_none() {
            expression.steps.clear();
        }
        // LLVM wants a fragment to be inside its variable, and to be less than all of it.
        match expression.fragment.map(|fragment| fragment.map(u64::from)) {
            Some([offset, size]) if (1..offset + size).contains(&variable.bits) => return None,
            Some([_, size]) if size == variable.bits => expression.fragment = None,
            _ => {}
        }
        let expression = match known {
            Some((original, md)) if *original == expression => *md,
            _ => module.metadata.push(Metadata::Expression(expression.to_dwarf())),
        };
        let nodes = [variable.md, expression].map(|md| module.metadata_constant(md).into());
        let value = value.unwrap_or_else(|| b.undef(Type::I32));
        Some(b.push(op, Type::VOID, &[nodes[0], nodes[1], value]))
    }
}
