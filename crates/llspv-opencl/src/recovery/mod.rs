//! Handle recovery: finds the handles that the input shows as something else. Clang 15 and 16 write plain pointers.
//! SPIR writes samplers as integers, and images without their access qualifier.
//!
//! Values that flow into each other, through phis, selects, calls, returns and variables, form an equivalence
//! class, which takes its best [hint](hints). A value that cannot change its type gets a cast.

mod hints;

use llspv_ir::{
    Block, Body, Builder, CastOp, Class, Classes, Edit, Error, Flags, FuncId, Inst, Module, Op, Result,
    TiVec, Type, TypeKind, Value,
};

use crate::handles::Handle;
use crate::handles::samplers::{known_int, sampler_constant};
use hints::{Hint, Hints, Rank, Subject};

/// How many casts and offsets may lie between a variable and its use.
const SLOT_DEPTH: usize = 8;
/// After this many rounds of following calls, every body is analysed, which keeps the time linear.
const MOST_ROUNDS: usize = 4;

struct Recovery {
    hints: TiVec<FuncId, Hints>,
    classes: Classes<Rank>,
    /// Each function has a class for its result, then one for each parameter.
    signatures: TiVec<FuncId, u32>,
    /// A body that has been analysed has two classes for each instruction: one for its value and, if it is a
    /// variable, one for what it holds.
    bodies: TiVec<FuncId, Option<u32>>,
}

pub(crate) fn run(module: &mut Module) -> Result<()> {
    let hints: TiVec<FuncId, Hints> = module.functions.ids().map(|id| Hints::of(module, id)).collect();
    let changes_type = |id, hint: &Hint| {
        subject_type(module, id, hint.subject).is_some_and(|ty| can_be(module, ty, hint.ty))
    };
    if !hints.iter_enumerated().any(|(id, hints)| hints.list.iter().any(|hint| changes_type(id, hint))) {
        return Ok(());
    }
    let mut recovery = Recovery::new(module, hints);
    recovery.analyse_all(module);
    module.functions.ids().for_each(|id| recovery.retype_signature(module, id));
    module.for_each_body(|module, id, body| {
        if recovery.bodies[id].is_some() { recovery.retype_body(module, id, body) } else { Ok(()) }
    })
}

fn subject_type(module: &Module, id: FuncId, subject: Subject) -> Option<Type> {
    match subject {
        Subject::Result => Some(module.signature(id).result),
        Subject::Param(index) => module.signature(id).params.get(index).copied(),
        Subject::Pointee(_) => None,
    }
}

fn may_be_handle(module: &Module, ty: Type) -> bool {
    ty == Type::I32 || module.types.is_pointer(ty)
}

fn can_be(module: &Module, ty: Type, handle: Type) -> bool {
    module.types.is_pointer(ty) || (ty == Type::I32 && Handle::of(module, handle) == Some(Handle::Sampler))
}

/// `ty`, or its elements if it is an array.
fn element(module: &Module, ty: Type) -> Type {
    if let TypeKind::Array { element, .. } = module.types[ty] { element } else { ty }
}

/// The variable that `pointer` points into, if it holds one possible handle or an array of them.
fn slot_of(module: &Module, body: &Body, mut pointer: Value) -> Option<(Inst, Type)> {
    for _ in 0..SLOT_DEPTH {
        let inst = pointer.as_inst()?;
        match body[inst].op {
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Gep { .. } => {
                pointer = body.operands(inst)[0]
            }
            Op::Alloca { ty, .. } => {
                return Some((inst, element(module, ty))).filter(|slot| may_be_handle(module, slot.1));
            }
            _ => return None,
        }
    }
    None
}

impl Recovery {
    fn new(module: &Module, hints: TiVec<FuncId, Hints>) -> Self {
        let (classes, bodies) = (Classes::default(), vec![None; hints.len()].into());
        let mut recovery = Self { hints, classes, signatures: TiVec::new(), bodies };
        for id in module.functions.ids() {
            let param_count = module.signature(id).params.len();
            let first = recovery.classes.add(1 + param_count);
            recovery.signatures.push(first);
            for hint in recovery.hints[id].list.clone() {
                match hint.subject {
                    Subject::Result => recovery.suggest(recovery.result(id), hint),
                    Subject::Param(index) if index < param_count => {
                        recovery.suggest(recovery.param(id, index), hint)
                    }
                    _ => {}
                }
            }
        }
        recovery
    }

    fn result(&self, id: FuncId) -> Class {
        Class(self.signatures[id])
    }

    fn param(&self, id: FuncId, index: usize) -> Class {
        Class(self.signatures[id] + 1 + index as u32)
    }

    fn value(&self, id: FuncId, inst: Inst) -> Class {
        Class(self.bodies[id].expect("the body is analysed") + 2 * inst.index() as u32)
    }

    fn content(&self, id: FuncId, slot: Inst) -> Class {
        Class(self.value(id, slot).0 + 1)
    }

