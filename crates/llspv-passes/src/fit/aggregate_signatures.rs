//! Passes and returns aggregates in types that the driver survives.
//!
//! Intel's GPU compiler crashes on an array in a parameter or result, at any depth, so that becomes a struct. Rusticl 25.0
//! refuses a parameter that holds nothing, so that becomes a byte.
//!
//! ```text
//! define [2 x i32] @f({ i8, [1 x i8] } %x)          define { i32, i32 } @f({ i8, { i8 } } %x)
//! define void @g({} %nothing)                       define void @g(i8 %nothing)
//! ```
//!
//! The new type depends on the old alone, so calls through pointers and into other fitted modules still match.

use llspv_grammar::{Profile, Workarounds};
use llspv_ir::{Body, Builder, Edit, Error, FuncId, Inst, Module, Op, Result, Type, Value};
use rustc_hash::FxHashMap;

use crate::legalise::context::in_place_of;
use crate::legalise::functions::signatures::retype_params;
use crate::legalise::type_facts::STRUCT_MEMBERS;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "aggregate-signatures", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = session.profile;
    if !profile
        .workarounds
        .intersects(Workarounds::NO_ARRAYS_IN_SIGNATURES | Workarounds::NO_EMPTY_PARAMETERS)
    {
        return Ok(Changed::No);
    }
    let mut carriers = Carriers { profile, shapes: FxHashMap::default(), is_used: false };
    for id in module.functions.ids() {
        if !module.functions[id].removed {
            carriers.retype(module, id).map_err(|error| module.blame(id, error))?;
        }
    }
    module.for_each_body(|module, _, body| carriers.adapt_calls_and_returns(module, body))?;
    Ok(Changed::from(carriers.is_used))
}

#[derive(Clone, Copy)]
struct Shape {
    without_arrays: Type,
    is_empty: bool,
    /// How many members it has, at all levels.
    parts: usize,
}

/// Chooses the type in which a value crosses a call.
struct Carriers {
    profile: Profile,
    shapes: FxHashMap<Type, Shape>,
    is_used: bool,
}

impl Carriers {
    fn shape(&mut self, module: &Module, ty: Type) -> Result<Shape> {
        let types = &module.types;
        let Some(count) = types.member_count(ty).filter(|_| types.is_aggregate(ty)) else {
            return Ok(Shape { without_arrays: ty, is_empty: false, parts: 1 });
        };
        if let Some(&known) = self.shapes.get(&ty) {
            return Ok(known);
        }
        let members = types.parts(ty).map(|part| self.shape(module, part)).collect::<Result<Vec<_>>>()?;
        let repeats = if ty.is_array() { count as usize } else { 1 };
        let plain: Vec<Type> = members.iter().map(|member| member.without_arrays).collect();
        let without_arrays = match types.as_struct(ty) {
            _ if !self.profile.needs(Workarounds::NO_ARRAYS_IN_SIGNATURES) => ty,
            Some(old) if old.members() == plain => ty,
            Some(old) => types.literal_struct(&plain, old.is_packed()),
            None if repeats <= STRUCT_MEMBERS => types.literal_struct(&plain.repeat(repeats), false),
            None => {
                let what = "the length of an array that is passed by value on this device";
                return Err(Error::limit(what, STRUCT_MEMBERS).with_hint("pass a pointer to it"));
            }
        };
        let parts = members.iter().fold(1, |sum: usize, member| sum.saturating_add(member.parts));
        let is_empty = members.iter().all(|member| member.is_empty);
        let shape = Shape { without_arrays, is_empty, parts: parts.saturating_mul(repeats) };
        self.shapes.insert(ty, shape);
        Ok(shape)
    }

    /// Asked once for each value that is to be converted, since it counts the cost of that.
    fn carrier(&mut self, module: &Module, ty: Type) -> Result<Type> {
        let shape = self.shape(module, ty)?;
        let carrier = if shape.is_empty && self.profile.needs(Workarounds::NO_EMPTY_PARAMETERS) {
            Type::I8
        } else {
            shape.without_arrays
        };
        if carrier != ty {
            self.is_used = true;
            module.afford_expansion(shape.parts)?;
        }
        Ok(carrier)
    }

    fn retype(&mut self, module: &mut Module, id: FuncId) -> Result<()> {
        let old = module.signature(id).clone();
        let mut params = old.params.iter().map(|&ty| self.carrier(module, ty)).collect::<Result<Vec<_>>>()?;
        if module.functions[id].is_kernel() {
            // The host must still pass as many bytes.
            for (param, &ty) in params.iter_mut().zip(&old.params) {
                *param = self.shape(module, ty)?.without_arrays;
            }
        }
        let ty = module.types.function(self.carrier(module, old.result)?, &params, old.variadic);
        if ty == module.functions[id].ty() {
            return Ok(());
        }
        module.retype_function(id, ty, module.function_space(id));
        module.with_body(id, |module, body| {
            retype_params(module, body, &params, convert);
            Ok(())
        })
    }

    fn adapt_calls_and_returns(&mut self, module: &Module, body: &mut Body) -> Result<()> {
        let is_concerned = |body: &Body, inst: Inst| {
            let operands = body.operands(inst).iter().map(|&operand| body.type_of(module, operand));
            matches!(body[inst].op, Op::Call { .. } | Op::Return)
                && operands.chain([body[inst].ty]).any(|ty| module.types.is_aggregate(ty))
        };
        if !body.any(|inst| is_concerned(body, inst)) {
            return Ok(());
        }
        body.rewrite(module, |b, inst| {
            if !is_concerned(b.body, inst) {
                return Ok(Edit::Keep);
            }
            let mut operands = b.operands(inst);
            for operand in &mut operands {
                *operand = convert(b, *operand, self.carrier(module, b.type_of(*operand))?);
            }
            let (op, ty) = (b.body[inst].op, b.body[inst].ty);
            let result = in_place_of(b, inst, op, self.carrier(module, ty)?, &operands);
            Ok(Edit::Replace(convert(b, result, ty)))
        })
    }
}

/// Puts a value in its carrier, or takes it out.
fn convert(b: &mut Builder, value: Value, to: Type) -> Value {
    let (types, from) = (&b.module.types, b.type_of(value));
    if from == to {
        return value;
    }
    let Some(count) = types.member_count(from).and(types.member_count(to)) else { return b.null(to) };
    let convert_member = |index: u64| {
        let member = b.extract(value, index as u32);
        convert(b, member, types.member(to, index).unwrap_or(to))
    };
    let members: Vec<Value> = (0..count).map(convert_member).collect();
    b.compose(to, &members)
}
