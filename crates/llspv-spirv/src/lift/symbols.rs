//! Gives functions and module-level variables their names and linkage.

use llspv_grammar::{Decoration, LinkageType};
use llspv_ir::{Const, Error, IdMap, Linkage, Result, Symbol};
use rustc_hash::FxHashMap;

use super::{Lifter, string};

#[derive(Default)]
pub struct Symbols {
    /// The address behind each name that other modules see.
    pub external: IdMap<Symbol, Const>,
    /// The name of each function that is an entry point, by its id.
    pub kernel_names: FxHashMap<u32, Symbol>,
    /// For an entry point that only calls a function of its own name, the id of that function.
    pub wrapped: FxHashMap<u32, u32>,
}

impl Lifter<'_> {
    /// The name and linkage type in an id's `LinkageAttributes`.
    pub(super) fn linkage_attributes(&self, id: u32) -> Result<Option<(Symbol, LinkageType)>> {
        let Some(decoration) = self.source.decoration(id, Decoration::LinkageAttributes) else {
            return Ok(None);
        };
        let (name, rest) = string(&self.module, decoration.operands)?;
        let linkage = rest.first().and_then(|&word| LinkageType::from_word(word));
        Ok(Some((
            name,
            linkage.ok_or_else(|| Error::invalid(format_args!("%{id} has an unknown linkage type")))?,
        )))
    }

    /// The name by linkage or else by `OpName`.
    pub(super) fn name_and_linkage(&self, id: u32) -> Result<(Symbol, Linkage)> {
        Ok(match self.linkage_attributes(id)? {
            Some((name, LinkageType::Export | LinkageType::Import)) => (name, Linkage::External),
            Some((name, LinkageType::LinkOnceODR)) => (name, Linkage::LinkOnceOdr),
            Some((name, LinkageType::WeakAMD)) => (name, Linkage::Weak),
            None => (
                self.source.name(id).map_or(Symbol::EMPTY, |name| self.module.strings.intern(name)),
                Linkage::Internal,
            ),
        })
    }

    /// LLVM gives variables such as `llvm.used` a meaning, and a form that they must have.
    pub(super) fn unreserved(&self, name: Symbol) -> Symbol {
        let text = &self.module.strings[name];
        if text.starts_with(b"llvm.") {
            self.module.strings.intern([&b"spirv."[..], text].concat())
        } else {
            name
        }
    }

    /// Reserves a name that other modules see.
    pub(super) fn claim_name(&mut self, name: Symbol, address: Const) -> Result<()> {
        match self.tables.symbols.external.insert(name, address) {
            Some(_) if name != Symbol::EMPTY => {
                Err(Error::invalid(format_args!("two symbols are named {:?}", &self.module.strings[name])))
            }
            _ => Ok(()),
        }
    }

    /// Names the internal symbols. `OpName` has no meaning and may repeat, but LLVM links by name, so an internal
    /// symbol never takes a name that another has.
    pub(super) fn name_local_symbols(&mut self) {
        let module = &mut self.module;
        let mut taken = std::mem::take(&mut self.tables.symbols.external);
        let mut suffix = 0;
        let mut make_unique = |name: &mut Symbol, address| {
            let prefix: &[u8] = if module.strings[*name].starts_with(b"llvm.") { b"spirv." } else { b"" };
            let stem = [prefix, &module.strings[*name]].concat();
            *name = module.strings.intern(&stem);
            while *name != Symbol::EMPTY && taken.insert(*name, address).is_some() {
                suffix += 1;
                *name = module.strings.intern([&stem, format!(".{suffix}").as_bytes()].concat());
            }
        };
        for id in module.functions.ids() {
            if module.functions[id].linkage.is_local() {
                let address = module.functions[id].address();
                make_unique(&mut module.functions[id].name, address);
            }
        }
        for id in module.globals.ids() {
            if module.globals[id].linkage.is_local() {
                let address = module.globals[id].address();
                make_unique(&mut module.globals[id].name, address);
            }
        }
    }
}
