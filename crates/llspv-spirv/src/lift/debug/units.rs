//! Lifts compile units and all that is in them, and gives functions their subprograms.

use llspv_grammar::{Opcode, split_string};
use llspv_ir::debug::{DebugKind, DebugNode, Field, sp_flags};
use llspv_ir::{FuncId, Md, Metadata, Module, Symbol, limits};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{DebugInfo, Entity, Reader, Record, text};
use crate::DebugForm;
use crate::debug_info::expression::{Expression, Step};
use crate::debug_info::vocabulary::{LANGUAGES, MORE_LANGUAGES, OPENCL_C};
use crate::debug_info::{DebugOp, PRODUCER_PREFIX, Role};
use crate::lift::Source;
use crate::lift::scan::{FunctionOutline, Outline};

/// Values of [`Field::EmissionKind`].
const FULL_DEBUG: u32 = 1;
const LINE_TABLES_ONLY: u32 = 2;

const DEFAULT_DWARF_VERSION: u32 = 4;
const DEBUG_INFO_VERSION: u32 = 3;

/// How LLVM merges a module's flags with another's.
const WARN_IF_DIFFERENT: u32 = 2;
const TAKE_LARGER: u32 = 7;

/// `functions` are those that get a body, and `release` is that of the LLVM which is to read them.
pub fn lift_debug_info<'w>(
    module: &mut Module,
    source: &Source<'w>,
    outline: &Outline<'w>,
    functions: &[(FuncId, &FunctionOutline)],
    release: u32,
) -> DebugInfo {
    let records: Vec<_> =
        outline.definitions.iter().filter_map(|it| Some((it.result, Record::of(source, it)?))).collect();
    let mut reader = Reader {
        module,
        source,
        records: records.iter().copied().collect(),
        info: DebugInfo::default(),
        units: Vec::new(),
        dwarf_version: 0,
        definitions: Default::default(),
        unfinished: Vec::new(),
        listed: Vec::new(),
        arguments: Default::default(),
        depth: 0,
    };
    reader.lift_units(&records, outline);
    if !reader.units.is_empty() {
        reader.lift_nodes(&records, release);
    }
    reader.attach_subprograms(functions, records.iter().any(|it| it.1.version.is_non_semantic()));
    reader.finish_module();
    reader.info
}

fn with_op<'w>(records: &[(u32, Record<'w>)], op: DebugOp) -> impl Iterator<Item = (u32, Record<'w>)> {
    records.iter().copied().filter(move |it| it.1.instruction == op as u32)
}

