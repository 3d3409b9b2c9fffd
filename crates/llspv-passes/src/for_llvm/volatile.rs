//! Makes volatile each access that a `Volatile` decoration covers.
//!
//! SPIR-V can say it once, of a variable, a parameter or a struct's member. LLVM says it of each access:
//!
//! ```text
//! %p is Volatile
//! %q = getelementptr i32, ptr %p, i64 1      %q = getelementptr i32, ptr %p, i64 1
//! %x = load i32, ptr %q                      %x = load volatile i32, ptr %q
//! ```
//!
//! The address is followed wherever it may flow: through arithmetic, phis, calls, returns and memory. An access
//! that is volatile without need is only slower, so all memory but the plainest variables counts as one place.

use llspv_grammar::{Decoration, Opcode, OpenClStd};
use llspv_ir::analysis::Holders;
use llspv_ir::{
    Body, Builder, ConstKind, Decorated, Edit, Flags, FuncId, Inst, Module, Op, Operands, Result, Type,
    Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "volatile", needs: Invariants::NONE, leaves: Invariants::NONE, run };

/// Something that can hold an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    /// Stands for the decorations. What it flows into is volatile.
    Decoration,
    Value(FuncId, Inst),
    Result(FuncId),
    /// What is in a variable that is only loaded and stored.
    Variable(FuncId, Inst),
    Memory,
}

fn is_volatile(decoration: &Decorated) -> bool {
    decoration.kind == Decoration::Volatile
}

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    mark_accesses(module)
}

pub fn mark_accesses(module: &mut Module) -> Result<Changed> {
    if !has_decoration(module) {
        return Ok(Changed::No);
    }
    let mut flow = Flow::new(module);
    module.bodies().for_each(|(id, body)| flow.add_function(module, id, body));
    let reached = flow.reached();
    module.for_each_body(|module, id, body| {
        body.rewrite(module, |b, inst| {
            let is_reached = |pointer| flow.holder(id, pointer).is_some_and(|it| reached.contains(&it));
            let holds = |ty| flow.members.holders.contains(&ty);
            let is_whole_copy = |pointer| module.types.pointee(b.type_of(pointer)).is_some_and(holds);
            let is_covered = match (b.body[inst].op, b.body.operands(inst)) {
                (Op::Load(_), &[pointer]) => is_reached(pointer) || holds(b.body[inst].ty),
                (Op::Store(_), &[pointer, value]) => is_reached(pointer) || holds(b.type_of(value)),
                (Op::MemCopy { .. }, &[target, source, _]) => {
                    [target, source].into_iter().any(|pointer| is_reached(pointer) || is_whole_copy(pointer))
                }
                (Op::OpenCl(OpenClStd::Vloadn), &[_, pointer, _])
                | (Op::OpenCl(OpenClStd::Vstoren), &[_, _, pointer])
                    if is_reached(pointer) =>
                {
                    return Ok(access_lanes(b, inst, pointer).unwrap_or(Edit::Keep));
                }
                _ => false,
            };
            if is_covered {
                b.body[inst].flags |= Flags::VOLATILE;
            }
            // SPIR-V has the decoration on variables alone, so no other result may take it forward again.
            if b.body.has_decorations() && !matches!(b.body[inst].op, Op::Alloca { .. }) {
                let others = b.body.take_decorations(inst).into_iter().filter(|it| !is_volatile(it));
                others.for_each(|decoration| b.body.decorate(inst, decoration));
            }
            Ok(Edit::Keep)
        })
    })?;
    Ok(Changed::Yes)
}

fn has_decoration(module: &Module) -> bool {
    let in_body =
        |body: &Body| body.has_decorations() && body.any(|it| body.decorations(it).iter().any(is_volatile));
    module.spirv.member_decorations.iter().any(|(_, _, it)| is_volatile(it))
        || module.live_globals().any(|(_, global)| global.decorations.iter().any(is_volatile))
        || module.live_functions().any(|(_, it)| it.param_decorations.iter().any(|(_, it)| is_volatile(it)))
        || module.bodies().any(|(_, body)| in_body(body))
}

