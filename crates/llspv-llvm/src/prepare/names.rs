//! Makes names unique, and supplies missing ones, where LLVM requires that and the IR does not.

use std::borrow::Cow;

use llspv_ir::debug::{DebugKind, Field};
use llspv_ir::{Const, IdMap, Linkage, Metadata, Module, Symbol, Type};
use rustc_hash::FxHashMap;

/// Hands out names, adding a number to one that is taken.
#[derive(Default)]
pub(crate) struct UniqueNames<'a> {
    /// Each name that is taken, with the last number tried after it.
    taken: FxHashMap<Cow<'a, [u8]>, u32>,
}

impl<'a> UniqueNames<'a> {
    pub(crate) fn claim(&mut self, wanted: &'a [u8]) -> Cow<'a, [u8]> {
        let mut name = Cow::Borrowed(wanted);
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(Cow::Borrowed(wanted)).or_default();
            *number += 1;
            name = [wanted, format!(".{number}").as_bytes()].concat().into();
        }
        self.taken.insert(name.clone(), 0);
        name
    }

    /// A new symbol, if the name cannot stay as it is.
    fn rename(&mut self, module: &'a Module, name: Symbol) -> Option<Symbol> {
        match self.claim(&module.strings[name]) {
            Cow::Owned(new) if name != Symbol::EMPTY => Some(module.strings.intern(new)),
            _ => None,
        }
    }
}

/// A function or global, as a linker sees it.
#[derive(Clone, Copy)]
struct Linked {
    address: Const,
    name: Symbol,
    linkage: Linkage,
    is_declaration: bool,
}

/// Merges a declaration with any other external symbol of its name, and renames the other duplicates. An external
/// symbol keeps its name in preference to an internal one.
pub(super) fn link_globals(module: &mut Module) {
    let functions = module.live_functions().map(|(_, function)| Linked {
        address: function.address(),
        name: function.name,
        linkage: function.linkage,
        is_declaration: function.is_declaration(),
    });
    let globals = module.live_globals().map(|(_, global)| Linked {
        address: global.address(),
        name: global.name,
        linkage: global.linkage,
        is_declaration: global.initializer.is_none(),
    });
    let mut all: Vec<_> = functions.chain(globals).filter(|linked| linked.name != Symbol::EMPTY).collect();
    all.sort_by_key(|linked| (linked.linkage.is_local() && !linked.is_declaration, linked.is_declaration));
    let mut owners = IdMap::default();
    all.retain(|linked| *owners.slot(linked.name).get_or_insert(linked.address) != linked.address);
    if all.is_empty() {
        return;
    }

    let mut names = UniqueNames::default();
    names.taken.extend(owners.iter().map(|(name, _)| (Cow::Borrowed(&*module.strings[name]), 0)));
    let changes: Vec<_> = all
        .iter()
        .map(|linked| if linked.is_declaration { None } else { names.rename(module, linked.name) })
        .collect();
    let mut merged = FxHashMap::default();
    for (linked, renamed) in all.iter().zip(changes) {
        let name = renamed.unwrap_or(linked.name);
        if linked.is_declaration {
            merged.extend(owners.get(linked.name).map(|owner| (linked.address, owner)));
        }
        if let Some(id) = module.as_function(linked.address) {
            (module.functions[id].name, module.functions[id].removed) = (name, linked.is_declaration);
        } else if let Some(id) = module.as_global(linked.address) {
            (module.globals[id].name, module.globals[id].removed) = (name, linked.is_declaration);
        }
    }
    if !merged.is_empty() {
        module.map_constants(|module, old| Some(module.cast_like(*merged.get(&old)?, old)));
    }
}

pub(super) fn make_struct_names_unique(module: &mut Module, types: &[Type]) {
    let mut names = UniqueNames::default();
    let renamed = |&ty: &Type| Some((ty, names.rename(module, module.types.as_struct(ty)?.name?)?));
    let renamed: Vec<_> = types.iter().filter_map(renamed).collect();
    for (ty, name) in renamed {
        module.types.rename_struct(ty, name);
    }
}

/// Debug information may describe a string literal as a variable with no name, which LLVM 14 refuses.
pub(super) fn name_debug_variables(module: &mut Module) {
    for id in module.metadata.ids() {
        if let Metadata::Debug(node) = &mut module.metadata[id]
            && node.kind == DebugKind::GlobalVariable
            && node.string(Field::Name) == Symbol::EMPTY
        {
            node.set(Field::Name, module.strings.intern("__unnamed"));
        }
    }
}
