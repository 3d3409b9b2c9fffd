//! Where the addresses of variables may go, throughout a module.
//!
//! This is a graph in which an edge says that one thing's value may become part of another's, so each question is one
//! walk. A variable whose address only leads straight to accesses has a node for its contents. All other memory is one
//! node, and all calls of a function share its nodes.

use llspv_ir::{
    AddressSpace, Body, CastOp, Const, FuncId, GlobalId, IdMap, Inst, Module, Op, Type, Value, ValueFlags,
    ValueKind,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::fit::generic_pointers::is_self_contained;
use crate::fit::spaces::accesses::{AccessKind, access_kind, compares_pointers};
use crate::fit::spaces::entries;

type Node = u32;

/// All memory that has no node of its own.
const MEMORY: Node = 0;
/// Every address that is written through.
const WRITTEN: Node = 1;
/// Every address that must be a real one in global memory: another module gets it, or an operation needs that.
const PINNED: Node = 2;
const FIRST_CONSTANT: Node = 3;

/// A set of nodes.
pub struct Reached(Vec<bool>);

pub struct Flow {
    edges: Vec<(Node, Node)>,
    node_count: Node,
    /// The node of each function's result, which those of its instructions follow.
    results: IdMap<FuncId, Node>,
    contents: IdMap<GlobalId, Node>,
    /// The contents of the variables whose addresses go further than to accesses.
    exposed: FxHashSet<Node>,
}

impl Flow {
    /// `used` has every constant that the module uses.
    pub fn new(module: &Module, used: &FxHashSet<Const>) -> Self {
        let mut flow = Self {
            edges: Vec::new(),
            node_count: FIRST_CONSTANT + module.constant_count() as Node,
            results: IdMap::default(),
            contents: IdMap::default(),
            exposed: FxHashSet::default(),
        };
        for (id, body) in module.bodies() {
            let result = flow.add_nodes(1 + body.inst_count());
            flow.results.insert(id, result);
        }
        flow.add_constants(module, used);
        module.bodies().for_each(|(id, body)| flow.add_body(module, id, body));
        let is_open = !is_self_contained(module);
        let has_kernels = module.live_functions().any(|(_, function)| function.is_kernel());
        // A front end exports every function that is not `static`, so in a program that says little.
        let is_called_unseen = |&id: &FuncId| !has_kernels || used.contains(&module.functions[id].address());
        for id in entries(module).into_iter().filter(is_called_unseen) {
            flow.edges.extend(flow.results.get(id).map(|result| (result, PINNED)));
        }
        if is_open {
            flow.edges.push((MEMORY, PINNED));
        }
        flow
    }

    fn add_nodes(&mut self, count: usize) -> Node {
        self.node_count += count as Node;
        self.node_count - count as Node
    }

    fn node(&self, id: FuncId, value: Value) -> Option<Node> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(self.results.get(id)? + 1 + inst.index() as Node),
            ValueKind::Const(constant) => Some(constant_node(constant)),
            ValueKind::Block(_) => None,
        }
    }

    fn expose(&mut self, contents: Node) {
        if self.exposed.insert(contents) {
            self.edges.extend([(contents, MEMORY), (MEMORY, contents)]);
        }
    }

    fn add_constants(&mut self, module: &Module, used: &FxHashSet<Const>) {
        let mut inner: Vec<Const> = Vec::new();
        for (id, global) in module.live_globals() {
            let contents = self.add_nodes(1);
            self.contents.insert(id, contents);
            self.edges.extend(global.initializer.map(|value| (constant_node(value), contents)));
            inner.extend(global.initializer);
        }
        for &whole in used {
            let parts = module.constant_parts(whole);
            self.edges.extend(parts.iter().map(|&part| (constant_node(part), constant_node(whole))));
            inner.extend(parts);
        }
        for id in inner.into_iter().filter_map(|constant| module.as_global(constant)) {
            self.contents.get(id).into_iter().for_each(|contents| self.expose(contents));
        }
    }

    fn add_body(&mut self, module: &Module, id: FuncId, body: &Body) {
        // The contents of the variable that each value is an address in.
        let mut variables: IdMap<Inst, Node> = IdMap::default();
        let variable_of = |flow: &Self, variables: &IdMap<Inst, Node>, value: Value| match value.kind() {
            ValueKind::Inst(inst) => variables.get(inst),
            ValueKind::Const(address) => flow.contents.get(module.as_global(address)?),
            ValueKind::Block(_) => None,
        };
        for inst in body.insts() {
            *variables.slot(inst) = match body[inst].op {
                Op::Alloca { .. } => Some(self.add_nodes(1)),
                op if is_offset(op) => variable_of(self, &variables, body.operands(inst)[0]),
                _ => None,
            };
        }
        for inst in body.insts().filter(|&inst| !is_inert(body[inst].op)) {
            for (index, &operand) in body.operands(inst).iter().enumerate() {
                let variable = variable_of(self, &variables, operand);
                self.add_use(module, (id, body), (inst, index), variable);
            }
            if let Some(result) = body.callee(module, inst).and_then(|callee| self.results.get(callee)) {
                self.edges.extend(self.node(id, inst.into()).map(|call| (result, call)));
            }
        }
    }

    /// `variable` is the contents of the variable that the operand is an address in, if that is known.
    fn add_use(
        &mut self,
        module: &Module,
        (id, body): (FuncId, &Body),
        (inst, index): (Inst, usize),
        variable: Option<Node>,
    ) {
        let (op, operand) = (body[inst].op, body.operands(inst)[index]);
        let (Some(from), Some(own)) = (self.node(id, operand), self.node(id, inst.into())) else { return };
        let access = access_kind(module, body, inst, index);
        if let Some(kind) = access {
            let contents = variable.unwrap_or(MEMORY);
            if kind == AccessKind::Read || body[inst].ty != Type::VOID || kind == AccessKind::Special {
                self.edges.push((contents, own));
            }
            if kind != AccessKind::Read {
                self.edges.push((own, contents));
            }
        } else if let Some(contents) = variable.filter(|_| !is_offset(op)) {
            self.expose(contents);
        }
        if !may_hold_address(module, body.type_of(module, operand)) {
            return;
        }
        let to = match (access, op) {
            (Some(AccessKind::Read), _) => None,
            (Some(AccessKind::Write), _) => Some(WRITTEN),
            (Some(AccessKind::Special), _) => Some(PINNED),
            (_, Op::Cast(CastOp::AddrSpaceCast)) => Some(PINNED),
            (_, Op::Spirv(_))
                if body.type_of(module, operand).is_vector()
                    && body.type_of(module, operand).has_pointers() =>
            {
                Some(PINNED)
            }
            (_, Op::Return) => self.results.get(id),
            (_, Op::Call { .. }) if index == 0 => None,
            (_, Op::Call { .. }) => {
                Some(self.parameter(module, body.callee(module, inst), index - 1).unwrap_or(PINNED))
            }
            // An index says nothing of which object is meant, unless there is nothing else to say it.
            (_, Op::Gep { .. }) if index > 0 && !is_null(module, body.operands(inst)[0]) => None,
            _ if compares_pointers(op) => None,
            _ => Some(own),
        };
        self.edges.extend(to.map(|to| (from, to)));
    }

    /// `None` unless this module's own code gets the argument as it is.
    fn parameter(&self, module: &Module, callee: Option<FuncId>, index: usize) -> Option<Node> {
        let flags = module.attributes(module.functions[callee?].attributes).param(index).flags;
        let is_plain =
            index < module.signature(callee?).params.len() && !flags.contains(ValueFlags::BY_VALUE);
        self.node(callee?, Inst::new(index).into()).filter(|_| is_plain)
    }

    fn walk(
        &self,
        starts: impl IntoIterator<Item = Node>,
        direct: impl Fn((Node, Node)) -> (Node, Node),
    ) -> Reached {
        let mut next: Vec<SmallVec<[Node; 4]>> = vec![SmallVec::new(); self.node_count as usize];
        for (from, to) in self.edges.iter().copied().map(direct) {
            next[from as usize].push(to);
        }
        let (mut reached, mut pending) = (vec![false; next.len()], Vec::from_iter(starts));
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node as usize], true) {
                pending.extend(&next[node as usize]);
            }
        }
        Reached(reached)
    }

    /// The addresses that may be written through.
    pub fn written(&self) -> Reached {
        self.walk([WRITTEN], |(from, to)| (to, from))
    }

    /// The addresses that may go where a tagged pointer will not do.
    pub fn pinned(&self) -> Reached {
        self.walk([PINNED], |(from, to)| (to, from))
    }

    /// All that may hold one of `addresses`.
    pub fn holding(&self, addresses: impl Iterator<Item = Const>) -> Reached {
        self.walk(addresses.map(constant_node), |edge| edge)
    }

    pub fn has_value(&self, reached: &Reached, id: FuncId, inst: Inst) -> bool {
        self.node(id, inst.into()).is_some_and(|node| reached.0[node as usize])
    }

    pub fn has_result(&self, reached: &Reached, id: FuncId) -> bool {
        self.results.get(id).is_some_and(|node| reached.0[node as usize])
    }

    pub fn is_exposed(&self, id: GlobalId) -> bool {
        self.contents.get(id).is_some_and(|contents| self.exposed.contains(&contents))
    }
}

impl Reached {
    pub fn has(&self, constant: Const) -> bool {
        self.0[constant_node(constant) as usize]
    }
}

fn constant_node(constant: Const) -> Node {
    FIRST_CONSTANT + constant.index() as Node
}

fn is_offset(op: Op) -> bool {
    matches!(op, Op::Gep { .. } | Op::Cast(CastOp::Bitcast))
}

fn is_inert(op: Op) -> bool {
    op.is_debug() || op.is_lifetime_marker()
}

fn is_null(module: &Module, value: Value) -> bool {
    value.as_const().is_some_and(|constant| module.is_null(constant))
}

/// Whether a value of this type can carry an address in global memory, or some bytes of one.
fn may_hold_address(module: &Module, ty: Type) -> bool {
    match module.types.space(ty) {
        Some(space) => matches!(space, AddressSpace::GLOBAL | AddressSpace::GENERIC),
        None => ty.is_storable() && !ty.is_handle() && ty != Type::BOOL,
    }
}