/// OpenCL C's `vloadn` and `vstoren` take no volatile pointer, so each lane gets an access of its own.
fn access_lanes(b: &mut Builder, inst: Inst, pointer: Value) -> Option<Edit> {
    let (module, operands) = (b.module, b.operands(inst));
    let data = (b.body[inst].op == Op::OpenCl(OpenClStd::Vstoren)).then(|| operands[0]);
    let (ty, offset) = data.map_or((b.body[inst].ty, operands[0]), |data| (b.type_of(data), operands[1]));
    let (lanes, element) = (module.types.lanes(ty).filter(|&lanes| lanes <= 16)?, module.types.scalar(ty));
    if b.type_of(offset) != module.size_type() || !module.types.is_pointer(b.type_of(pointer)) {
        return None;
    }
    let first = b.gep(module.types.array(element, lanes.into()), pointer, &[offset, b.i32(0)]);
    let access = llspv_ir::Access::plain(Some(module.align_of(element)));
    let accesses: Operands = (0..lanes)
        .map(|lane| {
            let address = b.gep(element, first, &[b.i32(lane)]);
            Value::from(match data.map(|data| b.extract(data, lane)) {
                Some(value) => b.add(Op::Store(access), Flags::VOLATILE, Type::VOID, &[address, value]),
                None => b.add(Op::Load(access), Flags::VOLATILE, element, &[address]),
            })
        })
        .collect();
    Some(if data.is_some() { Edit::Remove } else { Edit::Replace(b.compose(ty, &accesses)) })
}

/// The volatile members of structs.
struct Members {
    decorated: FxHashSet<(Type, u64)>,
    /// The structs and arrays that have one, however deep.
    holders: FxHashSet<Type>,
}

impl Members {
    fn new(module: &Module) -> Self {
        let volatile = module.spirv.member_decorations.iter().filter(|(_, _, it)| is_volatile(it));
        let decorated: FxHashSet<_> = volatile.map(|&(ty, member, _)| (ty, member.into())).collect();
        let mut wholes = FxHashMap::<Type, Vec<Type>>::default();
        for whole in module.types.ids().filter(|&ty| module.types.is_aggregate(ty)) {
            module.types.parts(whole).for_each(|part| wholes.entry(part).or_default().push(whole));
        }
        let holders = closure(decorated.iter().map(|&(ty, _)| ty), |ty| wholes.get(&ty).map(Vec::as_slice));
        Self { decorated, holders }
    }

    /// Whether an operation on a pointer gives the address of a volatile member. After a cast, it may.
    fn are_entered(
        &self,
        module: &Module,
        op: Op,
        types: [Type; 2],
        operands: &[impl Into<Value> + Copy],
    ) -> bool {
        match (op, types.map(|ty| module.types.pointee(ty))) {
            _ if self.decorated.is_empty() => false,
            (Op::Gep { source }, _) => {
                let mut ty = Some(source);
                operands.iter().skip(2).any(|&index| {
                    let index = index.into().as_const().and_then(|it| module.as_int(it)).unwrap_or(0);
                    let whole = ty;
                    ty = whole.and_then(|whole| module.types.member(whole, index));
                    whole.is_some_and(|whole| self.decorated.contains(&(whole, index)))
                })
            }
            (Op::Cast(_), [Some(from), to]) => self.holders.contains(&from) && to != Some(from),
            _ => false,
        }
    }
}

/// Where addresses go.
struct Flow {
    members: Members,
    /// Those that hold a volatile address.
    constants: Holders,
    edges: FxHashMap<Holder, SmallVec<[Holder; 2]>>,
}

impl Flow {
    fn new(module: &Module) -> Self {
        let members = Members::new(module);
        let constants = Holders::new(module, |id| {
            let (constant, parts) = (module.constant(id), module.constant_parts(id));
            match (&constant.kind, parts.first()) {
                (&ConstKind::Global(global), _) => module.globals[global].decorations.iter().any(is_volatile),
                (ConstKind::Expr(expr), Some(&first)) => {
                    members.are_entered(module, expr.op, [module.constant(first).ty, constant.ty], parts)
                }
                _ => false,
            }
        });
        let mut flow = Self { members, constants, edges: FxHashMap::default() };
        if flow.constants.variables(module).next().is_some() {
            flow.add(Some(Holder::Decoration), Holder::Memory);
        }
        flow
    }