impl<'w> Reader<'_, 'w> {
    fn lift_units(&mut self, records: &[(u32, Record<'w>)], outline: &Outline) {
        let source = self.source;
        let path = |(id, record): (u32, Record)| Some((id, text(source, *record.operands.first()?)?));
        self.info.paths = with_op(records, DebugOp::DebugSource).filter_map(path).collect();
        let processed = outline.processes.iter().find_map(|process| {
            let (process, _) = split_string(process.operands)?;
            Some(self.module.strings.intern(process.strip_prefix(PRODUCER_PREFIX.as_bytes())?))
        });
        let signed =
            with_op(records, DebugOp::DebugEntryPoint).find_map(|it| text(source, *it.1.operands.get(2)?));
        for (id, record) in with_op(records, DebugOp::DebugCompilationUnit) {
            let &[_, dwarf_version, file, language, ref rest @ ..] = record.operands else { continue };
            self.dwarf_version = self.dwarf_version.max(self.number(record, dwarf_version));
            let language = self.number(record, language);
            let added = MORE_LANGUAGES.to_dwarf(language).filter(|_| record.version == DebugForm::Shader200);
            let producer = rest.first().and_then(|&id| text(source, id)).or(processed).or(signed);
            let node = DebugNode::new(DebugKind::CompileUnit)
                .with(Field::Language, added.or(LANGUAGES.to_dwarf(language)).unwrap_or(OPENCL_C))
                .with(Field::Producer, producer.unwrap_or(Symbol::EMPTY))
                .with(Field::EmissionKind, FULL_DEBUG);
            let unit = self.add_unit(node, self.info.paths.get(&file).copied().unwrap_or(Symbol::EMPTY));
            self.info.entities.insert(id, Some(unit));
        }
    }

    fn add_unit(&mut self, node: DebugNode, path: Symbol) -> Entity {
        let path = if path == Symbol::EMPTY { self.module.strings.intern("<unknown>") } else { path };
        let file = self.file(path);
        let md = self.module.new_debug_node(node.with(Field::File, file).distinct());
        let unit =
            Entity { md, role: Role::Unit, unit: md, function: None, path, bits: 0, is_unsigned: false };
        self.units.push(unit);
        unit
    }

    fn lift_nodes(&mut self, records: &[(u32, Record<'w>)], release: u32) {
        self.match_declarations(records);
        for &(id, record) in records {
            match record.op() {
                Some(DebugOp::DebugExpression) => self.expression(id, record, release),
                Some(DebugOp::DebugInlinedAt) => drop(self.inlining(id)),
                Some(DebugOp::DebugTypeTemplate) => drop(self.template(record)),
                Some(DebugOp::DebugGlobalVariable | DebugOp::DebugImportedEntity) => {}
                _ => drop(self.entity(id)),
            }
        }
        // A global may be a static member, which must be in its composite by then.
        self.finish_composites();
        records.iter().for_each(|&(id, _)| _ = self.entity(id));
    }

    fn expression(&mut self, id: u32, record: Record, release: u32) {
        let step = |id: &u32| {
            let record = *self.records.get(id).filter(|it| it.op() == Some(DebugOp::DebugOperation))?;
            let mut numbers = record.operands.iter().take(3).map(|&word| self.number(record, word));
            let (operation, arguments) =
                (numbers.next()?, numbers.map(u64::from).collect::<SmallVec<[_; 2]>>());
            Step::from_spirv(operation, &arguments).filter(|step| step.operation.first_release() <= release)
        };
        let steps = Some(record.operands).filter(|ids| ids.len() < limits::NESTING);
        let steps = steps.and_then(|ids| ids.iter().map(step).collect());
        if let Some(expression) = steps.and_then(Expression::from_steps) {
            let md = self.module.metadata.push(Metadata::Expression(expression.to_dwarf()));
            self.info.expressions.insert(id, (expression, md));
        }
    }

    fn attach_subprograms(&mut self, functions: &[(FuncId, &FunctionOutline)], is_non_semantic: bool) {
        let (mut named, mut taken) = (std::mem::take(&mut self.info.subprograms), FxHashSet::default());
        let mut unit_for_lines = None;
        for &(id, outline) in functions {
            let stated =
                named.remove(&outline.id).or_else(|| is_non_semantic.then(|| self.defined_in(outline))?);
            let stated = stated.filter(|subprogram| taken.insert(subprogram.md));
            if let Some(subprogram) =
                stated.or_else(|| self.subprogram_for_lines(id, outline, &mut unit_for_lines))
            {
                let attachment = self.module.new_attachment("dbg", subprogram.md);
                self.module.functions[id].attachments.push(attachment);
                self.info.subprograms.insert(outline.id, subprogram);
            }
        }
    }

    /// The subprogram that a `DebugFunctionDefinition` in the entry block names.
    fn defined_in(&mut self, function: &FunctionOutline) -> Option<Entity> {
        let source = Some(self.source).filter(|_| !self.units.is_empty())?;
        let from_label = source.instructions_at(function.start).skip_while(|it| it.opcode != Opcode::Label);
        let entry =
            from_label.skip(1).take_while(|it| !matches!(it.opcode, Opcode::Label | Opcode::FunctionEnd));
        let mut records = entry.filter_map(|it| Record::of(source, &it));
        let definition = records.find(|it| it.op() == Some(DebugOp::DebugFunctionDefinition))?;
        self.entity(*definition.operands.first()?).filter(|it| it.role == Role::Function)
    }

    /// LLVM has no lines outside a subprogram, so a function with `OpLine` alone is given one.
    fn subprogram_for_lines(
        &mut self,
        id: FuncId,
        outline: &FunctionOutline,
        unit: &mut Option<Entity>,
    ) -> Option<Entity> {
        let &[file, line, ..] = self.source.instruction_at(outline.first_line?).operands else { return None };
        let path = text(self.source, file).filter(|&path| path != Symbol::EMPTY)?;
        let unit = *unit.get_or_insert_with(|| {
            let node = DebugNode::new(DebugKind::CompileUnit).with(Field::Language, OPENCL_C);
            self.add_unit(node.with(Field::EmissionKind, LINE_TABLES_ONLY), path)
        });
        let file = self.file(path);
        let node = DebugNode::new(DebugKind::Subprogram)
            .with(Field::Name, self.module.functions[id].name)
            .with(Field::Scope, file)
            .with(Field::File, file)
            .with(Field::Line, line)
            .with(Field::ScopeLine, line)
            .with(Field::Type, self.unknown_signature())
            .with(Field::SpFlags, sp_flags::DEFINITION)
            .with(Field::Unit, unit.md);
        let md = self.module.new_debug_node(node.distinct());
        Some(Entity { md, role: Role::Function, function: Some(md), path, ..unit })
    }

    fn finish_module(&mut self) {
        if self.units.is_empty() {
            return;
        }
        let mut listed = std::mem::take(&mut self.listed);
        listed.sort_by_key(|&(owner, field, _)| (owner, field));
        for list in listed.chunk_by(|first, second| (first.0, first.1) == (second.0, second.1)) {
            self.amend(list[0].0, list[0].1, self.module.new_md_tuple(list.iter().map(|item| item.2)));
        }
        let module = &mut *self.module;
        let flag = |merging: u32, name: &str, value: u32| -> Md {
            let [merging, value] = [merging, value].map(|number| module.new_md_constant(module.i32(number)));
            module.new_md_tuple([merging, module.new_md_string(name), value])
        };
        let dwarf_version =
            if (2..=5).contains(&self.dwarf_version) { self.dwarf_version } else { DEFAULT_DWARF_VERSION };
        let flags = vec![
            flag(TAKE_LARGER, "Dwarf Version", dwarf_version),
            flag(WARN_IF_DIFFERENT, "Debug Info Version", DEBUG_INFO_VERSION),
        ];
        let units = self.units.iter().map(|unit| unit.md).collect();
        module.named_metadata.push((module.strings.intern("llvm.dbg.cu"), units));
        module.named_metadata.push((module.strings.intern("llvm.module.flags"), flags));
    }
}
