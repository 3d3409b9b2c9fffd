//! Which constant strings a pointer may be: through choices, offsets, calls and memory, over the whole module.
//!
//! The answer may hold too many, which only costs code. All memory counts as one place, but for a constant table and
//! a variable that is only loaded and stored.

use std::rc::Rc;

use llspv_ir::analysis::{PointerUse, pointer_operands, pointer_use};
use llspv_ir::{
    AddressSpace, Body, CastOp, Const, ConstKind, Error, FuncId, GlobalId, Inst, Module, Op, Result, Type,
    Value, limits,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check_count;

#[derive(Clone)]
pub struct Candidate {
    pub variable: GlobalId,
    pub offset: u64,
    /// Without its final zero.
    pub text: Rc<[u8]>,
}

/// Something that holds pointers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Inst(FuncId, Inst),
    Const(Const),
    Result(FuncId),
    /// What is in a private variable.
    Variable(FuncId, Inst),
    /// All other memory, and integers and aggregates that pointers were put in.
    Elsewhere,
    /// What a kernel is passed.
    Host,
}

impl Node {
    fn of(function: FuncId, value: Value) -> Self {
        match (value.as_inst(), value.as_const()) {
            (Some(inst), _) => Self::Inst(function, inst),
            (_, Some(constant)) => Self::Const(constant),
            _ => Self::Elsewhere,
        }
    }
}

