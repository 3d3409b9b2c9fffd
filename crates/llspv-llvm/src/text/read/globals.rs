//! Global variables, aliases and function headers, and references to them.

use llspv_ir::{
    Align, Attachment, Attrs, Const, Error, FuncId, GlobalKind, Linkage, Pos, Result, Symbol, Type,
};

use super::types::TypeList;
use super::{Name, Parser, Slot};
use crate::attributes::alignment;
use crate::results::{not_for_kernels, pointee};
use crate::text::lexer::{Kind, Token};

#[derive(Clone, Copy)]
pub(super) struct Address {
    constant: Const,
    /// The type that it was first used as, and where, until it is defined. A callee has none.
    used_as: Option<(Type, Pos)>,
    /// The signature of a call that came before any declaration.
    pub called_as: Option<Type>,
}

/// The keywords between a global's name and its kind, or before a function's result.
struct Prefix {
    linkage: Option<Linkage>,
    unnamed_addr: bool,
}

impl<'a> Parser<'a> {
    /// `@name`, used as a value of type `ty` or, without one, as a callee.
    pub(super) fn address(&mut self, token: Token<'a>, ty: Option<Type>) -> Result<Const> {
        let pos = Pos::new(token.start);
        let slot = self.addresses.entry(Name::of(token)).or_insert_with(|| {
            let constant = self.module.reserve_address(self.module.types.pointer(Default::default()));
            Slot { value: Address { constant, used_as: None, called_as: None }, awaited: Some(pos) }
        });
        let constant = slot.value.constant;
        if let Some(ty) = ty {
            let actual = match slot.awaited {
                Some(_) => slot.value.used_as.get_or_insert((ty, pos)).0,
                None => self.module.constant(constant).ty,
            };
            self.check_type(actual, ty, pos)?;
        }
        Ok(constant)
    }

    fn define_address(&mut self, token: Token<'a>, address: Const) -> Result<()> {
        let name = Name::of(token);
        let constant = match self.addresses.get(&name) {
            None => address,
            Some(Slot { awaited: None, .. }) => return Err(self.redefined(Pos::new(token.start))),
            Some(&Slot { value: Address { constant, used_as, .. }, .. }) => {
                if let Some((written, pos)) = used_as {
                    self.check_type(self.module.constant(address).ty, written, pos)?;
                }
                self.module.claim_address(constant, address);
                constant
            }
        };
        let value = Address { constant, used_as: None, called_as: None };
        self.addresses.insert(name, Slot { value, awaited: None });
        Ok(())
    }

    /// From LLVM 18, an intrinsic needs no declaration.
    pub(super) fn declare_called_intrinsics(&mut self) {
        let is_intrinsic = |name: &Name| name.text().starts_with(b"llvm.");
        let mut called: Vec<_> = self
            .addresses
            .iter_mut()
            .filter(|(name, slot)| slot.awaited.is_some() && is_intrinsic(name))
            .collect();
        called.sort_by_key(|(_, slot)| slot.awaited.and_then(Pos::offset));
        for (name, slot) in called {
            let Some(ty) = slot.value.called_as else { continue };
            let id = self.module.add_function(self.module.strings.intern(name.text()), ty, Attrs::NONE);
            self.module.functions[id].convention = llspv_ir::CallingConvention::C;
            self.module.claim_address(slot.value.constant, self.module.functions[id].address());
            slot.awaited = None;
        }
    }

    fn prefix(&mut self) -> Result<Prefix> {
        let mut prefix = Prefix { linkage: None, unnamed_addr: false };
        loop {
            match self.word() {
                b"unnamed_addr" => prefix.unnamed_addr = true,
                b"dso_local"
                | b"dso_preemptable"
                | b"default"
                | b"hidden"
                | b"protected"
                | b"dllimport"
                | b"dllexport"
                | b"local_unnamed_addr" => {}
                b"thread_local" => return Err(not_for_kernels("`thread_local`").at(self.pos())),
                word if let Some(linkage) = Linkage::from_keyword(word) => prefix.linkage = Some(linkage),
                _ => return Ok(prefix),
            }
            self.advance();
        }
    }

    /// `@name = …`
    pub(super) fn global(&mut self) -> Result<()> {
        let pos = self.pos();
        let token = self.advance();
        self.expect(b'=')?;
        let Prefix { linkage, unnamed_addr } = self.prefix()?;
        let space = self.address_space()?.unwrap_or_default();
        let externally_initialized = self.eat_word("externally_initialized");
        if self.word() == b"ifunc" {
            return Err(not_for_kernels("`ifunc`").at(self.pos()));
        }
        let kind = self.keyword("`global`, `constant` or `alias`", |word| match word {
            b"global" => Some(GlobalKind::Variable),
            b"constant" => Some(GlobalKind::Constant),
            b"alias" => Some(GlobalKind::Alias),
            _ => None,
        })?;
        let (ty, space, initializer) = if kind == GlobalKind::Alias {
            let (ty, pointer, target) = self.aliasee()?;
            (ty, self.module.types.space(pointer).unwrap_or_default(), Some(target))
        } else {
            let ty = self.ty()?;
            let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
            (ty, space, if is_declaration { None } else { Some(self.constant(ty)?) })
        };
        let id = self.module.add_global(self.module.strings.intern(Name::of(token).text()), ty, space);
        self.define_address(token, self.module.globals[id].address())?;
        let mut suffix = Suffix::default();
        while self.eat(b',') {
            if !self.suffix_item(&mut suffix)? {
                return Err(self.expected("a property of a global"));
            }
        }
        while self.token.kind == Kind::Hash || self.token.kind == Kind::String {
            self.function_attributes()?;
            if self.token.kind == Kind::Hash {
                return Err(self.expected("an attribute group"));
            }
        }
        let global = &mut self.module.globals[id];
        (global.kind, global.linkage) = (kind, linkage.unwrap_or(Linkage::External));
        (global.initializer, global.unnamed_addr, global.pos) = (initializer, unnamed_addr, pos);
        (global.align, global.section, global.attachments) =
            (suffix.align, suffix.section, suffix.attachments);
        global.externally_initialized = externally_initialized;
        global.attributes = self.attributes.finish();
        Ok(())
    }