    fn suggest(&mut self, class: Class, hint: Hint) {
        self.classes.suggest(class, hint.rank, hint.ty);
    }

    /// The handle that a value of type `ty` in `class` is.
    fn handle(&mut self, module: &Module, class: Class, ty: Type) -> Option<Type> {
        self.classes.best(class).map(|(_, handle)| handle).filter(|&handle| can_be(module, ty, handle))
    }

    /// The class that an operand flows into, if it is one.
    fn destination(
        &self,
        module: &Module,
        id: FuncId,
        body: &Body,
        inst: Inst,
        index: usize,
    ) -> Option<Class> {
        match (body[inst].op, index) {
            (Op::Phi | Op::Freeze, _) | (Op::Select, 1 | 2) => Some(self.value(id, inst)),
            (Op::Return, _) => Some(self.result(id)),
            (Op::Store(_), 1) => Some(self.content(id, slot_of(module, body, body.operands(inst)[0])?.0)),
            (Op::Call { .. }, 1..) => {
                let callee = body
                    .callee(module, inst)
                    .filter(|&callee| index <= module.signature(callee).params.len())?;
                Some(self.param(callee, index - 1))
            }
            _ => None,
        }
    }

    /// The class that an instruction's result flows from, if it is one.
    fn source(&self, module: &Module, id: FuncId, body: &Body, inst: Inst) -> Option<Class> {
        match body[inst].op {
            Op::Load(_) => Some(self.content(id, slot_of(module, body, body.operands(inst)[0])?.0)),
            Op::Call { .. } => Some(self.result(body.callee(module, inst)?)),
            _ => None,
        }
    }

    fn calls_builtin(&self, module: &Module, body: &Body, inst: Inst) -> bool {
        body.callee(module, inst).is_some_and(|callee| self.hints[callee].is_builtin)
    }

    /// Analyses the functions that take or return a handle, and their callers. That may reveal more such functions.
    fn analyse_all(&mut self, module: &Module) {
        for round in 0..=MOST_ROUNDS {
            let mut has_handle = |id| {
                let classes =
                    self.signatures[id]..=self.signatures[id] + module.signature(id).params.len() as u32;
                !self.hints[id].list.is_empty()
                    || classes.map(Class).any(|class| self.classes.best(class).is_some())
            };
            let with_handles: TiVec<FuncId, bool> = module.functions.ids().map(&mut has_handle).collect();
            let analysed = self.classes.count();
            for (id, body) in module.bodies() {
                let mut callees = body.insts().filter_map(|inst| body.callee(module, inst));
                if self.bodies[id].is_none()
                    && (round == MOST_ROUNDS
                        || with_handles[id]
                        || callees.any(|callee| with_handles[callee]))
                {
                    self.analyse(module, id, body);
                }
            }
            if self.classes.count() == analysed {
                return;
            }
        }
    }

    fn analyse(&mut self, module: &Module, id: FuncId, body: &Body) {
        self.bodies[id] = Some(self.classes.add(2 * body.inst_count()));
        body.params()
            .for_each(|param| self.classes.join(self.value(id, param), self.param(id, param.index())));
        for inst in body.insts() {
            let is_one_way = self.calls_builtin(module, body, inst);
            let operands = body
                .operands(inst)
                .iter()
                .enumerate()
                .filter_map(|(index, operand)| Some((Some(index), operand.as_inst()?)));
            for (index, value) in
                operands.chain([(None, inst)]).filter(|pair| may_be_handle(module, body[pair.1].ty))
            {
                let other = match index {
                    Some(index) => self.destination(module, id, body, inst, index),
                    None => self.source(module, id, body, inst),
                };
                match other {
                    Some(other) if is_one_way => {
                        if let Some((rank, ty)) = self.classes.best(other) {
                            self.classes.suggest(self.value(id, value), rank, ty);
                        }
                    }
                    Some(other) => self.classes.join(self.value(id, value), other),
                    None => {}
                }
            }
            let Some(callee) = body.callee(module, inst) else { continue };
            for index in 0..self.hints[callee].list.len() {
                let hint = self.hints[callee].list[index];
                if let Subject::Pointee(param) = hint.subject
                    && let Some((slot, _)) =
                        body.operands(inst).get(param + 1).and_then(|&list| slot_of(module, body, list))
                {
                    self.suggest(self.content(id, slot), hint);
                }
            }
        }
    }

    fn retype_signature(&mut self, module: &mut Module, id: FuncId) {
        if self.hints[id].is_builtin {
            return;
        }
        let signature = module.signature(id);
        let result = self.handle(module, self.result(id), signature.result).unwrap_or(signature.result);
        let params: Vec<Type> = (signature.params.iter().enumerate())
            .map(|(index, &ty)| self.handle(module, self.param(id, index), ty).unwrap_or(ty))
            .collect();
        let ty = module.types.function(result, &params, signature.variadic);
        module.retype_function(id, ty, module.function_space(id));
    }