/// `fixed` bytes, and any multiple of `stride`.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
struct Offsets {
    fixed: i64,
    stride: u64,
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Offsets {
    fn of_gep(module: &Module, source: Type, indices: &[Value]) -> Self {
        let (fixed, varying) = module.offset_terms(source, indices);
        Self {
            fixed: fixed.cast_signed(),
            stride: varying.iter().fold(0, |all, &(_, stride)| gcd(all, stride)),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self { fixed: self.fixed.wrapping_add(other.fixed), stride: gcd(self.stride, other.stride) }
    }

    fn or(self, other: Self) -> Self {
        Self { stride: gcd(gcd(self.stride, other.stride), self.fixed.abs_diff(other.fixed)), ..self }
    }

    fn below(self, size: u64) -> impl Iterator<Item = u64> {
        let first = self.fixed.checked_rem_euclid(self.stride.cast_signed()).unwrap_or(self.fixed);
        (first.cast_unsigned()..size).step_by(if self.stride == 0 {
            usize::MAX
        } else {
            self.stride as usize
        })
    }
}

pub struct StringFlow {
    /// Where each node's pointers come from, and what is added to them on the way.
    sources: FxHashMap<Node, Vec<(Node, Offsets)>>,
}

impl StringFlow {
    pub fn new(module: &Module) -> Self {
        let mut flow = Self { sources: FxHashMap::default() };
        for initializer in module.live_globals().filter_map(|(_, global)| global.initializer) {
            flow.add(Node::Elsewhere, Node::Const(initializer));
        }
        for (id, body) in module.bodies() {
            let variables = plain_variables(module, body);
            for param in body.params().filter(|_| module.functions[id].is_kernel()) {
                flow.add(Node::Inst(id, param), Node::Host);
            }
            body.insts().for_each(|inst| flow.add_instruction(module, (id, body), &variables, inst));
        }
        flow
    }

    fn add(&mut self, to: Node, from: Node) {
        self.sources.entry(to).or_default().push((from, Offsets::default()));
    }

    fn add_instruction(
        &mut self,
        module: &Module,
        (id, body): (FuncId, &Body),
        variables: &FxHashSet<Inst>,
        inst: Inst,
    ) {
        let (result, operands) = (Node::Inst(id, inst), body.operands(inst));
        let may_hold_string = |value: &Value| {
            let ty = body.type_of(module, *value);
            module.types.space(ty) == Some(AddressSpace::CONSTANT) || module.types.is_aggregate(ty)
        };
        let contents = |address: Value| match address.as_inst().filter(|it| variables.contains(it)) {
            Some(variable) => Node::Variable(id, variable),
            None => table(module, body, address).map_or(Node::Elsewhere, Node::Const),
        };
        match (body[inst].op, operands) {
            (Op::Store(_), &[address, value]) if may_hold_string(&value) => {
                self.add(contents(address), Node::of(id, value));
            }
            (Op::Return, &[value]) if may_hold_string(&value) => {
                self.add(Node::Result(id), Node::of(id, value))
            }
            (Op::Cast(CastOp::PtrToInt), &[value]) if may_hold_string(&value) => {
                self.add(Node::Elsewhere, Node::of(id, value));
            }
            (Op::Call { .. }, [_, arguments @ ..]) => {
                let callee = body.callee(module, inst);
                for (index, argument) in arguments.iter().enumerate().filter(|(_, it)| may_hold_string(it)) {
                    let param = callee.map_or(Node::Elsewhere, |callee| Node::Inst(callee, index.into()));
                    self.add(param, Node::of(id, *argument));
                }
                if may_hold_string(&inst.into()) {
                    self.add(result, callee.map_or(Node::Elsewhere, Node::Result));
                }
            }
            _ if !may_hold_string(&inst.into()) => {}
            (Op::Load(_), &[address]) => self.add(result, contents(address)),
            (Op::Gep { source }, [base, indices @ ..]) => {
                let offsets = Offsets::of_gep(module, source, indices);
                self.sources.entry(result).or_default().push((Node::of(id, *base), offsets));
            }
            (Op::ExtractValue | Op::InsertValue, _) => {
                let parts = operands.iter().filter(|it| may_hold_string(it));
                parts.for_each(|&part| self.add(result, Node::of(id, part)));
            }
            _ if pointer_operands(body, inst).next().is_none() => self.add(result, Node::Elsewhere),
            _ => {
                pointer_operands(body, inst).for_each(|index| self.add(result, Node::of(id, operands[index])))
            }
        }
    }

    /// The strings that `pointer`, a value in `function`, may be.
    pub fn candidates(&self, module: &Module, function: FuncId, pointer: Value) -> Result<Vec<Candidate>> {
        let mut reached: FxHashMap<Node, Offsets> = FxHashMap::default();
        let (mut variables, mut steps) = (Vec::new(), 0);
        let mut pending = vec![(Node::of(function, pointer), Offsets::default())];
        while let Some((node, offsets)) = pending.pop() {
            steps += 1;
            let known = reached.get(&node).copied();
            // A stride only ever becomes a divisor of itself, so a node is met again at most 64 times.
            let offsets = known.map_or(offsets, |known| known.or(offsets));
            if reached.insert(node, offsets) == Some(offsets) {
                continue;
            }
            match node {
                Node::Host => {
                    let message = "this `printf` has a string from a kernel's argument, and the device takes only constants";
                    return Err(Error::unsupported(message).with_hint("print its characters with `%c`"));
                }
                Node::Const(constant) => match module.as_global(constant) {
                    Some(variable) if known.is_none() => variables.push((variable, node)),
                    _ => pending
                        .extend(parts(module, constant).map(|(part, added)| (part, offsets.plus(added)))),
                },
                _ => {
                    let sources = self.sources.get(&node).into_iter().flatten();
                    pending.extend(sources.map(|&(source, added)| (source, offsets.plus(added))));
                }
            }
        }
        module.afford_expansion(steps)?;
        variables.sort_unstable_by_key(|&(variable, _)| variable);
        let mut found = Vec::new();
        for (variable, node) in variables {
            let global = &module.globals[variable];
            let Some(contents) = global.initializer.filter(|_| global.space() == AddressSpace::CONSTANT)
            else {
                continue;
            };
            for (tried, offset) in reached[&node].below(module.size_of(global.ty())).enumerate() {
                check_count(tried.max(found.len()) + 1)?;
                let bytes = (offset..).map(|offset| byte_at(module, contents, offset));
                if let Some(text) = bytes.take_while(|&byte| byte != Some(0)).collect::<Option<Rc<[u8]>>>() {
                    module.afford_expansion(text.len())?;
                    found.push(Candidate { variable, offset, text });
                }
            }
        }
        Ok(found)
    }
}

/// The constants from which `constant` takes pointers.
fn parts(module: &Module, constant: Const) -> impl Iterator<Item = (Node, Offsets)> {
    let parts = module.constant_parts(constant);
    let added = match &module.constant(constant).kind {
        ConstKind::Expr(expr) if let Op::Gep { source } = expr.op => {
            Offsets::of_gep(module, source, &parts[1..].iter().map(|&index| index.into()).collect::<Vec<_>>())
        }
        _ => Offsets::default(),
    };
    let is_number =
        |part: Const| matches!(module.constant(part).kind, ConstKind::Int(_) | ConstKind::Float(_));
    parts.iter().filter(move |&&part| !is_number(part)).map(move |&part| (Node::Const(part), added))
}

/// The private variables that nothing does more with than to load from and store to them.
fn plain_variables(module: &Module, body: &Body) -> FxHashSet<Inst> {
    let mut variables: FxHashSet<Inst> =
        body.insts().filter(|&inst| matches!(body[inst].op, Op::Alloca { .. })).collect();
    for inst in body.insts() {
        for (index, operand) in body.operands(inst).iter().enumerate() {
            let Some(variable) = operand.as_inst().filter(|it| variables.contains(it)) else { continue };
            let is_plain = match (body[inst].op, index) {
                (Op::Load(_), _) => !body[inst].ty.has_ints(),
                (Op::Store(_), 0) => !body.type_of(module, body.operands(inst)[1]).has_ints(),
                _ => pointer_use(module, body, inst, index) == PointerUse::Inspects,
            };
            if !is_plain {
                variables.remove(&variable);
            }
        }
    }
    variables
}

/// The contents of the constant that `address` is plainly into.
fn table(module: &Module, body: &Body, mut address: Value) -> Option<Const> {
    for _ in 0..limits::NESTING {
        let Some(inst) = address.as_inst() else { break };
        if !matches!(body[inst].op, Op::Gep { .. } | Op::Cast(CastOp::Bitcast)) {
            return None;
        }
        address = body.operands(inst)[0];
    }
    module.globals[module.as_global(address.as_const()?)?].fixed_value()
}

/// `None` past the end, and in anything but a character.
fn byte_at(module: &Module, constant: Const, offset: u64) -> Option<u8> {
    let ty = module.constant(constant).ty;
    if ty == Type::I8 {
        return module.as_int(constant).filter(|_| offset == 0).map(|byte| byte as u8);
    }
    let (index, start) = if ty.is_struct() {
        let offsets = module.member_offsets(ty);
        let index = offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
        (index as u64, offsets[index])
    } else {
        let stride = module.size_of(module.types.member(ty, 0)?);
        (offset.checked_div(stride)?, offset - offset % stride)
    };
    byte_at(module, module.element(constant, index)?, offset - start)
}
