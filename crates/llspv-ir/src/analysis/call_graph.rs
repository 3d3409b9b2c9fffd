//! Which function calls which.

use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{FuncId, IdMap, Kinds, Module, TiVec};

/// The direct calls of a module, those through a constant cast included.
pub struct CallGraph {
    /// A node for each function, by its number, and an edge from each caller to each of its callees.
    calls: DiGraph<(), ()>,
    has_indirect_call: TiVec<FuncId, bool>,
}

fn node(function: FuncId) -> NodeIndex {
    NodeIndex::new(function.index())
}

fn function(node: NodeIndex) -> FuncId {
    node.index().into()
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let mut calls = DiGraph::new();
        for _ in module.functions.ids() {
            calls.add_node(());
        }
        let mut has_indirect_call: TiVec<FuncId, bool> = vec![false; module.functions.len()].into();
        let mut last_caller = IdMap::default();
        for (caller, body) in module.bodies() {
            body.insts_of(Kinds::CALL).for_each(|call| match body.callee_through_casts(module, call) {
                Some(callee) if last_caller.insert(callee, caller) != Some(caller) => {
                    calls.add_edge(node(caller), node(callee), ());
                }
                Some(_) => {}
                None => has_indirect_call[caller] = true,
            });
        }
        Self { calls, has_indirect_call }
    }

    pub fn callees(&self, caller: FuncId) -> impl Iterator<Item = FuncId> {
        self.calls.neighbors(node(caller)).map(function)
    }

    pub fn callers(&self, callee: FuncId) -> impl Iterator<Item = FuncId> {
        self.calls.neighbors_directed(node(callee), Direction::Incoming).map(function)
    }

    /// Whether a function calls through a pointer, or calls inline assembly.
    pub fn has_indirect_call(&self, caller: FuncId) -> bool {
        self.has_indirect_call[caller]
    }

    /// The strongly connected components, each after those that it calls. The functions of one recurse through each
    /// other; a function that is in no cycle has one to itself.
    pub fn components(&self) -> impl Iterator<Item = Vec<FuncId>> + use<> {
        kosaraju_scc(&self.calls).into_iter().map(|nodes| nodes.into_iter().map(function).collect())
    }

    /// Whether each function is one of `targets`, or calls one at any depth.
    pub fn reaching(&self, targets: impl IntoIterator<Item = FuncId>) -> TiVec<FuncId, bool> {
        let mut reaches: TiVec<FuncId, bool> = vec![false; self.calls.node_count()].into();
        let mut pending = Vec::from_iter(targets);
        while let Some(callee) = pending.pop() {
            if !std::mem::replace(&mut reaches[callee], true) {
                pending.extend(self.callers(callee));
            }
        }
        reaches
    }
}
