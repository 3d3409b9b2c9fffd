//! Instructions. Each leaves its operands in [`Locals::operands`](super::body::Locals).

use bstr::ByteSlice;
use llspv_ir::{
    Access, Align, BinaryOp, CastOp, Error, Flags, FloatPredicate, IntPredicate, Md, Op, Ordering, Result,
    RmwOp, SyncScope, Type, Value,
};

use super::types::TypeList;
use super::{Name, Parser};
use crate::intrinsics::DebugIntrinsic;
use crate::results::{self, exception_handling, not_for_kernels};
use crate::text::lexer::Kind;

pub(super) struct Parsed {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub location: Option<Md>,
}

impl Parsed {
    pub(super) fn new(op: Op, ty: Type, flags: Flags) -> Self {
        Self { op, ty, flags, location: None }
    }
}

/// An operation that can be a constant too. Any predicate or type in it is yet to be read.
#[inline]
pub(super) fn operation(word: &[u8]) -> Option<Op> {
    Some(match word {
        b"getelementptr" => Op::Gep { source: Type::VOID },
        b"icmp" => Op::ICmp(IntPredicate::Eq),
        b"fcmp" => Op::FCmp(FloatPredicate::False),
        b"select" => Op::Select,
        b"fneg" => Op::FNeg,
        b"freeze" => Op::Freeze,
        b"extractelement" => Op::ExtractElement,
        b"insertelement" => Op::InsertElement,
        b"shufflevector" => Op::ShuffleVector,
        b"extractvalue" => Op::ExtractValue,
        b"insertvalue" => Op::InsertValue,
        b"ptrtoaddr" => Op::Cast(CastOp::PtrToInt),
        _ => BinaryOp::from_keyword(word)
            .map(Op::Binary)
            .or_else(|| CastOp::from_keyword(word).map(Op::Cast))?,
    })
}

