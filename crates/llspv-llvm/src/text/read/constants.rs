//! Constants and constant expressions.

use bstr::ByteSlice;
use llspv_ir::{Const, ConstKind, Error, InlineAsm, Op, Result, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::types::TypeList;
use super::{Parser, numbers};
use crate::print_type;
use crate::results::{self, not_for_kernels};
use crate::text::lexer::Kind;

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<(Type, Const)> {
        let ty = self.ty()?;
        Ok((ty, self.constant(ty)?))
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Const> {
        let pos = self.pos();
        self.module.check_expansion().map_err(|error| error.at(pos))?;
        match self.token.kind {
            Kind::Number => self.number(ty),
            Kind::Global => {
                let token = self.advance();
                self.address(token, Some(ty))
            }
            Kind::Word => self.keyword_constant(ty).map_err(|error| error.at(pos)),
            Kind::Punctuation(b'<') => self.angled(
                |parser| &mut parser.vector_constants,
                |parser, known| parser.module.constant(known).ty == ty,
                |parser| parser.aggregate(ty),
            ),
            Kind::Punctuation(b'[' | b'{') => self.nested(|parser| parser.aggregate(ty)),
            _ => Err(self.expected_value(ty)),
        }
    }

    fn expected_value(&self, ty: Type) -> Error {
        self.expected(&format!("a value of type `{}`", print_type(&self.module, ty)))
    }

    fn number(&mut self, ty: Type) -> Result<Const> {
        let found = match self.module.types[ty] {
            TypeKind::Int(_) => numbers::integer(&self.module, &mut self.memo, ty, self.token.text),
            TypeKind::Float(kind) => return self.float(ty, kind),
            _ => None,
        };
        let found = found.ok_or_else(|| self.expected_value(ty))?;
        self.advance();
        Ok(found)
    }

    fn keyword_constant(&mut self, ty: Type) -> Result<Const> {
        let pos = self.pos();
        let module = &self.module;
        let constant = match self.token.text {
            b"undef" => module.undef(ty),
            b"poison" => module.poison(ty),
            b"zeroinitializer" | b"none" => module.null(ty),
            b"null" if module.types.is_pointer(ty) || ty.is_handle() => module.null(ty),
            word @ (b"true" | b"false") if ty == Type::BOOL => module.bool(word == b"true"),
            [b'u' | b's' | b'f', b'0', b'x', ..] | b"inf" | b"qnan" | b"nan" | b"snan" => {
                return self.number(ty);
            }
            b"c" => {
                self.advance();
                let bytes = self.string()?;
                let array = self.module.bytes(&bytes);
                return self.check_type(self.module.constant(array).ty, ty, pos).map(|()| array);
            }
            b"splat" => {
                self.advance();
                let (written, scalar) = self.nested(|parser| parser.parenthesised(Self::typed_constant))?;
                self.check_type(written, results::element_type(&self.module, ty)?, pos)?;
                return Ok(self.module.splat(ty, scalar));
            }
            b"dso_local_equivalent" | b"no_cfi" => {
                self.advance();
                let token = self.take(Kind::Global, "a function")?;
                return self.address(token, Some(ty));
            }
            word @ (b"blockaddress" | b"ptrauth") => {
                return Err(not_for_kernels(format_args!("`{}`", word.as_bstr())));
            }
            word if super::instructions::operation(word).is_none() => return Err(self.expected_value(ty)),
            _ => {
                let expression = self.expression()?;
                return self.check_type(self.module.constant(expression).ty, ty, pos).map(|()| expression);
            }
        };
        self.advance();
        Ok(constant)
    }

    fn aggregate(&mut self, ty: Type) -> Result<Const> {
        let pos = self.pos();
        let (open, close): (&[u8], &[u8]) = match &self.module.types[ty] {
            TypeKind::Array { .. } => (b"[", b"]"),
            TypeKind::Vector { .. } => (b"<", b">"),
            TypeKind::Struct(made) if made.is_packed() => (b"<{", b"}>"),
            TypeKind::Struct(_) => (b"{", b"}"),
            _ => return Err(self.expected_value(ty)),
        };
        open.iter().try_for_each(|&bracket| self.expect(bracket))?;
        let mut elements = Vec::new();
        self.list(close[0], |parser| {
            let written = parser.ty()?;
            if let Some(member) = parser.module.types.member(ty, elements.len() as u64) {
                parser.check_type(written, member, parser.pos())?;
            }
            parser.constant(written).map(|element| elements.push(element))
        })?;
        close[1..].iter().try_for_each(|&bracket| self.expect(bracket))?;
        if self.module.types.member_count(ty) != Some(elements.len() as u64) {
            let (count, ty) = (elements.len(), print_type(&self.module, ty));
            return Err(Error::invalid(format_args!("{count} elements do not make a `{ty}`")).at(pos));
        }
        Ok(self.module.aggregate(ty, elements))
    }

    /// `operation flags (operands)`
    pub(super) fn expression(&mut self) -> Result<Const> {
        self.nested(|parser| {
            let pos = parser.pos();
            let op = parser.keyword("a constant expression", super::instructions::operation)?;
            let (mut op, flags) = parser.modifiers(op)?;
            let mut operands = SmallVec::<[Const; 4]>::new();
            let mut types = TypeList::new();
            // The type that a cast gives, or that a `getelementptr` steps through.
            let mut stated = None;
            parser.expect(b'(')?;
            parser.list(b')', |parser| {
                if parser.token.kind == Kind::Number {
                    operands.push(parser.unsigned_32().map(|index| parser.module.i32(index))?);
                    types.push(Type::I32);
                    return Ok(());
                }
                parser.eat_word("inrange");
                let ty = parser.ty()?;
                if operands.is_empty() && parser.at(b',') {
                    stated = Some(ty);
                    return Ok(());
                }
                operands.push(parser.constant(ty)?);
                types.push(ty);
                if parser.eat_word("to") {
                    stated = Some(parser.ty()?);
                }
                Ok(())
            })?;
            let values: SmallVec<[Value; 4]> = operands.iter().map(|&operand| operand.into()).collect();
            let ty = parser.result_type(&mut op, stated, &types, &values)?;
            let expression = parser.module.expr(op, flags, ty, &operands);
            parser.module.origins.note_constant(expression, pos);
            Ok(expression)
        })
    }

    /// The result of an operation that may be an instruction or a constant. It completes `op`.
    pub(super) fn result_type(
        &self,
        op: &mut Op,
        stated: Option<Type>,
        types: &[Type],
        operands: &[Value],
    ) -> Result<Type> {
        let module = &self.module;
        match (op, types, stated) {
            (Op::Cast(cast), &[from], Some(to)) => {
                if *cast == llspv_ir::CastOp::Bitcast {
                    *cast = results::bitcast_op(module, from, to);
                }
                Ok(to)
            }
            (Op::Gep { source }, &[base, ref indices @ ..], _) => {
                *source = stated.map_or_else(|| results::pointee(module, base), Ok)?;
                let lanes = indices.iter().find_map(|&index| module.types.lanes(index));
                results::gep_type(module, *source, base, &operands[1..], lanes)
            }
            (Op::FNeg | Op::Freeze, &[ty], None)
            | (Op::Binary(_), &[ty, _], None)
            | (Op::Select, &[_, ty, _], None)
            | (Op::InsertElement, &[ty, _, _], None)
            | (Op::InsertValue, &[ty, _, _, ..], None) => Ok(ty),
            (Op::ICmp(_) | Op::FCmp(_), &[ty, _], None) => Ok(module.types.shaped_like(ty, Type::BOOL)),
            (Op::ExtractElement, &[vector, _], None) => results::element_type(module, vector),
            (Op::ShuffleVector, &[vector, _, mask], None) => results::shuffle_type(module, vector, mask),
            (Op::ExtractValue, &[whole, _, ..], None) => results::member_type(module, whole, &operands[1..]),
            _ => Err(Error::invalid("the operation has the wrong number of operands")),
        }
    }

    /// `asm flags "text", "constraints"`
    pub(super) fn inline_asm(&mut self) -> Result<ConstKind> {
        self.advance();
        let has_side_effects = self.eat_word("sideeffect");
        while matches!(self.word(), b"alignstack" | b"inteldialect" | b"unwind") {
            self.advance();
        }
        let text = self.symbol()?;
        self.expect(b',')?;
        Ok(ConstKind::InlineAsm(Box::new(InlineAsm { text, constraints: self.symbol()?, has_side_effects })))
    }
}
