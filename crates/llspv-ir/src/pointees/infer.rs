//! Guesses the pointees that opaque input leaves open.
//!
//! Pointers that flow into each other form a class, and a class takes its best evidence. A variable that
//! holds a pointer, as each does at `-O0`, stands for the pointer in it.

use super::repoint;
use crate::{Body, CastOp, Class, Classes, FuncId, Inst, Instruction, Module, Op, Type, Value, ValueFlags};

/// Kinds of evidence, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Rank {
    Access,
    Indexing,
    Allocation,
    /// A signature, or a type that the input gave.
    Declared,
}

/// The classes of one body: one for each instruction, and a last one for what the function returns.
#[derive(Default)]
pub(super) struct Inference {
    classes: Classes<Rank>,
}

/// Whether `value` is a variable that holds one pointer.
#[inline(always)]
pub(super) fn is_slot(module: &Module, body: &Body, value: Value) -> bool {
    body.source(value).is_some_and(|source| holds_pointer(module, source))
}

#[inline(always)]
fn holds_pointer(module: &Module, instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Alloca { ty, .. } if module.types.is_pointer(ty))
}

impl Inference {
    /// The function's type, with the pointees that its attributes state or its body suggests.
    pub fn signature(&mut self, module: &Module, id: FuncId) -> Type {
        let (function, signature) = (&module.functions[id], module.signature(id));
        let attributes = module.attributes(function.attributes);
        let stated = |index| {
            let param = attributes.param(index);
            param.pointee.filter(|_| !module.typed_pointers || param.flags.intersects(ValueFlags::BY_VALUE))
        };
        let is_open = |ty| !module.typed_pointers && module.types.pointee(ty) == Some(Type::I8);
        let has_open_param =
            signature.params.iter().enumerate().any(|(index, &ty)| is_open(ty) && stated(index).is_none());
        let body = module.body(id).filter(|_| has_open_param || is_open(signature.result));
        if let Some(body) = body {
            self.survey(module, id, body);
        }
        let mut settle = |ty, stated: Option<Type>, class: Option<usize>| {
            let inferred = || self.solution(Class(class.filter(|_| is_open(ty))? as u32));
            stated.or_else(inferred).map_or(ty, |pointee| repoint(module, ty, pointee))
        };
        let params: Vec<Type> = (signature.params.iter().enumerate())
            .map(|(index, &ty)| settle(ty, stated(index), body.map(|_| index)))
            .collect();
        let result = settle(signature.result, None, body.map(Body::inst_count));
        if result == signature.result && params == *signature.params {
            return function.ty();
        }
        module.types.function(result, &params, signature.variadic)
    }

    /// The pointee for `inst`, or for the pointer in it if it is a slot.
    pub fn pointee(&mut self, inst: Inst) -> Option<Type> {
        self.solution(Class(inst.index() as u32))
    }

    /// The best evidence for what a pointer of the surveyed body points to.
    pub fn evidence(&mut self, module: &Module, body: &Body, pointer: Value) -> Option<(Rank, Type)> {
        match pointer.as_inst().filter(|_| !is_slot(module, body, pointer)) {
            Some(inst) => self.classes.best(Class(inst.index() as u32)),
            None => {
                let pointee =
                    module.types.pointee(body.type_of(module, pointer)).filter(|&ty| ty != Type::I8)?;
                pointee.is_storable().then_some((Rank::Allocation, pointee))
            }
        }
    }

    fn solution(&mut self, class: Class) -> Option<Type> {
        self.classes.best(class).map(|(_, pointee)| pointee)
    }

    /// Gathers the evidence in a body.
    #[inline(never)]
    pub fn survey(&mut self, module: &Module, id: FuncId, body: &Body) {
        self.classes = Classes::new(body.inst_count() + 1);
        let mut survey = Survey { module, body, classes: &mut self.classes };
        let (signature, attributes) =
            (module.signature(id), module.attributes(module.functions[id].attributes));
        for (param, &ty) in body.params().zip(&signature.params) {
            let pointee = attributes.param(param.index()).pointee.or(module.types.pointee(ty));
            survey.vote(param.into(), Rank::Declared, pointee);
        }
        let returned = Class(body.inst_count() as u32);
        survey.vote_in(returned, Rank::Declared, module.types.pointee(signature.result));
        body.for_each(|inst, instruction| survey.instruction(inst, instruction, returned));
    }
}