    fn holder(&self, function: FuncId, value: Value) -> Option<Holder> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(Holder::Value(function, inst)),
            ValueKind::Const(constant) if self.constants.contains(constant) => Some(Holder::Decoration),
            _ => None,
        }
    }

    fn add(&mut self, from: Option<Holder>, to: Holder) {
        if let Some(from) = from {
            self.edges.entry(from).or_default().push(to);
        }
    }

    fn add_function(&mut self, module: &Module, id: FuncId, body: &Body) {
        for (index, _) in module.functions[id].param_decorations.iter().filter(|(_, it)| is_volatile(it)) {
            self.add(Some(Holder::Decoration), Holder::Value(id, Inst::new(*index as usize)));
        }
        let plain = plain_variables(body);
        let contents = |pointer: Value| match pointer.as_inst() {
            Some(variable) if plain.contains(&variable) => Holder::Variable(id, variable),
            _ => Holder::Memory,
        };
        let may_hold_address = |ty: Type| ty.has_pointers() || module.types.is_aggregate(ty);
        for inst in body.insts() {
            let (op, ty, own) = (body[inst].op, body[inst].ty, Holder::Value(id, inst));
            let operands = body.operands(inst);
            let from = operands.first().map_or(Type::VOID, |&first| body.type_of(module, first));
            if body.decorations(inst).iter().any(is_volatile)
                || self.members.are_entered(module, op, [from, ty], operands)
            {
                self.add(Some(Holder::Decoration), own);
            }
            match (op, operands) {
                (Op::Load(_), &[pointer]) if may_hold_address(ty) => self.add(Some(contents(pointer)), own),
                (Op::Store(_), &[pointer, value]) if may_hold_address(body.type_of(module, value)) => {
                    self.add(self.holder(id, value), contents(pointer));
                }
                (Op::Return, &[value]) => self.add(self.holder(id, value), Holder::Result(id)),
                (Op::Call { .. }, [_, arguments @ ..]) if let Some(callee) = body.callee(module, inst) => {
                    self.add(Some(Holder::Result(callee)), own);
                    for (param, &argument) in (0..module.signature(callee).params.len()).zip(arguments) {
                        self.add(self.holder(id, argument), Holder::Value(callee, Inst::new(param)));
                    }
                }
                (Op::Gep { .. } | Op::Spirv(Opcode::GenericCastToPtrExplicit), &[base, ..]) => {
                    self.add(self.holder(id, base), own);
                }
                (Op::ICmp(_), _) => {}
                _ if op.is_pure() => operands.iter().for_each(|&it| self.add(self.holder(id, it), own)),
                _ => {}
            }
        }
    }

    fn reached(&self) -> FxHashSet<Holder> {
        closure([Holder::Decoration].into_iter(), |holder| self.edges.get(&holder).map(SmallVec::as_slice))
    }
}

/// The variables whose address is only ever that of a load or a store.
fn plain_variables(body: &Body) -> FxHashSet<Inst> {
    let mut variables: FxHashSet<Inst> =
        body.insts().filter(|&it| matches!(body[it].op, Op::Alloca { .. })).collect();
    for inst in body.insts().filter(|&inst| !body[inst].op.is_debug()) {
        let is_access = matches!(body[inst].op, Op::Load(_) | Op::Store(_));
        for operand in body.operands(inst).iter().skip(is_access.into()).filter_map(|it| it.as_inst()) {
            variables.remove(&operand);
        }
    }
    variables
}

/// The roots, and all that they lead to.
fn closure<'a, T: Copy + Eq + std::hash::Hash + 'a>(
    roots: impl Iterator<Item = T>,
    next: impl Fn(T) -> Option<&'a [T]>,
) -> FxHashSet<T> {
    let (mut found, mut pending) = (FxHashSet::default(), roots.collect::<Vec<_>>());
    while let Some(item) = pending.pop() {
        if found.insert(item) {
            pending.extend(next(item).unwrap_or_default());
        }
    }
    found
}
