//! Turns a function's marks into scopes, lines, and the values of variables.
//!
//! Lines are always `OpLine`, which every set allows: `spirv-val` and `llvm-spirv` disagree on the operands
//! of `DebugLine`.

use llspv_grammar::Opcode;
use llspv_ir::debug::Field;
use llspv_ir::{Const, ConstKind, FloatKind, FuncId, Location, Md, Metadata, Result, Type, TypeKind, limits};

use super::Entity;
use super::marks::{Binding, Mark};
use crate::DebugForm;
use crate::debug_info::expression::{DEREF, Expression, STACK_VALUE, Step};
use crate::debug_info::{DebugOp, Role};
use crate::emit::linker::{Id, Linker};
use crate::emit::sections::Section;
use crate::emit::word::{Word, Words};

/// A scope that code is in, as a `DebugScope` and an `OpLine` name it.
#[derive(Clone, Copy)]
struct Place {
    scope: Entity,
    inlined_at: Option<Id>,
    file: Id,
}

/// What is in force at the end of the code written so far.
#[derive(Default)]
pub struct Cursor {
    /// `None` in a function whose subprogram is unusable, or is another's.
    function: Option<Entity>,
    scope: Option<(Id, Option<Id>)>,
    /// The function that `scope` is in, which differs from `function` in inlined code.
    innermost: Option<Id>,
    line: Option<[u32; 3]>,
    /// The scope and the inlining of the latest location, and what they came to.
    latest: Option<(Md, Option<Md>, Option<Place>)>,
}

