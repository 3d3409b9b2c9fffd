//! Gives functions and variables the attributes and metadata that `NonSemantic.AuxData` holds for them.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::{Attachment, Attributes, Attrs, Const, ConstKind, Md, Metadata, Module, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{constant, text};
use crate::debug_info::aux_data::{
    FLAGS, FUNCTION_ATTRIBUTE, FUNCTION_METADATA, KEYWORDS, VARIABLE_ATTRIBUTE, VARIABLE_METADATA,
};
use crate::lift::Source;
use crate::lift::ids::{Def, Set};

/// The attributes and attachments of the function or variable at an address.
fn owner(module: &mut Module, address: Const) -> Option<(&mut Attrs, &mut Vec<Attachment>)> {
    match module.constant(address).kind {
        ConstKind::Function(id) => {
            Some(&mut module.functions[id]).map(|it| (&mut it.attributes, &mut it.attachments))
        }
        ConstKind::Global(id) => {
            Some(&mut module.globals[id]).map(|it| (&mut it.attributes, &mut it.attachments))
        }
        _ => None,
    }
}

pub fn lift_aux_data(module: &mut Module, source: &Source, definitions: &[Instruction]) {
    let mut stated = FxHashMap::<Const, Vec<(Symbol, Symbol)>>::default();
    for instruction in definitions
        .iter()
        .filter(|it| matches!(it.opcode, Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR))
    {
        let &[set, number, target, name, ref values @ ..] = instruction.operands else { continue };
        let (Def::Set(Set::AuxData), Some(target), Some(name)) =
            (source.ids.get(set), constant(source, target), text(source, name))
        else {
            continue;
        };
        match number {
            _ if name == Symbol::EMPTY => {}
            FUNCTION_ATTRIBUTE | VARIABLE_ATTRIBUTE => {
                let value = values.first().and_then(|&value| text(source, value));
                stated.entry(target).or_default().push((name, value.unwrap_or(Symbol::EMPTY)));
            }
            FUNCTION_METADATA | VARIABLE_METADATA if module.strings[name] != "dbg" => {
                let items: Option<Vec<Md>> =
                    values.iter().map(|&value| item(module, source, value)).collect();
                let attachment =
                    items.map(|items| Attachment { kind: name, node: module.new_md_tuple(items) });
                owner(module, target).into_iter().for_each(|(_, attachments)| attachments.extend(attachment));
            }
            _ => {}
        }
    }
    for (target, stated) in stated {
        let Some((&mut attrs, _)) = owner(module, target) else { continue };
        let is_function = module.as_function(target).is_some();
        let attrs = module
            .edit_attributes(attrs, |attributes| add_attributes(module, attributes, &stated, is_function));
        owner(module, target).into_iter().for_each(|(own, _)| *own = attrs);
    }
}

fn item(module: &Module, source: &Source, id: u32) -> Option<Md> {
    match source.ids.get(id) {
        Def::String(text) => Some(module.metadata.push(Metadata::String(text))),
        Def::Const(constant) => Some(module.new_md_constant(constant)),
        _ => None,
    }
}

fn add_attributes(
    module: &Module,
    attributes: &mut Attributes,
    stated: &[(Symbol, Symbol)],
    is_function: bool,
) {
    let mut seen = FxHashSet::default();
    for &(name, value) in stated.iter().filter(|attribute| seen.insert(attribute.0)) {
        let is_called =
            |keyword: &str| is_function && value == Symbol::EMPTY && module.strings[name] == keyword;
        match FLAGS.iter().find(|row| is_called(row.0)) {
            Some(&(_, flag)) => attributes.function |= flag,
            None if KEYWORDS.into_iter().any(is_called) => attributes.keywords.push(name),
            None => attributes.strings.push((name, value)),
        }
    }
}

/// Auxiliary data repeats metadata that SPIR-V also states in its own way. It comes first, and so wins.
pub fn remove_repeated_attachments(module: &mut Module) {
    for id in module.functions.ids() {
        let mut seen = FxHashSet::default();
        module.functions[id].attachments.retain(|attachment| seen.insert(attachment.kind));
    }
}
