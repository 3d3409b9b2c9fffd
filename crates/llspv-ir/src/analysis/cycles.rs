//! The cycles of a function's control flow, whether or not they are natural loops.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::{Block, Body, IdMap};

/// The outermost cycles: the strongly connected components of the control-flow graph that have an edge.
pub struct Cycles {
    cycle_of: IdMap<Block, usize>,
}

impl Cycles {
    pub fn new(body: &Body) -> Self {
        let number = |block: Block| block.index() as u32;
        let edges_from = |&from: &Block| body.successors(from).map(move |to| (number(from), number(to)));
        let graph = DiGraph::<(), ()>::from_edges(body.layout.iter().flat_map(edges_from));
        let mut cycle_of = IdMap::default();
        for (cycle, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
            if nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]) {
                for node in nodes {
                    cycle_of.insert(node.index().into(), cycle);
                }
            }
        }
        Self { cycle_of }
    }

    /// Whether a block may run more than once in one call.
    pub fn repeats(&self, block: Block) -> bool {
        self.cycle_of.get(block).is_some()
    }

    /// Whether control can go from each block to the other.
    pub fn share_one(&self, first: Block, second: Block) -> bool {
        self.repeats(first) && self.cycle_of.get(first) == self.cycle_of.get(second)
    }
}