struct Survey<'a> {
    module: &'a Module,
    body: &'a Body,
    classes: &'a mut Classes<Rank>,
}

impl Survey<'_> {
    #[inline(always)]
    fn instruction(&mut self, inst: Inst, instruction: &Instruction, returned: Class) {
        let Self { module, body, .. } = *self;
        let (types, ty, own) = (&module.types, instruction.ty, Class(inst.index() as u32));
        let slot = |pointer: Value| {
            pointer
                .as_inst()
                .filter(|_| is_slot(module, body, pointer))
                .map(|slot| Class(slot.index() as u32))
        };
        let operands = || body.operands_of(instruction);
        match instruction.op {
            Op::Alloca { ty: held, .. } => match types.pointee(held) {
                Some(pointee) => self.vote_in(own, Rank::Declared, Some(pointee)),
                None => self.vote_in(own, Rank::Allocation, Some(held)),
            },
            Op::Gep { source } if let [base, indices @ ..] = operands() => {
                self.vote(*base, Rank::Indexing, Some(source));
                self.vote_in(own, Rank::Indexing, module.gep_pointee(source, indices));
            }
            Op::Load(_) if let &[pointer] = operands() => {
                match types.is_pointer(ty).then(|| slot(pointer)).flatten() {
                    Some(slot) => self.classes.join(slot, own),
                    None => self.vote(pointer, Rank::Access, Some(ty)),
                }
            }
            Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. }
                if let &[pointer, value, ..] = operands() =>
            {
                match slot(pointer) {
                    Some(slot) => self.join(slot, value),
                    None => self.vote(pointer, Rank::Access, Some(body.type_of(module, value))),
                }
            }
            Op::Cast(CastOp::Bitcast) if types.is_pointer(ty) => {
                self.vote(operands()[0], Rank::Access, types.pointee(ty));
                self.vote_in(own, Rank::Declared, types.pointee(ty));
            }
            Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast) if types.is_pointer(ty) => {
                operands().iter().for_each(|&operand| self.join(own, operand));
            }
            Op::Return if let &[value] = operands() => self.join(returned, value),
            Op::Call { .. } if let Some(callee) = body.callee(module, inst) => {
                let callee = module.signature(callee);
                self.vote_in(own, Rank::Declared, types.pointee(callee.result));
                for (&argument, &param) in operands()[1..].iter().zip(&callee.params) {
                    self.vote(argument, Rank::Indexing, types.pointee(param));
                }
            }
            _ => {}
        }
    }

    /// The class of a pointer. A slot has none, since its class is that of the pointer in it.
    #[inline(always)]
    fn class(&self, value: Value) -> Option<Class> {
        let source = self.body.source(value)?;
        let has_one = self.module.types.is_pointer(source.ty) && !holds_pointer(self.module, source);
        value.as_inst().filter(|_| has_one).map(|inst| Class(inst.index() as u32))
    }

    #[inline]
    fn join(&mut self, class: Class, value: Value) {
        if let Some(other) = self.class(value) {
            self.classes.join(class, other);
        } else if let Some(address) = value.as_const() {
            self.vote_in(
                class,
                Rank::Allocation,
                self.module.types.pointee(self.module.constant(address).ty),
            );
        }
    }

    #[inline(always)]
    fn vote(&mut self, pointer: Value, rank: Rank, pointee: Option<Type>) {
        if let Some(class) = pointee.filter(|&ty| ty != Type::I8).and_then(|_| self.class(pointer)) {
            self.vote_in(class, rank, pointee);
        }
    }

    /// `i8` is what a class gets anyway, and byte offsets say nothing of the bytes, so it has no vote.
    #[inline(always)]
    fn vote_in(&mut self, class: Class, rank: Rank, pointee: Option<Type>) {
        let is_function = |ty: Type| !ty.is_storable() && self.module.types.as_signature(ty).is_some();
        if let Some(pointee) = pointee.filter(|&ty| ty != Type::I8 && !is_function(ty)) {
            self.classes.suggest(class, rank, pointee);
        }
    }
}
