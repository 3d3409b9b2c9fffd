//! Attributes, attribute groups and calling conventions.
//!
//! Groups are defined at the end of a file, so until then `#3` is held as a keyword of that name.

use llspv_ir::{Attributes, Attrs, CallingConvention, Result, Slot, Symbol, Type, ValueAttributes};
use rustc_hash::FxHashMap;

use super::Parser;
use crate::attributes::{self, Argument, MEMORY_READS, MEMORY_WRITES};
use crate::results::calling_convention;
use crate::text::lexer::{Kind, decimal};

#[derive(Default)]
pub(super) struct AttributeTables {
    /// The attributes of the function or call being read.
    pub current: Attributes,
    /// Each list as written, with its place in `lists`.
    written: FxHashMap<Attributes, Attrs>,
    /// The lists as written, and in the end what each stands for in the module.
    lists: Vec<Attributes>,
    resolved: Vec<Attrs>,
    references: FxHashMap<u64, Symbol>,
    groups: FxHashMap<Symbol, Attributes>,
}

impl AttributeTables {
    /// A stand-in for the current list, which [`resolved`](Self::resolved) later turns into the real one.
    pub(super) fn finish(&mut self) -> Attrs {
        let attrs = self.written.get(&self.current).copied().unwrap_or_else(|| {
            self.lists.push(self.current.clone());
            *self.written.entry(self.current.clone()).or_insert(Attrs::new(self.lists.len()))
        });
        let Attributes { function, keywords, strings, value_strings, result, params } = &mut self.current;
        (*function, *result) = Default::default();
        keywords.clear();
        strings.clear();
        value_strings.clear();
        params.clear();
        attrs
    }

    pub(super) fn resolved(&self, stand_in: Attrs) -> Attrs {
        stand_in.index().checked_sub(1).map_or(Attrs::NONE, |index| self.resolved[index])
    }
}

