//! Turns ids into operands, whether they are defined earlier, later or outside the function.

use llspv_ir::{Block, Builder, Const, ConstKind, Error, Op, Operands, Result, Type, Value};
use llspv_spirv::{Instruction, Opcode};

use super::BodyLifter;
use crate::lift::exactly;
use crate::lift::ids::Def;

impl BodyLifter<'_, '_> {
    #[inline]
    pub(super) fn type_at(&self, id: u32) -> Result<Type> {
        match self.source.ids.get(id) {
            Def::Type(ty) => Ok(ty),
            def => Err(def.misused(id, "a type")),
        }
    }

    #[inline]
    pub(super) fn value(&mut self, id: u32) -> Result<Value> {
        match self.source.ids.get(id) {
            Def::Local(value) if value.as_block().is_none() => Ok(value),
            Def::Const(constant) => Ok(constant.into()),
            def => self.unusual_value(id, def),
        }
    }

    /// All of an instruction's operands, of which there must be `N`.
    #[inline]
    pub(super) fn values<const N: usize>(&mut self, instruction: &Instruction) -> Result<[Value; N]> {
        let mut values = [Block::new(0).into(); N];
        for (value, id) in values.iter_mut().zip(exactly::<N>(instruction)?) {
            *value = self.value(id)?;
        }
        Ok(values)
    }

    pub(super) fn value_list(&mut self, ids: &[u32]) -> Result<Operands> {
        let mut values = Operands::with_capacity(ids.len());
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    pub(super) fn block(&mut self, id: u32) -> Result<Block> {
        match self.source.ids.get(id) {
            Def::Local(value) if let Some(block) = value.as_block() => Ok(block),
            def => match self.later_definition(def) {
                Some(label) if label.opcode == Opcode::Label => {
                    let block = self.b.body.add_block();
                    self.set_local(id, block.into());
                    Ok(block)
                }
                _ => Err(def.misused(id, "a block of this function")),
            },
        }
    }

    #[inline]
    pub(super) fn set_local(&mut self, id: u32, value: Value) {
        self.source.ids.set(id, Def::Local(value));
        self.locals.push(id);
    }

    fn later_definition(&self, def: Def) -> Option<Instruction<'_>> {
        let Def::PendingLocal(offset) = def else { return None };
        self.extent.contains(&(offset as usize)).then(|| self.source.instruction_at(offset as usize))
    }

    fn unusual_value(&mut self, id: u32, def: Def) -> Result<Value> {
        if let Def::Computed(constant) = def {
            let Some(prologue) = self.prologue else { return Ok(constant.into()) };
            let mut b = Builder::at_end(self.b.module, self.b.body, prologue);
            b.pos = self.b.pos;
            return Ok(compute(&mut b, self.source, &mut self.computed, constant));
        }
        let later = self.later_definition(def).filter(|later| later.opcode.has_result_type());
        let ty =
            self.type_at(later.ok_or_else(|| def.misused(id, "a value of this function"))?.result_type)?;
        let stand_in = self.b.body.add_inst(Op::Freeze, ty, &[]);
        self.forward.insert(stand_in, None);
        self.set_local(id, stand_in.into());
        Ok(stand_in.into())
    }

    /// Makes `id` stand for `value`, which takes the id's name if it `is_new`.
    #[inline]
    pub(super) fn bind(&mut self, id: u32, mut value: Value, is_new: bool) -> Result<()> {
        if let Def::Local(stand_in) = self.source.ids.get(id) {
            // A stand-in must lead straight to a real value, even where copies form a ring.
            if value.as_inst().is_some_and(|inst| self.forward.contains_key(&inst)) {
                value = self.b.push(Op::Freeze, self.b.type_of(value), &[value]);
            }
            self.forward.extend(stand_in.as_inst().map(|stand_in| (stand_in, Some(value))));
        }
        self.set_local(id, value);
        if let Some(name) = self.source.name(id).filter(|_| is_new && self.b.type_of(value) != Type::VOID) {
            self.b.body.set_name(value, &name);
        }
        Ok(())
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

/// Builds a constant with instructions, as far as LLVM cannot state it. A built-in variable gets a private copy.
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
    let value = match (&module.constant(constant).kind, source.built_ins.get(&constant)) {
        (&ConstKind::Global(global), Some(&built_in)) => {
            let held = module.globals[global].ty();
            let align = module.align_of(held);
            let copy = b.push(Op::Alloca { ty: held, align: Some(align) }, ty, &[]);
            let value = b.push(Op::BuiltIn(built_in), held, &[]);
            b.store(copy, value, align);
            copy
        }
        (ConstKind::Expr(expr), _) => b.add(expr.op, expr.flags, ty, &parts).into(),
        _ => b.compose(ty, &parts),
    };
    made.insert(constant, value);
    value
}
