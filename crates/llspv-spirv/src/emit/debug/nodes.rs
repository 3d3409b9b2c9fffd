//! Describes nodes on demand, and those that are scopes or variables.

use llspv_ir::debug::{DebugKind, DebugNode, Field};
use llspv_ir::{Md, Result, limits};

use super::{Entity, Progress, Task};
use crate::DebugForm;
use crate::debug_info::Role;
use crate::emit::linker::{Id, Linker};
use crate::emit::sections::Section;
use crate::emit::word::Word;

/// Past this depth a composite is declared, and finished later.
const COMPOSITE_DEPTH: usize = limits::NESTING / 4;

impl Linker<'_> {
    /// What describes a node, which is written now unless it has been.
    #[inline]
    pub(super) fn entity(&mut self, md: Option<Md>) -> Result<Option<Entity>> {
        let Some(md) = md else { return Ok(None) };
        match self.debug.nodes.get(md) {
            Some(Progress::Done(entity)) => Ok(entity),
            progress => self.nested_entity(md, progress.is_some()),
        }
    }

    #[inline(never)]
    fn nested_entity(&mut self, md: Md, is_open: bool) -> Result<Option<Entity>> {
        let Some(node) = self.module.debug_node(md).filter(|_| self.debug.depth < limits::NESTING) else {
            return Ok(None);
        };
        self.debug.depth += 1;
        let entity = self.new_entity(md, node, is_open);
        self.debug.depth -= 1;
        entity
    }

    /// A type that is met again within itself is described twice: the cycle ends at its composite, and the
    /// inner description refers to a declaration of that.
    fn new_entity(&mut self, md: Md, node: &DebugNode, is_open: bool) -> Result<Option<Entity>> {
        let role = Role::of_node(node);
        match role {
            Some(Role::Composite) if is_open => return self.composite_declaration(md, node).map(Some),
            Some(Role::Composite) if self.debug.depth > COMPOSITE_DEPTH => {
                self.postpone(Task::Node(md));
                return self.composite_declaration(md, node).map(Some);
            }
            _ if is_open => return Ok(None),
            Some(role) if role.is_scope() => drop(self.debug.nodes.insert(md, Progress::Open)),
            _ => {}
        }
        let entity = match (role, node.kind) {
            (Some(role), _) if role.is_type() => self.type_entity(role, md, node)?,
            (Some(role), _) => self.other_entity(role, md, node)?,
            // Lines carry their own file, and the rest only wrap what SPIR-V can describe.
            (None, DebugKind::LexicalBlockFile | DebugKind::CommonBlock) => {
                self.entity(node.node(Field::Scope))?
            }
            (None, DebugKind::DerivedType) => self.entity(node.node(Field::BaseType))?,
            (None, _) => None,
        };
        self.debug.nodes.insert(md, Progress::Done(entity));
        Ok(entity)
    }

    fn other_entity(&mut self, role: Role, md: Md, node: &DebugNode) -> Result<Option<Entity>> {
        let version = self.debug_version();
        let is_200 = version == DebugForm::Shader200;
        Ok(Some(match role {
            Role::Unit => self.unit(node)?,
            Role::Function => self.subprogram(md, node)?,
            Role::Block | Role::Local => {
                let scope = self.entity(node.node(Field::Scope))?;
                let Some(scope) = scope.filter(|scope| scope.role.is_local_scope()) else { return Ok(None) };
                let argument = node.flag(Field::Arg).then(|| self.debug_number(node.int(Field::Arg)));
                Entity { function: scope.function, ..self.plain_entity(role, md, None, argument.as_slice())? }
            }
            Role::Namespace => {
                let is_inline =
                    is_200.then(|| Word::Const(self.module.bool(node.flag(Field::ExportSymbols))));
                self.plain_entity(role, md, None, is_inline.as_slice())?
            }
            Role::Declaration => self.plain_entity(role, md, None, &[])?,
            Role::Module if is_200 => self.plain_entity(role, md, None, &[])?,
            // In the OpenCL set, `llvm-spirv` reads an import only with an operand that makes it invalid.
            Role::Import if version.is_non_semantic() => {
                let Some(_) = self.entity(node.node(Field::Entity))? else { return Ok(None) };
                self.plain_entity(role, md, None, &[])?
            }
            // Members, parameters and globals are described along with what they belong to.
            _ => return Ok(None),
        }))
    }

    /// Writes the instruction for a role: the operands that its shape lists, and then `rest`.
    pub(super) fn plain_entity(
        &mut self,
        role: Role,
        md: Md,
        subject: Option<Word>,
        rest: &[Word],
    ) -> Result<Entity> {
        let id = self.fresh_id();
        self.write_entity(id, role, md, subject, rest)
    }

    pub(super) fn write_entity(
        &mut self,
        id: Id,
        role: Role,
        md: Md,
        subject: Option<Word>,
        rest: &[Word],
    ) -> Result<Entity> {
        let mut words = self.slot_words(role, md, subject)?;
        words.extend_from_slice(rest);
        self.write_debug(Section::Debug, id, role.shape().instruction, &words)?;
        Ok(Entity::new(id, role))
    }

    fn subprogram(&mut self, md: Md, node: &DebugNode) -> Result<Entity> {
        let outer_unit = self.debug.unit;
        self.debug.unit =
            self.entity(node.node(Field::Unit))?.filter(|it| it.role == Role::Unit).or(outer_unit);
        let function = self.debug.functions.get(&md).copied().map(|id| Word::Raw(self.function_id(id)));
        let declaration =
            self.entity(node.node(Field::Declaration))?.filter(|it| it.role == Role::Declaration);
        let declaration = declaration.map(|declaration| Word::Raw(declaration.id));
        let entity = self.plain_entity(Role::Function, md, function, declaration.as_slice())?;
        self.postpone_template_parameters(md, node, entity.id);
        for &retained in self.debug_items(node, Field::RetainedNodes).iter().flatten() {
            self.postpone(Task::Node(retained));
        }
        self.debug.unit = outer_unit;
        Ok(Entity { function: Some(entity.id), ..entity })
    }
}
