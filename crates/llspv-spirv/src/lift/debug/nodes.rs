//! Lifts nodes on demand, and those that are scopes, variables or inlined calls.

use llspv_ir::debug::{DebugKind, DebugNode, Field, sp_flags};
use llspv_ir::{Location, Md, Metadata, Symbol, limits};

use super::operands::Draft;
use super::{Entity, Inlining, Reader, Record, constant};
use crate::DebugForm;
use crate::debug_info::expression::Expression;
use crate::debug_info::{DebugOp, Role};

impl<'w> Reader<'_, 'w> {
    /// The node for an id. One that is met again within itself is `None` there, which ends the cycle.
    pub(super) fn entity(&mut self, id: u32) -> Option<Entity> {
        let id = self.definitions.get(&id).copied().unwrap_or(id);
        if let Some(&known) = self.info.entities.get(&id) {
            return known;
        }
        let record = *self.records.get(&id).filter(|_| self.depth < limits::NESTING)?;
        self.info.entities.insert(id, None);
        self.depth += 1;
        let entity = self.new_entity(record);
        self.depth -= 1;
        self.info.entities.insert(id, entity);
        entity
    }

    fn new_entity(&mut self, record: Record<'w>) -> Option<Entity> {
        let role = match (record.op(), record.operands) {
            (Some(DebugOp::DebugTypeTemplate), &[target, ..]) => return self.entity(target),
            // A line that is in another file than its scope gets such a block anyway.
            (Some(DebugOp::DebugLexicalBlockDiscriminator), &[_, _, parent, ..]) => {
                return self.entity(parent);
            }
            (Some(DebugOp::DebugLexicalBlock), [_, _, _, _, _, ..]) => Role::Namespace,
            (Some(DebugOp::DebugTypeTemplateParameter), &[_, _, value, ..])
                if constant(self.source, value).is_some() =>
            {
                Role::ValueParameter
            }
            _ => Role::of_instruction(record.instruction)?,
        };
        let mut draft = self.draft(role, record)?;
        match role {
            Role::Function => return Some(self.subprogram(draft)),
            Role::Declaration => self.place_subprogram(&mut draft, false),
            Role::Block => {
                let parent = draft.parent.filter(|it| it.role.is_local_scope())?;
                self.ensure_file(&mut draft, parent.path);
                draft.node.distinct = true;
            }
            Role::Namespace => {
                let is_inline = draft.rest.first().and_then(|&id| self.integer(id)) == Some(1);
                draft.node.set(Field::ExportSymbols, is_inline);
            }
            Role::Local => return self.local_variable(draft, record),
            Role::Global => return Some(self.global_variable(draft)),
            Role::Import => return self.import(draft),
            Role::Module if draft.node.string(Field::Name) == Symbol::EMPTY => return None,
            Role::ValueParameter => draft.node.set(Field::TemplateValue, self.literal(draft.subject?)?),
            // Units are lifted before all else.
            Role::Unit => return None,
            _ => return self.type_entity(draft, record),
        }
        Some(self.finish(draft))
    }

    fn unit_of(&self, draft: &Draft) -> Md {
        draft.parent.map_or(self.units[0].md, |parent| parent.unit)
    }

    pub(super) fn finish(&mut self, draft: Draft) -> Entity {
        let size = draft.node.int(Field::Size);
        let has_base_size = matches!(draft.role, Role::Qualifier | Role::Typedef | Role::Local);
        Entity {
            role: draft.role,
            unit: self.unit_of(&draft),
            function: draft.parent.and_then(|parent| parent.function),
            path: draft.path,
            bits: draft.base.filter(|_| has_base_size).map_or(size, |base| base.bits),
            is_unsigned: draft.base.is_some_and(|base| base.is_unsigned),
            md: self.module.new_debug_node(draft.node),
        }
    }

    fn ensure_file(&mut self, draft: &mut Draft, fallback: Symbol) {
        if draft.path == Symbol::EMPTY {
            draft.path = fallback;
            draft.node.set(Field::File, self.file(fallback));
        }
    }

    /// LLVM lets a definition be in a composite only by way of its declaration.
    fn place_subprogram(&mut self, draft: &mut Draft, is_definition: bool) {
        self.ensure_file(draft, self.units[0].path);
        let node = &mut draft.node;
        let flags = node.int(Field::SpFlags) & !sp_flags::DEFINITION;
        node.set(Field::SpFlags, if is_definition { flags | sp_flags::DEFINITION } else { flags });
        let is_undeclared = is_definition && node.node(Field::Declaration).is_none();
        if node.node(Field::Scope).is_none()
            || (is_undeclared && draft.parent.is_some_and(|it| it.role == Role::Composite))
        {
            node.set(Field::Scope, node.node(Field::File));
        }
    }

    fn subprogram(&mut self, mut draft: Draft) -> Entity {
        let declaration =
            draft.rest.first().and_then(|&id| self.entity(id)).filter(|it| it.role == Role::Declaration);
        draft.node.set(Field::Declaration, declaration.map(|it| it.md));
        draft.node.set(Field::Unit, self.unit_of(&draft));
        draft.node.distinct = true;
        self.place_subprogram(&mut draft, true);
        let (function, entity) = (draft.subject, self.finish(draft));
        let entity = Entity { function: Some(entity.md), ..entity };
        if let Some(function) = function {
            self.info.subprograms.entry(function).or_insert(entity);
        }
        entity
    }

    fn local_variable(&mut self, mut draft: Draft, record: Record) -> Option<Entity> {
        let function = draft.parent.filter(|it| it.role.is_local_scope())?.function?;
        let argument = draft.rest.first().map_or(0, |&word| self.number(record, word));
        if argument <= u16::MAX.into() && self.arguments.insert((function, argument)) {
            draft.node.set(Field::Arg, argument);
        }
        let variable = self.finish(draft);
        self.listed.push((function, Field::RetainedNodes, variable.md));
        Some(variable)
    }

    fn global_variable(&mut self, mut draft: Draft) -> Entity {
        let member = draft.rest.first().and_then(|&id| self.entity(id)).filter(|it| it.role == Role::Member);
        let is_placed =
            |&md: &Md| self.module.debug_node(md).is_some_and(|it| it.node(Field::Scope).is_some());
        draft.node.set(Field::Declaration, member.map(|it| it.md).filter(is_placed));
        draft.node.set(Field::Scope, draft.parent.map_or(self.units[0].md, |parent| parent.md));
        draft.node.distinct = true;
        let (subject, variable) =
            (draft.subject.and_then(|id| constant(self.source, id)), self.finish(draft));
        let module = &mut *self.module;
        let expression =
            subject.and_then(|it| module.as_int(it)).map(Expression::constant).unwrap_or_default();
        let expression = module.metadata.push(Metadata::Expression(expression.to_dwarf()));
        let pair = DebugNode::new(DebugKind::GlobalVariableExpression).with(Field::Var, variable.md);
        let pair = module.new_debug_node(pair.with(Field::Expr, expression));
        if let Some(global) = subject.and_then(|it| module.as_global(it)) {
            let attachment = module.new_attachment("dbg", pair);
            module.globals[global].attachments.push(attachment);
        }
        self.listed.push((variable.unit, Field::Globals, pair));
        variable
    }

    /// One inside a function is left out: releases of LLVM disagree on where it is listed.
    fn import(&mut self, mut draft: Draft) -> Option<Entity> {
        draft.node.set(Field::Scope, draft.parent.filter(|it| it.function.is_none())?.md);
        if draft.node.flag(Field::Line) {
            self.ensure_file(&mut draft, self.units[0].path);
        }
        let import = self.finish(draft);
        self.listed.push((import.unit, Field::Imports, import.md));
        Some(import)
    }

    pub(super) fn inlining(&mut self, id: u32) -> Option<Inlining> {
        if let Some(&known) = self.info.inlinings.get(&id) {
            return known;
        }
        let record = *self.records.get(&id).filter(|it| it.op() == Some(DebugOp::DebugInlinedAt))?;
        self.info.inlinings.insert(id, None);
        let (line, column, scope, outer) = match (record.version, record.operands) {
            _ if self.depth == limits::NESTING => return None,
            (DebugForm::Shader200, &[line, column, scope, ref outer @ ..]) => {
                (line, self.number(record, column), scope, outer.first())
            }
            (_, &[line, scope, ref outer @ ..]) => (line, 0, scope, outer.first()),
            _ => return None,
        };
        let scope = self.entity(scope).filter(|it| it.role.is_local_scope())?;
        self.depth += 1;
        let outer = outer.map(|&outer| self.inlining(outer));
        self.depth -= 1;
        let outer = if let Some(outer) = outer { Some(outer?) } else { None };
        let location = self.module.metadata.push(Metadata::Location(Location {
            line: self.number(record, line),
            column: column.try_into().unwrap_or(0),
            distinct: true,
            scope: scope.md,
            inlined_at: outer.map(|outer| outer.location),
        }));
        let inlining = Inlining { location, root: outer.map(|outer| outer.root).or(scope.function)? };
        self.info.inlinings.insert(id, Some(inlining));
        Some(inlining)
    }
}