impl Linker<'_> {
    pub fn write_mark(&mut self, mark: Mark) -> Result<()> {
        let cursor = &mut self.debug.cursor;
        match (mark, cursor.function) {
            (Mark::Entry(id, subprogram), _) => self.enter_subprogram(id, subprogram),
            (_, None) => Ok(()),
            (Mark::Block, _) => {
                (cursor.scope, cursor.innermost, cursor.line) = (None, None, None);
                Ok(())
            }
            (Mark::Location(location), _) => self.move_to(location),
            (Mark::UnplacedCall, Some(function)) => {
                self.set_scope(Some((function, None)))?;
                self.set_line(None)
            }
            (Mark::Variable { variable, expression, binding }, _) => self.bind(variable, expression, binding),
        }
    }

    fn write_local(&mut self, instruction: DebugOp, operands: &[Word]) -> Result<()> {
        let id = self.fresh_id();
        self.write_debug(Section::Functions, id, instruction as u32, operands).map(drop)
    }

    fn enter_subprogram(&mut self, id: FuncId, subprogram: Md) -> Result<()> {
        if self.debug.nodes.get(subprogram).is_none() {
            self.debug.functions.entry(subprogram).or_insert(id);
        }
        let is_its_own = self.debug.functions.get(&subprogram) == Some(&id);
        let function = self.entity(is_its_own.then_some(subprogram))?.filter(|it| it.role == Role::Function);
        self.debug.cursor = Cursor { function, ..Cursor::default() };
        let (Some(function), Some(node)) = (function, self.module.debug_node(subprogram)) else {
            return Ok(());
        };
        let unit = self.entity(node.node(Field::Unit))?.filter(|unit| unit.role == Role::Unit);
        self.debug.unit = unit.or(self.debug.unit);
        if !self.debug_version().is_non_semantic() {
            return Ok(());
        }
        let is_kernel = self.module.functions[id].is_kernel() || self.module.functions[id].is_wrapped_kernel;
        if let Some(unit) = unit.filter(|_| is_kernel)
            && let Some(unit_node) = node.node(Field::Unit).and_then(|unit| self.module.debug_node(unit))
        {
            let producer = self.debug_string(unit_node.string(Field::Producer))?;
            let arguments = self.debug_string(unit_node.string(Field::CommandLine))?;
            self.describe(
                DebugOp::DebugEntryPoint,
                &[Word::Raw(function.id), Word::Raw(unit.id), producer, arguments],
            )?;
        }
        let own = Word::Raw(self.function_id(id));
        self.write_local(DebugOp::DebugFunctionDefinition, &[Word::Raw(function.id), own])
    }

    fn location(&self, md: Md) -> Option<Location> {
        if let Metadata::Location(location) = self.module.metadata[md] { Some(location) } else { None }
    }

    fn move_to(&mut self, location: Option<Md>) -> Result<()> {
        let location = location.and_then(|md| self.location(md));
        let place = location.map_or(Ok(None), |location| self.place(location))?;
        self.set_scope(place.map(|place| (place.scope, place.inlined_at)))?;
        let line = |(place, at): (Place, Location)| [place.file, at.line, at.column.into()];
        self.set_line(place.zip(location).map(line))
    }

    /// `None` unless the location is in the function being written.
    fn place(&mut self, location: Location) -> Result<Option<Place>> {
        if let Some((scope, inlined_at, place)) = self.debug.cursor.latest
            && (scope, inlined_at) == (location.scope, location.inlined_at)
        {
            return Ok(place);
        }
        let place = match self.scope_of(location)? {
            Some((scope, inlined_at, root)) if self.debug.cursor.function.is_some_and(|it| it.id == root) => {
                let file = self.module.debug_node(location.scope).and_then(|scope| scope.node(Field::File));
                Some(Place { scope, inlined_at, file: self.debug_file(file)?.0 })
            }
            _ => None,
        };
        self.debug.cursor.latest = Some((location.scope, location.inlined_at, place));
        Ok(place)
    }

    /// A location's scope, its `DebugInlinedAt`, and the function that it ended up in.
    fn scope_of(&mut self, location: Location) -> Result<Option<(Entity, Option<Id>, Id)>> {
        let scope = self.entity(Some(location.scope))?.filter(|scope| scope.role.is_local_scope());
        let Some(scope) = scope else { return Ok(None) };
        Ok(match location.inlined_at {
            Some(call) => self.inlining(call)?.map(|(id, root)| (scope, Some(id), root)),
            None => scope.function.map(|root| (scope, None, root)),
        })
    }

    fn inlining(&mut self, md: Md) -> Result<Option<(Id, Id)>> {
        if let Some(&known) = self.debug.inlinings.get(&md) {
            return Ok(known);
        }
        let Some(call) = self.location(md).filter(|_| self.debug.depth < limits::NESTING / 2) else {
            return Ok(None);
        };
        self.debug.depth += 1;
        let scope = self.scope_of(call);
        self.debug.depth -= 1;
        let mut inlining = None;
        if let Some((scope, outer, root)) = scope? {
            let mut words = Words::from_slice(&[self.debug_number(call.line.into()), Word::Raw(scope.id)]);
            words.extend(outer.map(Word::Raw));
            inlining = Some((self.describe(DebugOp::DebugInlinedAt, &words)?, root));
        }
        self.debug.inlinings.insert(md, inlining);
        Ok(inlining)
    }

    #[inline]
    fn set_scope(&mut self, scope: Option<(Entity, Option<Id>)>) -> Result<()> {
        let ids = scope.map(|(scope, inlined_at)| (scope.id, inlined_at));
        self.debug.cursor.innermost = scope.and_then(|(scope, _)| scope.function);
        match ids {
            _ if std::mem::replace(&mut self.debug.cursor.scope, ids) == ids => Ok(()),
            Some((scope, Some(call))) => self.write_local(DebugOp::DebugScope, &[scope, call].map(Word::Raw)),
            Some((scope, None)) => self.write_local(DebugOp::DebugScope, &[Word::Raw(scope)]),
            None => self.write_local(DebugOp::DebugNoScope, &[]),
        }
    }

    fn set_line(&mut self, line: Option<[u32; 3]>) -> Result<()> {
        match line {
            _ if std::mem::replace(&mut self.debug.cursor.line, line) == line => Ok(()),
            Some(line) => self.write_final(Section::Functions, Opcode::Line, line),
            None => self.write(Section::Functions, Opcode::NoLine, &[]),
        }
    }

    /// A variable whose value cannot be expressed is said to have none, so that no earlier one lingers.
    fn bind(&mut self, variable: Md, node: Md, binding: Binding) -> Result<()> {
        let innermost = self.debug.cursor.innermost;
        let variable =
            self.entity(Some(variable))?.filter(|it| it.role == Role::Local && it.function == innermost);
        let Some(variable) = variable else { return Ok(()) };
        if let (Binding::Declared(pointer), Some(&known)) = (binding, self.debug.expression_nodes.get(&node))
        {
            return self
                .write_local(DebugOp::DebugDeclare, &[Word::Raw(variable.id), pointer, Word::Raw(known)]);
        }
        let parsed = match &self.module.metadata[node] {
            Metadata::Expression(elements) if elements.len() < limits::NESTING => {
                Expression::from_dwarf(elements)
            }
            _ => None,
        };
        let is_expressible = parsed.as_ref().is_some_and(|expression| self.can_express(expression));
        let mut expression = parsed.unwrap_or_default();
        let (instruction, value) = match binding {
            _ if !is_expressible => (DebugOp::DebugValue, None),
            Binding::Declared(variable) => (DebugOp::DebugDeclare, Some(variable)),
            Binding::Indirect(address)
                if expression.steps.iter().all(|step| step.operation != STACK_VALUE) =>
            {
                expression.steps.extend(Step::new(DEREF, &[]));
                (DebugOp::DebugValue, self.harmless(address))
            }
            Binding::Direct(value) => (DebugOp::DebugValue, self.harmless(value)),
            Binding::Indirect(_) | Binding::Nowhere => (DebugOp::DebugValue, None),
        };
        let value = value.unwrap_or_else(|| {
            expression.steps.clear();
            Word::Const(self.module.undef(Type::I32))
        });
        let expression = self.debug_expression(expression)?;
        if instruction == DebugOp::DebugDeclare {
            self.debug.expression_nodes.insert(node, expression);
        }
        self.write_local(instruction, &[Word::Raw(variable.id), value, Word::Raw(expression)])
    }

    fn can_express(&self, expression: &Expression) -> bool {
        let has_extras =
            self.options.debug_info.extra_operations || self.debug_version() == DebugForm::Shader200;
        let fits = |step: &Step| step.arguments().iter().all(|&argument| u32::try_from(argument).is_ok());
        expression.reads_one_value()
            && expression.steps.iter().all(|step| fits(step) && (has_extras || step.operation.is_standard()))
    }

    fn debug_expression(&mut self, expression: Expression) -> Result<Id> {
        if let Some(&id) = self.debug.expressions.get(&expression) {
            return Ok(id);
        }
        let mut operations = Words::new();
        for step in expression.all_steps() {
            if !self.debug.steps.contains_key(&step) {
                let numbers =
                    [step.operation.spirv.into()].into_iter().chain(step.arguments().iter().copied());
                let words: Words = numbers.map(|number| self.debug_number(number)).collect();
                let id = self.describe(DebugOp::DebugOperation, &words)?;
                self.debug.steps.insert(step, id);
            }
            operations.push(Word::Raw(self.debug.steps[&step]));
        }
        let id = self.describe(DebugOp::DebugExpression, &operations)?;
        self.debug.expressions.insert(expression, id);
        Ok(id)
    }

    /// A constant that only debug information uses must not make the module need a capability or an import.
    fn harmless(&self, value: Word) -> Option<Word> {
        let (module, Word::Const(constant)) = (self.module, value) else { return Some(value) };
        let ty = module.constant(constant).ty;
        let harmless = match module.constant(constant).kind {
            ConstKind::Null if module.types.space(ty).is_some() && module.types.lanes(ty).is_none() => {
                Some(module.null(module.size_type()))
            }
            ConstKind::Int(_) if ty == Type::BOOL => Some(constant),
            ConstKind::Global(_) => self.constants.get(constant).map(|_| constant),
            _ => self.harmless_number(constant),
        };
        harmless.map(Word::Const)
    }

    /// A scalar, as itself or else as an integer with the same bits.
    pub(super) fn harmless_number(&self, constant: Const) -> Option<Const> {
        let module = self.module;
        let (ConstKind::Int(bits) | ConstKind::Float(bits)) = module.constant(constant).kind else {
            return None;
        };
        Some(match module.types[module.constant(constant).ty] {
            TypeKind::Int(8 | 16 | 32 | 64) | TypeKind::Float(FloatKind::Float) => constant,
            _ if module.bits_of(module.constant(constant).ty) <= 32 => module.int(Type::I32, bits),
            _ => module.int(Type::I64, bits),
        })
    }
}
