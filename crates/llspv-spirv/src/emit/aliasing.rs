//! `!alias.scope` and `!noalias`, as `SPV_INTEL_memory_access_aliasing` has them. They are hints: without
//! the extension, or when malformed, they are left out.

use llspv_grammar::{Decoration, Extension, Opcode, Version};
use llspv_ir::{Inst, Md, Module, Result};

use super::function::FunctionWriter;
use super::linker::{Id, Linker};
use super::sections::Section;
use super::word::{Word, Words};

/// A scope is `!{identity, domain, name?}`.
fn domain_of(module: &Module, scope: Md) -> Option<Md> {
    module.md_item(scope, 1).filter(|&domain| domain != scope && !module.md_items(domain).is_empty())
}

impl FunctionWriter<'_> {
    /// The scopes that an access is in, and those that it does not alias.
    pub fn alias_scopes(&self, inst: Inst) -> [Option<Word>; 2] {
        let module = self.module;
        if !self.options.profile.allows(Extension::IntelMemoryAccessAliasing) {
            return [None; 2];
        }
        ["alias.scope", "noalias"].map(|kind| {
            let list = module.attached(self.body.attachments(inst), kind)?;
            let scopes = module.md_items(list);
            let is_sound = !scopes.is_empty()
                && scopes.iter().all(|scope| scope.and_then(|scope| domain_of(module, scope)).is_some());
            is_sound.then_some(Word::AliasScopes(list))
        })
    }

    pub fn decorate_with_alias_scopes(&mut self, call: Inst) {
        if self.body.has_attachments() && self.options.profile.has_version(Version::V1_2) {
            for (kind, list) in [Decoration::AliasScopeINTEL, Decoration::NoAliasINTEL]
                .into_iter()
                .zip(self.alias_scopes(call))
            {
                list.into_iter().for_each(|list| self.code.decorate(self.word(call), kind, &[list]));
            }
        }
    }
}

impl Linker<'_> {
    pub fn alias_scopes(&mut self, list: Md) -> Result<Id> {
        let module = self.module;
        let mut scopes = Words::new();
        for (scope, domain) in
            module.md_items(list).iter().filter_map(|&scope| Some((scope?, domain_of(module, scope?)?)))
        {
            let domain = self.alias_node(domain, Opcode::AliasDomainDeclINTEL, &[])?;
            scopes.push(Word::Raw(self.alias_node(
                scope,
                Opcode::AliasScopeDeclINTEL,
                &[Word::Raw(domain)],
            )?));
        }
        self.alias_node(list, Opcode::AliasScopeListDeclINTEL, &scopes)
    }

    fn alias_node(&mut self, node: Md, opcode: Opcode, operands: &[Word]) -> Result<Id> {
        if let Some(&id) = self.alias_nodes.get(&node) {
            return Ok(id);
        }
        let id = self.fresh_id();
        self.write(Section::AliasScopes, opcode, &[&[Word::Raw(id)], operands].concat())?;
        self.alias_nodes.insert(node, id);
        Ok(id)
    }
}