    fn retype_body(&mut self, module: &Module, id: FuncId, body: &mut Body) -> Result<()> {
        let insts: Vec<Inst> = body.params().chain(body.insts()).collect();
        // Work out each operand's type first: once variables are retyped, `slot_of` no longer finds them.
        let mut needs: Vec<(Inst, usize, Type)> = Vec::new();
        let changes: Vec<(Inst, Op, Type)> =
            insts.iter().filter_map(|&inst| self.change(module, id, body, inst)).collect();
        let mut new_types: TiVec<Inst, Option<Type>> = vec![None; body.inst_count()].into();
        changes
            .iter()
            .filter(|change| change.2.is_handle())
            .for_each(|&(inst, _, ty)| new_types[inst] = Some(ty));
        for inst in body.insts().filter(|&inst| !body[inst].op.is_debug()) {
            for (index, &operand) in body.operands(inst).iter().enumerate() {
                let (old, new) =
                    (body.type_of(module, operand), operand.as_inst().and_then(|operand| new_types[operand]));
                if !may_be_handle(module, old) {
                    continue;
                }
                let wanted = self
                    .destination(module, id, body, inst, index)
                    .and_then(|class| self.handle(module, class, old));
                let takes_any = self.calls_builtin(module, body, inst)
                    || (matches!(body[inst].op, Op::Store(_)) && index == 1 && old != Type::I32);
                match (wanted, new) {
                    (_, Some(_)) if takes_any => {}
                    (wanted, new) if wanted != new => needs.push((inst, index, wanted.unwrap_or(old))),
                    _ => {}
                }
            }
        }
        for (inst, op, ty) in changes {
            body.set_op(inst, op);
            body[inst].ty = ty;
        }
        if needs.is_empty() { Ok(()) } else { convert_operands(module, body, needs) }
    }

    /// An instruction's new operation and type.
    fn change(&mut self, module: &Module, id: FuncId, body: &Body, inst: Inst) -> Option<(Inst, Op, Type)> {
        let (op, ty) = (body[inst].op, body[inst].ty);
        let mut holding = |held: Type| {
            let (slot, old) =
                slot_of(module, body, inst.into()).filter(|slot| slot.1 == element(module, held))?;
            let handle = self.handle(module, self.content(id, slot), old)?;
            Some(module.types.member_count(held).map_or(handle, |len| module.types.array(handle, len)))
        };
        match op {
            Op::Alloca { ty: held, align } => {
                let held = holding(held)?;
                Some((
                    inst,
                    Op::Alloca { ty: held, align },
                    module.types.pointer_to(held, module.types.space(ty)?),
                ))
            }
            Op::Gep { source } => Some((inst, Op::Gep { source: holding(source)? }, ty)),
            // A loaded integer can become a sampler only if its variable, which is retyped too, is an `alloca`.
            Op::Load(_) if ty == Type::I32 && self.source(module, id, body, inst).is_none() => None,
            Op::Call { .. } if self.source(module, id, body, inst).is_none() => None,
            Op::Param | Op::Phi | Op::Select | Op::Freeze | Op::Load(_) | Op::Call { .. } => {
                Some((inst, op, self.handle(module, self.value(id, inst), ty)?))
            }
            _ => None,
        }
    }
}

/// Gives each operand its type: just before its user or, for a phi's, at the end of its block.
fn convert_operands(module: &Module, body: &mut Body, needs: Vec<(Inst, usize, Type)>) -> Result<()> {
    let place = |&(inst, index, _): &(Inst, usize, Type)| {
        let from: Option<Block> = body.operands(inst).get(index + 1).and_then(|block| block.as_block());
        from.filter(|_| body[inst].op == Op::Phi).and_then(|block| body.terminator(block)).unwrap_or(inst)
    };
    let mut needs: Vec<_> = needs.into_iter().map(|need| (place(&need), need)).collect();
    needs.sort_by_key(|need| need.0);
    body.rewrite(module, |b, here| {
        let first = needs.partition_point(|need| need.0 < here);
        for &(_, (inst, index, ty)) in needs[first..].iter().take_while(|need| need.0 == here) {
            b.body.operands_mut(inst)[index] = convert(b, b.body.operands(inst)[index], ty)?;
        }
        Ok(Edit::Keep)
    })
}

fn convert(b: &mut Builder, value: Value, ty: Type) -> Result<Value> {
    let module = b.module;
    match value.as_const() {
        Some(constant) if module.is_undefined(constant) => Ok(b.undef(ty)),
        _ if b.type_of(value) == Type::I32 => {
            let sampler = known_int(module, b.body, value).and_then(|bits| sampler_constant(module, bits));
            let error =
                || Error::unsupported("a sampler is neither a valid constant nor an argument of the kernel");
            sampler.map(Value::from).ok_or_else(error)
        }
        Some(constant) if module.is_null(module.strip_casts(constant)) => Ok(b.null(ty)),
        _ => Ok(b.add(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[value]).into()),
    }
}
