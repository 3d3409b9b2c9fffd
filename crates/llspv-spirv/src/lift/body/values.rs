//! Turns ids into operands, whether they are defined earlier, later or outside the function.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::{Block, Builder, Const, ConstKind, Error, Op, Operands, Result, Type, Value};

use super::BodyLifter;
use crate::lift::ids::Def;
use crate::lift::stored_bools::{stored_type, to_stored};
use crate::lift::{Held, exactly};

impl BodyLifter<'_, '_> {
    /// Nothing in a body names the type of a function.
    #[inline]
    pub(super) fn type_at(&self, id: u32) -> Result<Type> {
        match self.source.ids.get(id) {
            Def::Type(ty) if ty.is_storable() || ty == Type::VOID => Ok(ty),
            def => Err(def.misused(id, "a type of data")),
        }
    }

    /// The type of what is in memory.
    pub(super) fn stored_type_at(&self, id: u32) -> Result<Type> {
        Ok(stored_type(&self.b.module.types, self.type_at(id)?))
    }

    /// A value as memory or an aggregate holds it.
    #[inline(always)]
    pub(super) fn stored_value(&mut self, id: u32) -> Result<Value> {
        let value = self.value(id)?;
        Ok(to_stored(&mut self.b, value))
    }

    #[inline(always)]
    pub(super) fn value(&mut self, id: u32) -> Result<Value> {
        match self.source.ids.get(id) {
            Def::Local(offset)
                if let Some(&mut Some(value)) = self.local(offset)
                    && value.as_block().is_none() =>
            {
                Ok(value)
            }
            Def::Const(constant) => Ok(constant.into()),
            def => self.unusual_value(id, def),
        }
    }

    /// All of an instruction's operands, of which there must be `N`.
    #[inline(always)]
    pub(super) fn values<const N: usize>(&mut self, instruction: &Instruction) -> Result<[Value; N]> {
        let mut values = [Block::new(0).into(); N];
        for (value, id) in values.iter_mut().zip(exactly::<N>(instruction)?) {
            *value = self.value(id)?;
        }
        Ok(values)
    }

