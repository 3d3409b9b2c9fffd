//! The driver of the passes that replace each value of an illegal type by *parts*: one or more values of other
//! types. Each such pass is a [`Scheme`], which says what the parts are: members, lanes or limbs.
//!
//! Memory accesses, calls and bitcasts are legal by now, so a scheme only has to lower computations. Phis and
//! selects are split alike in all schemes, here:
//!
//! ```text
//! %p = phi i128 [%a, %left], [%b, %right]     %p.0 = phi i64 [%a.0, %left], [%b.0, %right]
//!                                             %p.1 = phi i64 [%a.1, %left], [%b.1, %right]
//! ```

use llspv_ir::{Body, Builder, Const, Edit, Error, Inst, Op, Remedy, Result, TiVec, Type, Value};

use crate::legalise::context::{Context, in_place_of, remove_unused_since};
use crate::legalise::legal::Needs;

pub trait Scheme {
    /// The scheme splits the types that have this need.
    const NEED: Needs;
    /// What such a type is, and the way to keep it whole, for the message about what cannot be split.
    const WHAT: &str;
    /// The ways out, for a use that cannot be rewritten.
    const REMEDIES: &[Remedy] = &[];
    const HINT: Option<&str> = None;

    /// The parts of a constant; `None` if it is a specialisation constant. Splitting a zero is also how the
    /// types of a phi's parts are found.
    fn split_constant(cx: Context, constant: Const) -> Option<Vec<Value>>;

    /// Builds what `inst` computes, and gives its parts, or one value if its type is not split. `None` if
    /// the scheme has no way to.
    fn lower(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>>;
}

/// The parts of the values split so far.
pub struct Parts<'a> {
    pub cx: Context<'a>,
    need: Needs,
    split_constant: fn(Context, Const) -> Option<Vec<Value>>,
    of: TiVec<Inst, Vec<Value>>,
    uses_left: TiVec<Inst, u32>,
}

impl Parts<'_> {
    pub fn splits(&self, ty: Type) -> bool {
        self.cx.facts(ty).needs.intersects(self.need)
    }

    /// The parts of an operand, or the operand alone if it is not split. Ask once for each use: the last
    /// takes them without a copy, which keeps a chain of insertions linear.
    pub fn take(&mut self, b: &Builder, value: Value) -> Option<Vec<Value>> {
        if !self.splits(b.type_of(value)) {
            return Some(vec![value]);
        }
        let Some(inst) = value.as_inst() else { return self.of_constant(value) };
        self.uses_left[inst] -= 1;
        Some(if self.uses_left[inst] == 0 {
            std::mem::take(&mut self.of[inst])
        } else {
            self.cx.module.note_expansion(self.of[inst].len());
            self.of[inst].clone()
        })
    }

    /// Some of the parts of a split operand.
    pub fn pick(&self, value: Value, range: std::ops::Range<usize>) -> Option<Vec<Value>> {
        match value.as_inst() {
            Some(inst) => self.of[inst].get(range).map(<[Value]>::to_vec),
            None => self.of_constant(value)?.get(range).map(<[Value]>::to_vec),
        }
    }

    fn of_constant(&self, value: Value) -> Option<Vec<Value>> {
        let parts = (self.split_constant)(self.cx, value.as_const()?)?;
        self.cx.module.note_expansion(parts.len());
        Some(parts)
    }
}

pub fn run<S: Scheme>(cx: Context, body: &mut Body) -> Result<()> {
    let first_new = body.inst_count();
    let mut parts = Parts {
        cx,
        need: S::NEED,
        split_constant: S::split_constant,
        of: vec![Vec::new(); first_new].into(),
        uses_left: vec![0; first_new].into(),
    };
    for used in body.insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_inst()) {
        parts.uses_left[used] += 1;
    }
    let mut phis = Vec::new();
    body.rewrite(cx.module, |b, inst| {
        let (op, ty) = (b.body[inst].op, b.body[inst].ty);
        let mut types = b.body.operands(inst).iter().map(|&operand| b.type_of(operand)).chain([ty]);
        if !types.clone().any(|ty| parts.splits(ty)) && !cx.needs(b.body, inst).intersects(S::NEED) {
            return Ok(Edit::Keep);
        }
        if op.is_debug() {
            b.body.forget_debug_values(inst);
            return Ok(Edit::Keep);
        }
        types.try_for_each(|ty| if parts.splits(ty) { cx.afford_parts(b.body, ty) } else { Ok(()) })?;
        if op == Op::Phi {
            cx.afford((cx.facts(ty).weight as usize).saturating_mul(b.body.operands(inst).len()))?;
        }
        let made = match op {
            Op::Phi => start_phis(&mut parts, b, inst).inspect(|made| phis.push(made.clone())),
            Op::Select if b.type_of(b.body.operands(inst)[0]) == Type::BOOL => select(&mut parts, b, inst),
            _ => S::lower(&mut parts, b, inst),
        };
        let made = made.ok_or_else(|| refusal::<S>(op))?;
        cx.afford(b.body.inst_count())?;
        cx.module.check_expansion()?;
        Ok(if parts.splits(ty) {
            parts.of[inst] = made;
            Edit::Remove
        } else {
            Edit::Replace(made[0])
        })
    })?;
    for made in phis {
        let made: Vec<Inst> = made.into_iter().filter_map(Value::as_inst).collect();
        let pos = made.first().map(|&phi| body[phi].pos).unwrap_or_default();
        finish_phis(&parts, body, &made).ok_or_else(|| refusal::<S>(Op::Phi).at(pos))?;
    }
    remove_unused_since(body, first_new);
    Ok(())
}

fn refusal<S: Scheme>(op: Op) -> Error {
    let user = match op {
        Op::Spirv(opcode) => format!("`{opcode}`"),
        Op::OpenCl(instruction) => format!("`{instruction}`"),
        Op::BuiltIn(variable) => format!("`{variable}`"),
        Op::Cast(op) => format!("this `{}`", op.keyword()),
        _ => "a specialisation constant".to_owned(),
    };
    let error = Error::unsupported(format_args!("{user} involves {}, which SPIR-V lacks", S::WHAT));
    let error = S::REMEDIES.iter().copied().fold(error, Error::with_remedy);
    S::HINT.into_iter().fold(error, Error::with_hint)
}

/// Makes a phi for each part. Until all values are split, each holds the operands of the whole.
fn start_phis(parts: &mut Parts, b: &mut Builder, phi: Inst) -> Option<Vec<Value>> {
    let (zeros, operands) = (parts.take(b, b.null(b.body[phi].ty))?, b.operands(phi));
    Some(zeros.into_iter().map(|zero| b.push(Op::Phi, b.type_of(zero), &operands)).collect())
}

fn finish_phis(parts: &Parts, body: &mut Body, phis: &[Inst]) -> Option<()> {
    let Some(&first) = phis.first() else { return Some(()) };
    for entry in (0..body.operands(first).len()).step_by(2) {
        for (&phi, part) in phis.iter().zip(parts.pick(body.operands(first)[entry], 0..phis.len())?) {
            body.operands_mut(phi)[entry] = part;
        }
    }
    Some(())
}

fn select(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
    let operands = b.operands(inst);
    let pairs = parts.take(b, operands[1])?.into_iter().zip(parts.take(b, operands[2])?);
    let pick = |(yes, no)| in_place_of(b, inst, Op::Select, b.type_of(yes), &[operands[0], yes, no]);
    Some(pairs.map(pick).collect())
}
