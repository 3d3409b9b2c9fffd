//! A function's body: its blocks, and the names of its values.

use llspv_ir::{Block, Body, Error, Inst, Module, Op, Pos, Result, Type, Value};

use super::instructions::Parsed;
use super::{ByName, Name, Parser, Slot};
use crate::attributes::is_optimiser_hint;
use crate::text::lexer::{Kind, Token};

/// How far ahead a number may be and still index a table.
const DENSE_NUMBERS: u64 = 1024;

/// The body being read. Its buffers serve one function after another.
#[derive(Default)]
pub(super) struct Locals<'a> {
    pub body: Body,
    /// The operands of the instruction being read.
    pub operands: Vec<Value>,
    /// Where the instruction being read goes on, if it is an `invoke`.
    pub continuation: Option<Value>,
    block: Vec<Inst>,
    numbered: Vec<Option<Slot<Value>>>,
    /// Whether `named` has a number, so that `numbered` must not grow over it.
    has_sparse_numbers: bool,
    named: ByName<'a, Option<Slot<Value>>>,
    /// The number of the next value or block that has no name.
    next_number: u64,
    awaited: usize,
}

impl<'a> Locals<'a> {
    #[inline(always)]
    fn slot(&mut self, name: Name<'a>) -> &mut Option<Slot<Value>> {
        match name {
            Name::Number(number) if number < self.numbered.len() as u64 => {
                &mut self.numbered[number as usize]
            }
            _ => self.rare_slot(name),
        }
    }

    #[inline(never)]
    fn rare_slot(&mut self, name: Name<'a>) -> &mut Option<Slot<Value>> {
        // A number far beyond the last one goes in the hash map, so that it cannot make the dense table huge.
        match name {
            Name::Number(number)
                if !self.has_sparse_numbers && number < 2 * self.body.inst_count() as u64 + DENSE_NUMBERS =>
            {
                self.numbered.resize(number as usize + 64, None);
                &mut self.numbered[number as usize]
            }
            _ => {
                self.has_sparse_numbers |= matches!(name, Name::Number(_));
                self.named.entry(name).or_default()
            }
        }
    }

    /// The name of what is being defined, whether or not it is written.
    #[inline]
    fn defined_name(&mut self, token: Option<Token<'a>>) -> Name<'a> {
        let name = token.map_or(Name::Number(self.next_number), Name::of);
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    /// Adds an instruction on the operands read so far, before the one being read.
    pub(super) fn add_unnamed(&mut self, op: Op, ty: Type, pos: Pos) -> Inst {
        let inst = self.body.add_inst(op, ty, &self.operands);
        self.body[inst].pos = pos;
        self.block.push(inst);
        inst
    }

    pub(super) fn enter_landing_pad(&mut self, module: &Module) {
        crate::unwinding::forget_phis(module, &mut self.body, self.block.iter().copied());
    }

    fn first_awaited(&self) -> Option<Pos> {
        self.numbered
            .iter()
            .chain(self.named.values())
            .filter_map(|slot| (*slot)?.awaited)
            .min_by_key(|pos| pos.offset())
    }

    fn take_body(&mut self) -> Body {
        self.numbered.clear();
        self.has_sparse_numbers = false;
        // Clearing a map takes time in proportion to its capacity, so one large function must not slow down all
        // that follow.
        let used = self.named.len();
        self.named.clear();
        self.named.shrink_to(used.max(256) * 4);
        self.next_number = 0;
        self.body.take_compact()
    }
}

impl<'a> Parser<'a> {
    pub(super) fn define_param(&mut self, token: Option<Token<'a>>, ty: Type) -> Result<()> {
        let param = self.locals.body.add_param(ty);
        self.define_local(token, self.pos(), ty, |_, _| param.into()).map(drop)
    }

    /// Defines a value or block. `make` gets the stand-in that earlier uses refer to, if there were any.
    #[inline]
    fn define_local(
        &mut self,
        token: Option<Token<'a>>,
        pos: Pos,
        ty: Type,
        make: impl FnOnce(&mut Locals, Option<Value>) -> Value,
    ) -> Result<Value> {
        let name = self.locals.defined_name(token);
        let stand_in = match *self.locals.slot(name.clone()) {
            None => None,
            Some(Slot { awaited: None, .. }) => {
                return Err(self.redefined(token.map_or(pos, |token| Pos::new(token.start))));
            }
            Some(Slot { value, awaited: Some(used) }) => {
                self.check_type(ty, self.locals.body.type_of(&self.module, value), used)?;
                self.locals.awaited -= 1;
                Some(value)
            }
        };
        let value = make(&mut self.locals, stand_in);
        if let Name::Text(text) = &name {
            self.locals.body.set_name(value, text);
        }
        *self.locals.slot(name) = Some(Slot { value, awaited: None });
        Ok(value)
    }

    /// A value of the type `ty`, which for a block is `label`.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.token.kind != Kind::Local {
            return self.constant(ty).map(Value::from);
        }
        let value = self.local(self.token, ty);
        self.advance();
        value
    }