    #[inline(always)]
    pub(super) fn value_list(&mut self, ids: &[u32]) -> Result<Operands> {
        let mut values = Operands::new();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    /// Where the result of the instruction at `offset` is kept, if it is in this function.
    #[inline]
    pub(super) fn local(&mut self, offset: u32) -> Option<&mut Option<Value>> {
        self.scratch.locals.get_mut((offset as usize).wrapping_sub(self.start) / 2)
    }

    pub(super) fn block(&mut self, id: u32) -> Result<Block> {
        let def = self.source.ids.get(id);
        if let Def::Local(offset) = def
            && self.source.words[offset as usize] as u16 == Opcode::Label as u16
            && let Some(&mut known) = self.local(offset)
        {
            let block = known.and_then(Value::as_block).unwrap_or_else(|| self.b.body.add_block());
            self.local(offset).into_iter().for_each(|slot| *slot = Some(block.into()));
            return Ok(block);
        }
        Err(def.misused(id, "a block of this function"))
    }

    pub(super) fn computed_value(&mut self, constant: Const) -> Value {
        let Some(prologue) = self.prologue else { return constant.into() };
        let mut b = Builder::at_end(self.b.module, self.b.body, prologue);
        b.pos = self.b.pos;
        compute(&mut b, self.source, &mut self.computed, constant)
    }

    #[cold]
    fn unusual_value(&mut self, id: u32, def: Def) -> Result<Value> {
        if let Def::Computed(constant) = def {
            if let Some(Held::Initial(_)) = self.source.replaced.get(&constant) {
                let message =
                    format!("LLVM has no variable that starts with a sampler, so %{id} can only be loaded");
                return Err(Error::unsupported(message).with_hint("put the variable in UniformConstant"));
            }
            return Ok(self.computed_value(constant));
        }
        let Def::Local(offset) = def else { return Err(def.misused(id, "a value")) };
        let later = self.source.instruction_at(offset as usize);
        if let Some(pointer) = self.skipped_cast(offset) {
            return Ok(self.b.bitcast(pointer, self.type_at(later.result_type)?));
        }
        if !later.opcode.has_result_type() {
            return Err(def.misused(id, "a value"));
        }
        let stand_in = self.b.body.add_inst(Op::Freeze, self.type_at(later.result_type)?, &[]);
        let slot = self
            .local(offset)
            .ok_or_else(|| Error::invalid(format_args!("%{id} belongs to another function")))?;
        *slot = Some(stand_in.into());
        self.forward.insert(stand_in, None);
        Ok(stand_in.into())
    }

    /// Makes `value` the result of `instruction`, whose name it takes if it `is_new`.
    #[inline(always)]
    pub(super) fn bind(&mut self, instruction: &Instruction, value: Value, is_new: bool) {
        let slot = (instruction.offset - self.start) / 2;
        let value =
            self.scratch.locals[slot].map_or(value, |stand_in| self.replace_stand_in(stand_in, value));
        self.scratch.locals[slot] = Some(value);
        if is_new && self.source.ids.name(instruction.result).is_some() {
            self.take_name(instruction.result, value);
        }
    }

    /// A placeholder for a forward reference must resolve directly to a real value, even where copies form a cycle.
    /// Returns that value.
    #[cold]
    fn replace_stand_in(&mut self, stand_in: Value, mut value: Value) -> Value {
        if value.as_inst().is_some_and(|inst| self.forward.contains_key(&inst)) {
            value = self.b.push(Op::Freeze, self.b.type_of(value), &[value]);
        }
        self.forward.extend(stand_in.as_inst().map(|stand_in| (stand_in, Some(value))));
        value
    }

    fn take_name(&mut self, id: u32, value: Value) {
        if let Some(name) = self.source.name(id).filter(|_| self.b.type_of(value) != Type::VOID) {
            self.b.body.set_name(value, &name);
        }
    }

    pub(super) fn resolve_forward_references(&mut self) -> Result<()> {
        if self.forward.is_empty() {
            return Ok(());
        }
        let mut real = vec![None; self.b.body.inst_count()];
        for (stand_in, value) in &self.forward {
            real[stand_in.index()] = Some(value.ok_or_else(|| Error::invalid("an operand is not a value"))?);
        }
        for operand in self.b.body.all_operands_mut() {
            *operand = operand.as_inst().and_then(|inst| real[inst.index()]).unwrap_or(*operand);
        }
        Ok(())
    }
}

/// Builds a constant with instructions, as far as LLVM cannot state it. A replaced variable gets a private copy.
fn compute(
    b: &mut Builder,
    source: &crate::lift::Source,
    made: &mut rustc_hash::FxHashMap<Const, Value>,
    constant: Const,
) -> Value {
    if let Some(value) =
        made.get(&constant).copied().or((!source.computed.contains(&constant)).then_some(constant.into()))
    {
        return value;
    }
    let module = b.module;
    let parts: Operands =
        module.constant_parts(constant).iter().map(|&part| compute(b, source, made, part)).collect();
    let ty = module.constant(constant).ty;
    let value = match (&module.constant(constant).kind, source.replaced.get(&constant)) {
        (&ConstKind::Global(global), Some(&contents)) => {
            let held = module.globals[global].ty();
            let align = module.align_of(held);
            let copy = b.push(Op::Alloca { ty: held, align: Some(align) }, ty, &[]);
            let value = match contents {
                Held::BuiltIn(built_in) => b.push(Op::BuiltIn(built_in), held, &[]),
                Held::Computed(value) | Held::Initial(value) => compute(b, source, made, value),
            };
            b.store(copy, value, align);
            copy
        }
        (ConstKind::Expr(expr), _) => b.add(expr.op, expr.flags, ty, &parts).into(),
        _ => b.compose(ty, &parts),
    };
    made.insert(constant, value);
    value
}
