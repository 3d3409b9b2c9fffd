//! The `!DI…(…)` nodes of debug information.

use bstr::ByteSlice;
use llspv_ir::debug::{DebugKind, DebugNode, Field, FieldType, FieldValue, sp_flags};
use llspv_ir::{Error, Location, Metadata, Result, Type};

use super::{Parser, numbers};
use crate::dwarf::{self, Names};
use crate::text::lexer::Kind;

impl<'a> Parser<'a> {
    pub(super) fn specialised_node(&mut self, distinct: bool) -> Result<Metadata> {
        let pos = self.pos();
        let name = self.advance().text;
        match name {
            b"DILocation" | b"MDLocation" => self.location(distinct),
            b"DIExpression" => self.debug_expression(),
            b"DIFixedPointType" => self.debug_node(DebugKind::BasicType, distinct),
            _ if let Some(kind) = DebugKind::from_keyword(name) => self.debug_node(kind, distinct),
            // Nothing in SPIR-V's debug information corresponds to these.
            b"DIAssignID" | b"DIObjCProperty" | b"DISubrangeType" | b"GenericDINode" => {
                self.skip_brackets(b'(', b')').map(|()| Metadata::Tuple { distinct, items: [].into() })
            }
            _ => {
                Err(Error::invalid(format_args!("`!{}` is no kind of metadata node", name.as_bstr())).at(pos))
            }
        }
    }

    /// `(name: value, …)`
    fn fields(&mut self, mut field: impl FnMut(&mut Self, &'a [u8]) -> Result<()>) -> Result<()> {
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let name = parser.take(Kind::Label, "the name of a field")?.text;
            field(parser, name)
        })
    }

    /// Skips the value of a field that the IR does not keep.
    fn skip_field(&mut self) -> Result<()> {
        while !self.at(b',') && !self.at(b')') && self.token.kind != Kind::End {
            match self.token.kind {
                Kind::Punctuation(b'(') => self.skip_brackets(b'(', b')')?,
                Kind::Punctuation(b'{') => self.skip_brackets(b'{', b'}')?,
                _ => drop(self.advance()),
            }
        }
        Ok(())
    }

    fn location(&mut self, distinct: bool) -> Result<Metadata> {
        let pos = self.pos();
        let (mut line, mut column, mut scope, mut inlined_at) = (0, 0, None, None);
        self.fields(|parser, name| match name {
            b"line" => parser.unsigned_32().map(|value| line = value),
            b"column" => parser.unsigned().map(|value| column = u16::try_from(value).unwrap_or(0)),
            b"scope" => parser.item().map(|node| scope = node),
            b"inlinedAt" => parser.item().map(|node| inlined_at = node),
            _ => parser.skip_field(),
        })?;
        let scope = scope.ok_or_else(|| Error::invalid("a debug location has no scope").at(pos))?;
        Ok(Metadata::Location(Location { line, column, distinct, scope, inlined_at }))
    }

    fn debug_expression(&mut self) -> Result<Metadata> {
        let mut elements = Vec::new();
        self.expect(b'(')?;
        self.list(b')', |parser| {
            elements.push(match parser.token.kind {
                Kind::Number => parser.low_64_bits()?,
                _ => parser.keyword("a DWARF operation", dwarf::expression_value)?,
            });
            Ok(())
        })?;
        Ok(Metadata::Expression(elements.into()))
    }

    fn debug_node(&mut self, kind: DebugKind, distinct: bool) -> Result<Metadata> {
        let mut node = DebugNode::new(kind);
        node.distinct = distinct;
        // What LLVM assumes where a field is not written.
        match kind {
            DebugKind::CompileUnit => node.set(Field::SplitDebugInlining, true),
            DebugKind::GlobalVariable => node.set(Field::IsDefinition, true),
            DebugKind::Subprogram => node.set(Field::SpFlags, sp_flags::DEFINITION),
            _ => {}
        }
        self.fields(|parser, name| {
            match kind.fields().iter().find(|field| field.keyword().as_bytes() == name) {
                Some(&field) => parser.field_value(field).map(|value| node.set(field, value)),
                None if kind == DebugKind::Subprogram => parser.old_subprogram_field(&mut node, name),
                None => parser.skip_field(),
            }
        })?;
        Ok(Metadata::Debug(Box::new(node)))
    }

    /// The fields that subprograms had before LLVM 8.
    fn old_subprogram_field(&mut self, node: &mut DebugNode, name: &[u8]) -> Result<()> {
        let (mask, value) = match name {
            b"isLocal" => (sp_flags::LOCAL_TO_UNIT, u64::MAX * u64::from(self.boolean()?)),
            b"isDefinition" => (sp_flags::DEFINITION, u64::MAX * u64::from(self.boolean()?)),
            b"isOptimized" => (sp_flags::OPTIMIZED, u64::MAX * u64::from(self.boolean()?)),
            b"virtuality" => (sp_flags::VIRTUAL | sp_flags::PURE_VIRTUAL, self.named(&dwarf::VIRTUALITIES)?),
            b"variables" => return self.item().map(|list| node.set(Field::RetainedNodes, list)),
            _ => return self.skip_field(),
        };
        node.set(Field::SpFlags, node.int(Field::SpFlags) & !mask | value & mask);
        Ok(())
    }

    fn field_value(&mut self, field: Field) -> Result<FieldValue> {
        Ok(match field.ty() {
            FieldType::String => self.symbol()?.into(),
            FieldType::Bool => self.boolean()?.into(),
            FieldType::Unsigned | FieldType::Optional => self.unsigned()?.into(),
            FieldType::Signed => self.low_64_bits()?.into(),
            FieldType::Size | FieldType::Bound if self.token.kind == Kind::Number => {
                self.low_64_bits()?.into()
            }
            FieldType::Node | FieldType::Size | FieldType::Bound => self.item()?.into(),
            FieldType::Named(vocabulary) => self.named(Names::of(vocabulary))?.into(),
        })
    }

    fn boolean(&mut self) -> Result<bool> {
        self.keyword("`true` or `false`", |word| word.to_str().ok()?.parse().ok())
    }

    fn low_64_bits(&mut self) -> Result<u64> {
        let value = numbers::integer(&self.module, &mut self.memo, Type::I64, self.token.text);
        let value =
            value.and_then(|value| self.module.as_int(value)).ok_or_else(|| self.expected("a number"))?;
        self.advance();
        Ok(value)
    }

    /// A name or a number, or several joined by `|`.
    fn named(&mut self, names: &Names) -> Result<u64> {
        let mut value = 0;
        loop {
            value |= match self.token.kind {
                Kind::Number => self.unsigned()?,
                _ => self.keyword("a value that this field can have", |word| names.value(word))?,
            };
            if !self.eat(b'|') {
                return Ok(value);
            }
        }
    }
}
