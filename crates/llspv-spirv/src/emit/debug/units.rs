//! Describes compile units, and what belongs to them whether or not any code refers to it.

use llspv_grammar::{Opcode, SourceLanguage, Version};
use llspv_ir::debug::{DebugNode, Field};
use llspv_ir::{GlobalId, Md, Metadata, Module, Result, Symbol};
use rustc_hash::FxHashMap;

use super::{Entity, Progress, units};
use crate::DebugForm;
use crate::debug_info::expression::Expression;
use crate::debug_info::vocabulary::{LANGUAGES, MORE_LANGUAGES};
use crate::debug_info::{DebugOp, PRODUCER_PREFIX, Role};
use crate::emit::linker::Linker;
use crate::emit::sections::Section;
use crate::emit::word::{Word, Words};

/// The version of the format that a unit states: 1.0.
const FORMAT_VERSION: u64 = 0x1_0000;
const DEFAULT_DWARF_VERSION: u64 = 4;

fn dwarf_version(module: &Module) -> Option<u64> {
    module.named_md("llvm.module.flags")?.iter().find_map(|&flag| {
        let is_version = module.md_string(module.md_item(flag, 1)?)? == "Dwarf Version";
        module.md_int(module.md_item(flag, 2)?).filter(|_| is_version)
    })
}

impl Linker<'_> {
    /// Comes before any function is linked.
    pub fn begin_debug_info(&mut self) -> Result<()> {
        let module = self.module;
        let Some(first) = units(module).next() else { return Ok(()) };
        self.debug.dwarf_version = dwarf_version(module);
        self.debug.unit = self.entity(Some(first))?;
        for (id, function) in module.live_functions() {
            if let Some(subprogram) = module.attached(&function.attachments, "dbg")
                && !function.is_declaration()
            {
                self.debug.functions.entry(subprogram).or_insert(id);
            }
        }
        Ok(())
    }

    pub(super) fn unit(&mut self, node: &DebugNode) -> Result<Entity> {
        let is_200 = self.debug_version() == DebugForm::Shader200;
        let language = node.int(Field::Language);
        let language = MORE_LANGUAGES.to_spirv(language).filter(|_| is_200).or(LANGUAGES.to_spirv(language));
        let mut words = Words::from_slice(&[
            self.debug_number(FORMAT_VERSION),
            self.debug_number(self.debug.dwarf_version.unwrap_or(DEFAULT_DWARF_VERSION)),
            Word::Raw(self.debug_file(node.node(Field::File))?.1),
            self.debug_number(language.unwrap_or(SourceLanguage::Unknown as u32).into()),
        ]);
        let producer = node.string(Field::Producer);
        if is_200 {
            words.push(self.debug_string(producer)?);
        } else if producer != Symbol::EMPTY
            && self.debug.unit.is_none()
            && self.options.profile.has_version(Version::V1_1)
        {
            let text =
                self.fitting_string(&[PRODUCER_PREFIX.as_bytes(), &self.module.strings[producer]].concat());
            self.write(Section::Processes, Opcode::ModuleProcessed, &[text])?;
        }
        Ok(Entity::new(self.describe(DebugOp::DebugCompilationUnit, &words)?, Role::Unit))
    }

    /// Comes after every function is linked, when it is known which variables the module has.
    pub fn finish_debug_info(&mut self) -> Result<()> {
        let module = self.module;
        if self.debug.unit.is_none() {
            return Ok(());
        }
        let mut attached = Vec::new();
        for (id, global) in module.live_globals() {
            let nodes = global.attachments.iter().filter(|it| module.strings[it.kind] == "dbg");
            attached.extend(nodes.map(|attachment| (attachment.node, id)));
        }
        let owners: FxHashMap<Md, GlobalId> = attached.iter().copied().collect();
        for (unit, node) in units(module).filter_map(|unit| Some((unit, module.debug_node(unit)?))) {
            self.debug.unit = self.entity(Some(unit))?;
            for &global in self.debug_items(node, Field::Globals).iter().flatten() {
                self.global_variable(global, owners.get(&global).copied())?;
            }
            for field in [Field::Enums, Field::RetainedTypes, Field::Imports] {
                self.debug_items(node, field).iter().try_for_each(|&item| self.entity(item).map(drop))?;
            }
        }
        attached.into_iter().try_for_each(|(node, global)| self.global_variable(node, Some(global)))?;
        self.run_debug_tasks()
    }

    /// `md` is a variable with an expression or, before LLVM 4, a variable alone.
    fn global_variable(&mut self, md: Md, global: Option<GlobalId>) -> Result<()> {
        let module = self.module;
        let Some(pair) = module.debug_node(md) else { return Ok(()) };
        let md = pair.node(Field::Var).unwrap_or(md);
        let Some(node) = module.debug_node(md).filter(|node| Role::of_node(node) == Some(Role::Global))
        else {
            return Ok(());
        };
        if matches!(self.debug.nodes.get(md), Some(Progress::Done(Some(_)))) {
            return Ok(());
        }
        let expression = match pair.node(Field::Expr).map(|expression| &module.metadata[expression]) {
            Some(Metadata::Expression(elements)) => Expression::from_dwarf(elements),
            _ => Some(Expression::default()),
        };
        // `spirv-val` takes no untyped variable here.
        let variable = global
            .filter(|_| {
                expression.as_ref().is_some_and(Expression::is_identity)
                    && !self.options.has_untyped_pointers()
            })
            .and_then(|global| self.constants.get(module.globals[global].address()));
        let value = expression.and_then(|it| it.as_constant()).map(|value| self.debug_constant(value));
        let member = self.static_member(node.node(Field::Declaration))?;
        let entity =
            self.plain_entity(Role::Global, md, variable.map(Word::Raw).or(value), member.as_slice())?;
        self.debug.nodes.insert(md, Progress::Done(Some(entity)));
        Ok(())
    }

    fn static_member(&mut self, md: Option<Md>) -> Result<Option<Word>> {
        let Some(member) = md.and_then(|md| self.module.debug_node(md)) else { return Ok(None) };
        self.entity(member.node(Field::Scope))?;
        self.run_debug_tasks()?;
        Ok(self.entity(md)?.filter(|member| member.role == Role::Member).map(|member| Word::Raw(member.id)))
    }
}