impl Parser<'_> {
    /// `attributes #3 = { … }`
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        let pos = self.pos();
        self.advance();
        let name = self.group_reference()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        self.function_attributes()?;
        while self.token.kind == Kind::Word {
            // One from a later release, or a vendor's own.
            let keyword = self.advance().text;
            match self.at(b'(') {
                true => self.skip_brackets(b'(', b')')?,
                false => self.attributes.current.keywords.push(self.module.strings.intern(keyword)),
            }
            self.function_attributes()?;
        }
        self.attributes.current.check_size().map_err(|error| error.at(pos))?;
        self.attributes.groups.insert(name, std::mem::take(&mut self.attributes.current));
        self.expect(b'}')
    }

    fn group_reference(&mut self) -> Result<Symbol> {
        let number = decimal(self.token.text).filter(|_| self.token.kind == Kind::Hash);
        let number = number.ok_or_else(|| self.expected("an attribute group"))?;
        self.advance();
        let name = self.attributes.references.entry(number);
        Ok(*name.or_insert_with(|| self.module.strings.intern(format!("#{number}"))))
    }

    /// Puts the groups' attributes in place of their names. As in LLVM, a group never defined is empty.
    pub(super) fn resolve_attribute_groups(&mut self) -> Result<()> {
        let module = &mut self.module;
        for mut list in std::mem::take(&mut self.attributes.lists) {
            for keyword in std::mem::take(&mut list.keywords) {
                if let Some(group) = self.attributes.groups.get(&keyword) {
                    list.function |= group.function;
                    list.keywords.extend(&group.keywords);
                    list.strings.extend(&group.strings);
                } else {
                    list.keywords.push(keyword);
                }
                list.check_size()?;
            }
            list.check_size()?;
            list.keywords.retain(|&keyword| !module.strings[keyword].starts_with(b"#"));
            self.attributes.resolved.push(module.intern_attributes(list));
        }
        for id in module.functions.ids() {
            module.functions[id].attributes = self.attributes.resolved(module.functions[id].attributes);
        }
        for id in module.globals.ids() {
            module.globals[id].attributes = self.attributes.resolved(module.globals[id].attributes);
        }
        Ok(())
    }

    /// Adds any that come next to the current list.
    pub(super) fn function_attributes(&mut self) -> Result<()> {
        loop {
            if self.token.kind == Kind::Hash && !self.token.text.starts_with(b"dbg_") {
                let group = self.group_reference()?;
                self.attributes.current.keywords.push(group);
            } else if self.token.kind == Kind::String {
                let pair = self.string_attribute()?;
                self.attributes.current.strings.push(pair);
            } else if let Some((kind, argument)) = self.keyword_attribute()? {
                attributes::add_to_function(&self.module, &mut self.attributes.current, kind, argument);
            } else {
                return Ok(());
            }
        }
    }

    #[inline]
    pub(super) fn value_attributes(&mut self, slot: Slot) -> Result<ValueAttributes> {
        let mut found = ValueAttributes::default();
        loop {
            let pos = self.pos();
            if self.token.kind == Kind::String {
                let (key, value) = self.string_attribute()?;
                self.attributes.current.value_strings.push((slot, key, value));
            } else if let Some((kind, argument)) = self.keyword_attribute()? {
                attributes::add_to_value(&mut found, kind, argument).map_err(|error| error.at(pos))?;
            } else {
                return Ok(found);
            }
        }
    }

    /// Adds those of a parameter or argument of type `ty` to the current list.
    #[inline]
    pub(super) fn param_attributes(&mut self, index: usize, ty: Type) -> Result<()> {
        let mut found = self.value_attributes(Slot::Param(index as u32))?;
        if attributes::lacks_type(&found) {
            found.pointee = self.module.types.pointee(ty);
        }
        if found != ValueAttributes::default() {
            *self.attributes.current.param_mut(index) = found;
        }
        Ok(())
    }

    fn string_attribute(&mut self) -> Result<(Symbol, Symbol)> {
        Ok((self.symbol()?, if self.eat(b'=') { self.symbol()? } else { Symbol::EMPTY }))
    }

    #[inline]
    fn keyword_attribute(&mut self) -> Result<Option<(attributes::Kind, Argument)>> {
        use attributes::Kind as K;
        let Some(kind) = K::from_keyword(self.word()) else { return Ok(None) };
        self.advance();
        let argument = match kind {
            _ if self.eat(b'=') => Argument::Int(self.unsigned()?),
            K::ALIGN if !self.at(b'(') => Argument::Int(self.unsigned()?),
            _ if !self.at(b'(') => Argument::None,
            K::ALIGN | K::DEREFERENCEABLE => Argument::Int(self.parenthesised(Self::unsigned)?),
            K::BY_VALUE | K::STRUCT_RETURN | K::BY_REFERENCE | K::ELEMENT_TYPE => {
                Argument::Type(self.parenthesised(Self::ty)?)
            }
            K::MEMORY | K::CAPTURES => Argument::Int(self.effects()?),
            _ => self.skip_brackets(b'(', b')').map(|()| Argument::Int(0))?,
        };
        Ok(Some((kind, argument)))
    }

    /// The argument of `memory` or `captures`, as far as it matters: nothing, only reads, or more.
    fn effects(&mut self) -> Result<u64> {
        let mut effects = 0;
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.token.kind == Kind::Label {
                parser.advance();
            }
            effects |= match parser.take(Kind::Word, "an effect")?.text {
                b"none" => 0,
                b"read" => MEMORY_READS,
                _ => MEMORY_WRITES,
            };
            Ok(())
        })?;
        Ok(effects)
    }

    #[inline]
    pub(super) fn calling_convention(&mut self) -> Result<CallingConvention> {
        let convention = match self.word() {
            b"spir_func" => CallingConvention::Function,
            b"spir_kernel" | b"amdgpu_kernel" | b"ptx_kernel" => CallingConvention::Kernel,
            b"cc" => {
                self.advance();
                return self.unsigned().map(calling_convention);
            }
            [b'c', b'c', digits @ ..] if let Some(number) = decimal(digits) => calling_convention(number),
            word if word.ends_with(b"cc") || word.starts_with(b"amdgpu_") || word == b"ptx_device" => {
                CallingConvention::C
            }
            _ => return Ok(CallingConvention::C),
        };
        self.advance();
        Ok(convention)
    }
}