    /// An alias's value type, and its target with that one's type.
    fn aliasee(&mut self) -> Result<(Type, Type, Const)> {
        let ty = self.ty()?;
        if !self.eat(b',') {
            return Ok((pointee(&self.module, ty)?, ty, self.constant(ty)?));
        }
        if matches!(self.word(), b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr") {
            let target = self.expression()?;
            return Ok((ty, self.module.constant(target).ty, target));
        }
        let pointer = self.ty()?;
        Ok((ty, pointer, self.constant(pointer)?))
    }

    /// Reads one of the things that may follow a global's value or a function's attributes, if one does.
    fn suffix_item(&mut self, suffix: &mut Suffix) -> Result<bool> {
        if self.token.kind == Kind::Metadata {
            suffix.attachments.push(self.attachment()?);
            return Ok(true);
        }
        let item: fn(&mut Self, &mut Suffix) -> Result<()> = match self.word() {
            b"section" => |parser, suffix| parser.symbol().map(|name| suffix.section = Some(name)),
            b"align" => |parser, suffix| parser.alignment().map(|align| suffix.align = align),
            b"partition" | b"code_model" | b"gc" => |parser, _| parser.string().map(drop),
            b"prefix" | b"prologue" | b"personality" => |parser, _| parser.typed_constant().map(drop),
            b"comdat" | b"prefalign" => {
                |parser, _| if parser.at(b'(') { parser.skip_brackets(b'(', b')') } else { Ok(()) }
            }
            b"no_sanitize_address"
            | b"no_sanitize_hwaddress"
            | b"sanitize_address_dyninit"
            | b"sanitize_memtag" => |_, _| Ok(()),
            _ => return Ok(false),
        };
        self.advance();
        item(self, suffix).map(|()| true)
    }

    /// The number after `align`.
    #[inline]
    pub(super) fn alignment(&mut self) -> Result<Option<Align>> {
        let pos = self.pos();
        alignment(self.unsigned()?).map_err(|error| error.at(pos))
    }

    /// `define …` or `declare …`
    pub(super) fn function(&mut self) -> Result<()> {
        let pos = self.pos();
        let has_body = self.advance().text == b"define";
        let mut suffix = Suffix::default();
        while self.token.kind == Kind::Metadata {
            suffix.attachments.push(self.attachment()?);
        }
        let linkage = self.prefix()?.linkage.unwrap_or(Linkage::External);
        let convention = self.calling_convention()?;
        self.attributes.current.result = self.value_attributes(llspv_ir::Slot::Result)?;
        let result = self.ty()?;
        let token = self.take(Kind::Global, "the function's name")?;
        let ty = self.params(result, has_body)?;
        let _ = self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
        let space = self.address_space()?;
        self.function_attributes()?;
        // After a declaration, `!name` starts the next entity.
        while (has_body || self.token.kind != Kind::Metadata) && self.suffix_item(&mut suffix)? {}

        let name = self.module.strings.intern(Name::of(token).text());
        let id = self.module.add_function(name, ty, self.attributes.finish());
        if let Some(space) = space {
            self.module.retype_function(id, ty, space);
        }
        self.define_address(token, self.module.functions[id].address())?;
        let function = &mut self.module.functions[id];
        (function.linkage, function.convention, function.pos) = (linkage, convention, pos);
        function.attachments = suffix.attachments;
        if has_body { self.define_body(id) } else { Ok(()) }
    }

    fn define_body(&mut self, id: FuncId) -> Result<()> {
        let body = self.body().map_err(|error| self.module.blame(id, error))?;
        self.module.set_body(id, body);
        Ok(())
    }

    /// Reads the parameters, and returns the function's type.
    fn params(&mut self, result: Type, has_body: bool) -> Result<Type> {
        let (mut params, mut variadic) = (TypeList::new(), false);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if variadic {
                return Err(Error::invalid("`...` must be the last parameter").at(parser.pos()));
            }
            variadic = parser.eat_word("...");
            if variadic {
                return Ok(());
            }
            let ty = parser.ty()?;
            parser.param_attributes(params.len(), ty)?;
            params.push(ty);
            let name = (parser.token.kind == Kind::Local).then(|| parser.advance());
            if has_body { parser.define_param(name, ty) } else { Ok(()) }
        })?;
        Ok(self.module.types.function(result, &params, variadic))
    }
}

#[derive(Default)]
struct Suffix {
    align: Option<Align>,
    section: Option<Symbol>,
    attachments: Vec<Attachment>,
}