impl Parser<'_> {
    /// `None` for what the IR does not hold: the mark of a source label.
    #[inline]
    pub(super) fn instruction(&mut self) -> Result<Option<Parsed>> {
        if self.token.kind == Kind::Hash {
            return self.debug_record();
        }
        let word = self.word();
        let read: fn(&mut Self) -> Result<Parsed> = match word {
            b"call" | b"tail" | b"musttail" | b"notail" | b"invoke" => return self.call(),
            b"load" => Self::load,
            b"store" => Self::store,
            b"br" => Self::branch,
            b"ret" => Self::ret,
            b"phi" => Self::phi,
            b"alloca" => Self::alloca,
            b"switch" => Self::switch,
            b"atomicrmw" => Self::atomic_rmw,
            b"cmpxchg" => Self::cmpxchg,
            b"fence" => Self::fence,
            b"unreachable" => |_| Ok(Parsed::new(Op::Unreachable, Type::VOID, Flags::empty())),
            b"landingpad" => Self::landing_pad,
            b"resume" => Self::resume,
            b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
                return Err(exception_handling(word.as_bstr()));
            }
            b"va_arg" | b"indirectbr" | b"callbr" => {
                return Err(not_for_kernels(format_args!("`{}`", word.as_bstr())));
            }
            _ => return self.operation().map(Some),
        };
        self.advance();
        read(self).map(Some)
    }

    #[inline]
    fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.word() {
                b"nsw" => Flags::NO_SIGNED_WRAP,
                b"nuw" => Flags::NO_UNSIGNED_WRAP,
                b"exact" => Flags::EXACT,
                b"inbounds" => Flags::IN_BOUNDS,
                b"volatile" => Flags::VOLATILE,
                b"weak" => Flags::WEAK,
                b"elementwise" => Flags::ELEMENTWISE,
                b"nnan" => Flags::NO_NANS,
                b"ninf" => Flags::NO_INFINITIES,
                b"nsz" => Flags::NO_SIGNED_ZEROS,
                b"arcp" => Flags::ALLOW_RECIPROCAL,
                b"contract" => Flags::ALLOW_CONTRACTION,
                b"afn" => Flags::APPROXIMATE,
                b"reassoc" => Flags::ALLOW_REASSOCIATION,
                b"fast" => Flags::FAST,
                b"nusw" | b"disjoint" | b"nneg" | b"samesign" | b"atomic" | b"inalloca" | b"swifterror" => {
                    Flags::empty()
                }
                _ => return flags,
            };
            self.advance();
        }
    }

    /// The flags and the predicate that follow an [`operation`].
    #[inline]
    pub(super) fn modifiers(&mut self, op: Op) -> Result<(Op, Flags)> {
        let flags = self.flags();
        Ok(match op {
            Op::ICmp(_) => (Op::ICmp(self.keyword("a predicate", IntPredicate::from_keyword)?), flags),
            Op::FCmp(_) => (Op::FCmp(self.keyword("a predicate", FloatPredicate::from_keyword)?), flags),
            Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => (op, flags & Flags::FAST),
            Op::Cast(_) => (op, Flags::empty()),
            Op::Gep { .. } => {
                if self.eat_word("inrange") {
                    self.skip_brackets(b'(', b')')?;
                }
                (op, flags & Flags::IN_BOUNDS)
            }
            _ => (op, flags),
        })
    }

    #[inline]
    fn operand(&mut self, ty: Type) -> Result<()> {
        self.value(ty).map(|value| self.locals.operands.push(value))
    }

    #[inline]
    fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.operand(ty).map(|()| ty)
    }

    #[inline]
    fn next_operand(&mut self) -> Result<Type> {
        self.expect(b',')?;
        self.typed_operand()
    }

    /// Takes a comma, and says whether what follows is anything but an attachment.
    #[inline]
    fn more(&mut self) -> bool {
        self.eat(b',') && self.token.kind != Kind::Metadata
    }

    fn operation(&mut self) -> Result<Parsed> {
        let op = self.keyword("an instruction", operation)?;
        let (mut op, flags) = self.modifiers(op)?;
        let mut first = self.ty()?;
        let mut stated = None;
        if matches!(op, Op::Gep { .. }) && self.eat(b',') {
            stated = Some(std::mem::replace(&mut first, self.ty()?));
        }
        self.operand(first)?;
        let mut types = TypeList::new();
        types.push(first);
        match op {
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                self.expect(b',')?;
                self.operand(first)?;
                types.push(first);
            }
            Op::Cast(_) => {
                self.expect_word("to")?;
                let (pos, to) = (self.pos(), self.ty()?);
                if op == Op::Cast(CastOp::Bitcast)
                    && let Some((first, between, second)) = results::regrouping_casts(&self.module, first, to)
                {
                    self.locals.operands[0] = self.locals.add_unnamed(Op::Cast(first), between, pos).into();
                    return Ok(Parsed::new(Op::Cast(second), to, Flags::empty()));
                }
                stated = Some(to);
            }
            _ => {
                while self.more() {
                    if self.token.kind == Kind::Number {
                        let index = self.unsigned_32()?;
                        self.locals.operands.push(self.module.i32(index).into());
                        types.push(Type::I32);
                    } else {
                        types.push(self.typed_operand()?);
                    }
                }
            }
        }
        let ty = self.result_type(&mut op, stated, &types, &self.locals.operands)?;
        Ok(Parsed::new(op, ty, flags))
    }

    fn ret(&mut self) -> Result<Parsed> {
        let ty = self.ty()?;
        if ty != Type::VOID {
            self.operand(ty)?;
        }
        Ok(Parsed::new(Op::Return, Type::VOID, Flags::empty()))
    }

    fn branch(&mut self) -> Result<Parsed> {
        let is_jump = self.typed_operand()? == Type::LABEL;
        if !is_jump {
            self.next_operand()?;
            self.next_operand()?;
        }
        Ok(Parsed::new(if is_jump { Op::Jump } else { Op::Branch }, Type::VOID, Flags::empty()))
    }

    fn switch(&mut self) -> Result<Parsed> {
        self.typed_operand()?;
        self.next_operand()?;
        self.expect(b'[')?;
        while !self.eat(b']') {
            self.typed_operand()?;
            self.next_operand()?;
        }
        Ok(Parsed::new(Op::Switch, Type::VOID, Flags::empty()))
    }

    fn phi(&mut self) -> Result<Parsed> {
        let flags = self.flags();
        let ty = self.ty()?;
        while self.eat(b'[') {
            self.operand(ty)?;
            self.expect(b',')?;
            self.operand(Type::LABEL)?;
            self.expect(b']')?;
            if !self.more() {
                break;
            }
        }
        Ok(Parsed::new(Op::Phi, ty, flags))
    }

    fn alloca(&mut self) -> Result<Parsed> {
        self.flags();
        let ty = self.ty()?;
        let (mut align, mut space) = (None, Default::default());
        while self.more() {
            if self.eat_word("align") {
                align = self.alignment()?;
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else {
                self.typed_operand()?;
                let module = &self.module;
                self.locals
                    .operands
                    .pop_if(|count| count.as_const().and_then(|count| module.as_int(count)) == Some(1));
            }
        }
        // If pointers only later turn out to be typed, `finish_bodies` adds the pointee.
        let pointer = self.pointer_to(if self.module.typed_pointers { ty } else { Type::I8 }, space);
        Ok(Parsed::new(Op::Alloca { ty, align }, pointer, Flags::empty()))
    }

    fn scope(&mut self) -> Result<SyncScope> {
        match self.word() {
            b"singlethread" => self.expect_word("singlethread").map(|()| SyncScope::SingleThread),
            b"syncscope" => {
                self.advance();
                Ok(SyncScope::from_name(&self.parenthesised(Self::string)?))
            }
            _ => Ok(SyncScope::System),
        }
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.keyword("a memory ordering", Ordering::from_keyword)
    }

    #[inline]
    fn optional_alignment(&mut self) -> Result<Option<Align>> {
        if self.at(b',') && self.eat_with(" align ") {
            return self.alignment();
        }
        if !self.more() {
            return Ok(None);
        }
        self.expect_word("align")?;
        self.alignment()
    }

    #[inline]
    fn access(&mut self, is_atomic: bool) -> Result<Access> {
        let (scope, ordering) = if is_atomic {
            (self.scope()?, self.ordering()?)
        } else {
            (SyncScope::System, Ordering::NotAtomic)
        };
        Ok(Access { align: self.optional_alignment()?, ordering, scope })
    }

    fn load(&mut self) -> Result<Parsed> {
        let is_atomic = self.eat_word("atomic");
        let flags = self.flags();
        let mut ty = self.ty()?;
        if self.at(b',') {
            self.next_operand()?;
        } else {
            self.operand(ty)?;
            ty = results::pointee(&self.module, ty)?;
        }
        Ok(Parsed::new(Op::Load(self.access(is_atomic)?), ty, flags))
    }

    fn store(&mut self) -> Result<Parsed> {
        let is_atomic = self.eat_word("atomic");
        let flags = self.flags();
        self.typed_operand()?;
        self.next_operand()?;
        self.locals.operands.swap(0, 1);
        Ok(Parsed::new(Op::Store(self.access(is_atomic)?), Type::VOID, flags))
    }

    fn atomic_rmw(&mut self) -> Result<Parsed> {
        let flags = self.flags();
        let op = self.keyword("an atomic operation", RmwOp::from_keyword)?;
        self.typed_operand()?;
        let ty = self.next_operand()?;
        Ok(Parsed::new(Op::AtomicRmw(op, self.access(true)?), ty, flags))
    }

    fn cmpxchg(&mut self) -> Result<Parsed> {
        let flags = self.flags();
        self.typed_operand()?;
        self.next_operand()?;
        let ty = self.next_operand()?;
        let (scope, ordering, failure) = (self.scope()?, self.ordering()?, self.ordering()?);
        let access = Access { align: self.optional_alignment()?, ordering, scope };
        Ok(Parsed::new(Op::CmpXchg { access, failure }, results::cmpxchg_type(&self.module, ty), flags))
    }

    fn fence(&mut self) -> Result<Parsed> {
        let scope = self.scope()?;
        Ok(Parsed::new(Op::Fence(self.ordering()?, scope), Type::VOID, Flags::empty()))
    }

    fn call(&mut self) -> Result<Option<Parsed>> {
        let is_invoke = self.word() == b"invoke";
        if self.advance().text != b"call" && !is_invoke {
            self.expect_word("call")?;
        }
        let flags = self.flags();
        let convention = self.calling_convention()?;
        let result_attributes = self.value_attributes(llspv_ir::Slot::Result)?;
        let space = self.address_space()?.unwrap_or(self.module.layout.program_space);
        let written = self.ty()?;
        let types = &self.module.types;
        // Before LLVM 3.7, a signature was written as a pointer to it.
        let signature =
            types.pointee(written).filter(|&ty| types.as_signature(ty).is_some()).unwrap_or(written);
        let ty = types.as_signature(signature).map_or(written, |signature| signature.result);

        let callee = self.token;
        if callee.kind == Kind::Global
            && let Some(intrinsic) =
                callee.text.strip_prefix(b"llvm.dbg.").and_then(DebugIntrinsic::from_name)
        {
            return self.debug_call(intrinsic);
        }
        let assembly = if self.word() == b"asm" { Some(self.inline_asm()?) } else { None };
        let pointer = self.pointer_to(Type::I8, space);
        match callee.kind {
            Kind::Global => {
                self.advance();
                self.address(callee, None).map(|address| self.locals.operands.push(address.into()))?;
            }
            _ if assembly.is_some() => self.locals.operands.push(self.module.undef(pointer).into()),
            _ => self.operand(pointer)?,
        }

        self.attributes.current.result = result_attributes;
        let arguments = self.arguments()?;
        self.function_attributes()?;
        let attributes = self.attributes.finish();
        self.skip_operand_bundles()?;
        if is_invoke {
            let normal = self.labelled("to")?;
            self.locals.continuation = Some(normal);
            self.labelled("unwind")?;
        }

        let types = &self.module.types;
        let signature = || if ty == written { types.function(ty, &arguments, false) } else { signature };
        if let Some(assembly) = assembly {
            let pointer =
                types.pointer_to(if self.module.typed_pointers { signature() } else { Type::I8 }, space);
            self.locals.operands[0] = self.module.intern_constant(pointer, assembly).into();
        } else if callee.text.starts_with(b"llvm.")
            && let Some(slot) =
                self.addresses.get_mut(&Name::of(callee)).filter(|slot| slot.awaited.is_some())
        {
            slot.value.called_as.get_or_insert_with(signature);
        }
        Ok(Some(Parsed::new(Op::Call { convention, attributes }, ty, flags)))
    }

    /// `to label %done`
    fn labelled(&mut self, word: &str) -> Result<Value> {
        self.expect_word(word)?;
        self.expect_word("label")?;
        self.value(Type::LABEL)
    }

    fn landing_pad(&mut self) -> Result<Parsed> {
        let ty = self.ty()?;
        self.eat_word("cleanup");
        while self.eat_word("catch") || self.eat_word("filter") {
            self.typed_constant()?;
        }
        self.locals.enter_landing_pad(&self.module);
        self.locals.operands.push(self.module.undef(ty).into());
        Ok(Parsed::new(Op::Freeze, ty, Flags::empty()))
    }

    fn resume(&mut self) -> Result<Parsed> {
        let ty = self.ty()?;
        self.value(ty).map(|_| Parsed::new(Op::Unreachable, Type::VOID, Flags::empty()))
    }

    fn arguments(&mut self) -> Result<TypeList> {
        let mut types = TypeList::new();
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.word() == b"..." {
                return Err(not_for_kernels("passing on variadic arguments"));
            }
            let ty = parser.ty()?;
            parser.param_attributes(types.len(), ty)?;
            types.push(ty);
            if ty != Type::METADATA {
                return parser.operand(ty);
            }
            let node = parser.metadata_argument()?;
            parser.locals.operands.push(Value::from(parser.module.metadata_constant(node)));
            Ok(())
        })?;
        Ok(types)
    }

    /// Bundles only tell the optimiser things, except in exception handling and garbage collection.
    fn skip_operand_bundles(&mut self) -> Result<()> {
        if !self.at(b'[') {
            return Ok(());
        }
        if self.peek().kind != Kind::String {
            return Err(Error::invalid("an operand bundle must start with its tag").at(self.pos()));
        }
        self.skip_brackets(b'[', b']')
    }
}