    #[inline(always)]
    fn local(&mut self, token: Token<'a>, ty: Type) -> Result<Value> {
        let pos = Pos::new(token.start);
        let locals = &mut self.locals;
        if let Some(Slot { value, .. }) = *locals.slot(Name::of(token)) {
            self.check_type(self.locals.body.type_of(&self.module, value), ty, pos)?;
            return Ok(value);
        }
        let value = match ty {
            Type::LABEL => locals.body.add_block().into(),
            _ => locals.body.add_inst(Op::Unreachable, ty, &[]).into(),
        };
        *locals.slot(Name::of(token)) = Some(Slot { value, awaited: Some(pos) });
        locals.awaited += 1;
        Ok(value)
    }

    /// `{ … }`
    pub(super) fn body(&mut self) -> Result<Body> {
        self.expect(b'{')?;
        loop {
            self.block()?;
            while self.word() == b"uselistorder" {
                self.skip_use_list_order()?;
            }
            if self.eat(b'}') {
                break;
            }
        }
        if self.locals.awaited > 0 {
            return Err(self.undefined("value", self.locals.first_awaited().unwrap_or_default()));
        }
        Ok(self.locals.take_body())
    }

    fn block(&mut self) -> Result<()> {
        let pos = self.pos();
        let label = (self.token.kind == Kind::Label).then(|| self.advance());
        let value = self.define_local(label, pos, Type::LABEL, |locals, stand_in| {
            stand_in.unwrap_or_else(|| locals.body.add_block().into())
        })?;
        let block: Block = value.as_block().ok_or_else(|| self.redefined(pos))?;
        self.locals.body.layout.push(block);
        loop {
            let pos = self.pos();
            if self.statement().map_err(|error| error.at(pos))?.is_some_and(Op::is_terminator) {
                self.locals.body.blocks[block] = self.locals.block.to_vec();
                self.locals.block.clear();
                return Ok(());
            }
        }
    }

    /// An instruction with its name and attachments, or a debug record.
    #[inline]
    fn statement(&mut self) -> Result<Option<Op>> {
        let pos = self.pos();
        let name = (self.token.kind == Kind::Local).then_some(self.token);
        if name.is_some() && !self.eat_with(" = ") {
            self.advance();
            self.expect(b'=')?;
        }
        self.locals.operands.clear();
        let Some(Parsed { op, ty, flags, location }) = self.instruction()? else {
            while self.more_attachments() {
                self.attachment()?;
            }
            return Ok(None);
        };
        let inst = match (ty, name) {
            (Type::VOID, None) => self.locals.body.add_inst(op, ty, &self.locals.operands),
            (Type::VOID, _) => {
                return Err(Error::invalid("an instruction with no result cannot have a name"));
            }
            (Type::LABEL, _) => return Err(Error::invalid("an instruction's result cannot be a label")),
            _ => {
                let value = self.define_local(name, pos, ty, |locals, stand_in| {
                    let Some(inst) = stand_in.and_then(Value::as_inst) else {
                        return locals.body.add_inst(op, ty, &locals.operands).into();
                    };
                    locals.body.set_operands(inst, &locals.operands);
                    inst.into()
                })?;
                value.as_inst().ok_or_else(|| self.redefined(pos))?
            }
        };
        self.locals.body.set_op(inst, op);
        let made = &mut self.locals.body[inst];
        (made.ty, made.flags, made.pos, made.location) = (ty, flags, pos, location);
        self.locals.block.push(inst);
        while self.more_attachments() {
            self.instruction_attachment(inst)?;
        }
        if let Some(next) = self.locals.continuation.take() {
            self.locals.operands = vec![next];
            self.locals.add_unnamed(Op::Jump, Type::VOID, pos);
            return Ok(Some(Op::Jump));
        }
        Ok(Some(op))
    }

    /// Takes the comma before an attachment, unless the instruction took it in search of an operand.
    #[inline]
    fn more_attachments(&mut self) -> bool {
        self.eat(b',') || self.token.kind == Kind::Metadata
    }

    fn instruction_attachment(&mut self, inst: Inst) -> Result<()> {
        let kind = self.token.text;
        if self.token.kind == Kind::Metadata && (kind == b"dbg" || is_optimiser_hint(kind)) {
            self.advance();
            let node = self.node()?;
            if kind == b"dbg" {
                self.locals.body[inst].location = Some(node);
            }
        } else {
            let attachment = self.attachment()?;
            self.locals.body.attach(inst, attachment);
        }
        Ok(())
    }
}
