//! Describes types, within the rules that `spirv-val` has for them.

use llspv_grammar::DebugInfoFlags;
use llspv_ir::debug::{DebugKind, DebugNode, Field, FieldValue};
use llspv_ir::{Md, Module, Result, Type, limits};

use super::{Entity, LIST_LENGTH, Progress, Task};
use crate::debug_info::vocabulary::{flag, tag};
use crate::debug_info::{DebugOp, Role};
use crate::emit::linker::{Id, Linker};
use crate::emit::word::{Word, Words};

/// The longest vector that `spirv-val` takes; a longer one is described as an array.
const VECTOR_LENGTH: u64 = 4;

/// The length of one dimension, if it is a constant above zero.
fn length(module: &Module, subrange: Option<Md>) -> Option<u64> {
    let subrange = module.debug_node(subrange?)?;
    let bound = |field| match subrange.get(field) {
        FieldValue::Int(bound) => Some(bound as i64),
        FieldValue::Node(node) => module.as_signed(module.md_constant(node)?),
        _ => None,
    };
    let span = || bound(Field::UpperBound)?.checked_sub(bound(Field::LowerBound)?)?.checked_add(1);
    bound(Field::Count).or_else(span).filter(|&length| length > 0).map(|length| length as u64)
}

impl Linker<'_> {
    pub(super) fn type_entity(&mut self, role: Role, md: Md, node: &DebugNode) -> Result<Option<Entity>> {
        Ok(Some(match role {
            Role::Basic => {
                let entity = self.plain_entity(role, md, None, &[])?;
                Entity { basic: Some(entity.id), ..entity }
            }
            Role::Typedef => return self.typedef(md, node),
            Role::Array | Role::Vector => self.array(role, md, node)?,
            Role::Signature => {
                let types = self.debug_items(node, Field::Types);
                let result = types.first().copied().flatten();
                let mut words = Words::new();
                words.push(if result.is_some() { self.debug_type(result)? } else { Word::Type(Type::VOID) });
                for &parameter in types.iter().skip(1).take(LIST_LENGTH) {
                    words.push(self.debug_type(parameter)?);
                }
                self.plain_entity(role, md, None, &words)?
            }
            Role::Enum => {
                let (module, mut words) = (self.module, Words::new());
                let items = self.debug_items(node, Field::Elements).iter().take(LIST_LENGTH / 2);
                for item in items.filter_map(|&item| module.debug_node(item?)) {
                    let name = self.debug_string(item.string(Field::Name))?;
                    words.extend([self.debug_constant(item.int(Field::Value)), name]);
                }
                self.plain_entity(role, md, None, &words)?
            }
            Role::Composite => self.composite(md, node)?,
            _ => self.plain_entity(role, md, None, &[])?,
        }))
    }

    /// A `DebugTypedef` must name a basic type. Any other stands for itself, and takes the name if it has none.
    fn typedef(&mut self, md: Md, node: &DebugNode) -> Result<Option<Entity>> {
        let base = node.node(Field::BaseType);
        let is_composite =
            |&base: &Md| self.module.debug_node(base).is_some_and(|it| it.kind == DebugKind::CompositeType);
        if let Some(base) = base.filter(is_composite) {
            self.debug.borrowed_names.entry(base).or_insert(node.string(Field::Name));
        }
        Ok(match self.entity(base)? {
            Some(Entity { basic: basic @ Some(_), .. }) => {
                Some(Entity { basic, ..self.plain_entity(Role::Typedef, md, None, &[])? })
            }
            base => base,
        })
    }

    /// Each dimension is an array of its own: `llvm-spirv` takes a second length for a lower bound.
    fn array(&mut self, role: Role, md: Md, node: &DebugNode) -> Result<Entity> {
        let (module, dimensions) = (self.module, self.debug_items(node, Field::Elements));
        if let (Role::Vector, &[only]) = (role, dimensions)
            && let Some(lanes @ ..=VECTOR_LENGTH) = length(module, only)
            && self.entity(node.node(Field::BaseType))?.is_some_and(|element| element.basic.is_some())
        {
            return self.plain_entity(role, md, None, &[self.debug_number(lanes)]);
        }
        // The OpenCL set forbids a length of zero, and LLVM reads -1 as unknown.
        let unknown = if self.debug_version().is_non_semantic() { 0 } else { u64::MAX };
        let mut element = self.debug_type(node.node(Field::BaseType))?;
        let mut array = |dimension: Option<Md>| -> Result<Id> {
            let length = self.debug_constant(length(module, dimension).unwrap_or(unknown));
            let id = self.describe(DebugOp::DebugTypeArray, &[element, length])?;
            element = Word::Raw(id);
            Ok(id)
        };
        dimensions
            .iter()
            .skip(1)
            .take(limits::NESTING)
            .rev()
            .try_for_each(|&inner| array(inner).map(drop))?;
        Ok(Entity::new(array(dimensions.first().copied().flatten())?, Role::Array))
    }

    /// Methods are not among its members, where `spirv-val` refuses them; they name it as their parent.
    fn composite(&mut self, md: Md, node: &DebugNode) -> Result<Entity> {
        let (module, composite) = (self.module, self.fresh_id());
        let is_member = |&item: &Md| {
            matches!(module.debug_node(item).and_then(Role::of_node), Some(Role::Member | Role::Inheritance))
        };
        let items = self.debug_items(node, Field::Elements).iter().flatten().copied();
        let mut members = Words::new();
        for member in items.filter(is_member).take(LIST_LENGTH) {
            let id = self.fresh_id();
            if self.debug_version().is_non_semantic() {
                self.debug_member(member, composite, id)?;
            } else {
                self.postpone(Task::Member { node: member, composite, id });
            }
            members.push(Word::Raw(id));
        }
        let entity = self.write_entity(composite, Role::Composite, md, None, &members)?;
        self.postpone_template_parameters(md, node, composite);
        Ok(Entity { can_be_inherited: node.int(Field::Tag) != tag::UNION, ..entity })
    }

    pub(super) fn composite_declaration(&mut self, md: Md, node: &DebugNode) -> Result<Entity> {
        if let Some(&declaration) = self.debug.declarations.get(&md) {
            return Ok(declaration);
        }
        let mut words = self.slot_words(Role::Composite, md, None)?;
        words.truncate(words.len() - 2);
        words.extend([self.debug_constant(0), self.debug_flags(DebugInfoFlags::FLAG_FWD_DECL)]);
        let entity = Entity::new(self.describe(DebugOp::DebugTypeComposite, &words)?, Role::Composite);
        let entity = Entity { can_be_inherited: node.int(Field::Tag) != tag::UNION, ..entity };
        Ok(*self.debug.declarations.entry(md).or_insert(entity))
    }

    /// A base class that cannot be a `DebugTypeInheritance`, as none can in the non-semantic sets, becomes an
    /// anonymous member. A debugger looks names up in that just the same.
    pub(super) fn debug_member(&mut self, md: Md, composite: Id, id: Id) -> Result<()> {
        let module = self.module;
        let Some(node) = module.debug_node(md) else { return Ok(()) };
        let derived = node.node(Field::Scope).and_then(|scope| self.debug.nodes.get_ref(scope));
        let inherits = node.int(Field::Tag) == tag::INHERITANCE
            && !self.debug_version().is_non_semantic()
            && matches!(derived, Some(Progress::Done(Some(it))) if it.id == composite && it.can_be_inherited)
            && self.entity(node.node(Field::BaseType))?.is_some_and(|base| base.can_be_inherited);
        let is_static = node.int(Field::Flags) & flag::STATIC_MEMBER != 0;
        let value = self.debug_literal(node.node(Field::ExtraData).filter(|_| is_static && !inherits));
        let role = if inherits { Role::Inheritance } else { Role::Member };
        let entity = self.write_entity(id, role, md, Some(Word::Raw(composite)), value.as_slice())?;
        if is_static {
            self.debug.nodes.insert(md, Progress::Done(Some(entity)));
        }
        Ok(())
    }

    /// The value of a static member or a template parameter, if it is a number.
    fn debug_literal(&self, node: Option<Md>) -> Option<Word> {
        self.harmless_number(self.module.md_constant(node?)?).map(Word::Const)
    }

    pub(super) fn postpone_template_parameters(&mut self, md: Md, node: &DebugNode, target: Id) {
        if node.node(Field::TemplateParams).is_some() {
            self.postpone(Task::TemplateParameters { node: md, target });
        }
    }

    /// Nothing refers to a `DebugTypeTemplate`, since it cannot be a parent or a base class as its target can.
    pub(super) fn template_parameters(&mut self, md: Md, target: Id) -> Result<()> {
        let module = self.module;
        let Some(node) = module.debug_node(md) else { return Ok(()) };
        let mut words = Words::from_slice(&[Word::Raw(target)]);
        for &item in self.debug_items(node, Field::TemplateParams).iter().flatten().take(LIST_LENGTH) {
            let Some(parameter) = module.debug_node(item) else { continue };
            let value = self.debug_literal(parameter.node(Field::TemplateValue));
            match Role::of_node(parameter) {
                Some(role @ (Role::TypeParameter | Role::ValueParameter))
                    if value.is_some() == (role == Role::ValueParameter) =>
                {
                    words.push(Word::Raw(self.plain_entity(role, item, value, &[])?.id));
                }
                _ => {}
            }
        }
        if words.len() > 1 {
            self.describe(DebugOp::DebugTypeTemplate, &words)?;
        }
        Ok(())
    }
}
