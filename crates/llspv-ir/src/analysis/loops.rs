//! The loops of a function: its natural [`Loops`], which have one way in, and its [`Cycles`], which may have several.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use rustc_hash::FxHashSet;

use crate::cfg::{self, Dominators, Predecessors};
use crate::{Block, Body, IdMap, TiVec};

/// A natural loop has a header that dominates all of it, and a latch that branches back to the header.
pub struct Loops<'a> {
    body: &'a Body,
    predecessors: Predecessors,
    dominators: Dominators,
}

impl<'a> Loops<'a> {
    pub fn new(body: &'a Body) -> Self {
        let predecessors = Predecessors::new(body);
        Self { body, dominators: Dominators::new(body, &predecessors), predecessors }
    }

    /// The header that a block branches back to, if it is a latch.
    pub fn header_of(&self, latch: Block) -> Option<Block> {
        self.body.successors(latch).find(|&next| self.dominators.dominates(next, latch))
    }

    /// The header, and the blocks from which the latch can be reached without passing it.
    pub fn blocks(&self, header: Block, latch: Block) -> Vec<Block> {
        let (mut blocks, mut seen, mut pending) = (vec![header], FxHashSet::from_iter([header]), vec![latch]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                blocks.push(block);
                pending.extend(self.predecessors.of(block));
            }
        }
        blocks
    }

    /// A block outside the loop that it branches to: the latch's own, if it has one.
    pub fn exit(&self, header: Block, latch: Block) -> Option<Block> {
        self.body.successors(latch).find(|&next| next != header && next != latch).or_else(|| {
            let blocks = self.blocks(header, latch);
            let inside: FxHashSet<Block> = blocks.iter().copied().collect();
            blocks
                .into_iter()
                .flat_map(|block| self.body.successors(block))
                .find(|next| !inside.contains(next))
        })
    }

    /// Whether every cycle is a natural loop. That is so if each edge that goes back in a depth-first order goes to a
    /// dominator (Hecht and Ullman, "Characterizations of reducible flow graphs").
    pub fn is_reducible(&self) -> bool {
        let order = cfg::reverse_postorder(self.body);
        let position: IdMap<Block, usize> = order.iter().copied().zip(0..).collect();
        order.iter().all(|&from| {
            let mut back = self.body.successors(from).filter(|&to| position.get(to) <= position.get(from));
            back.all(|to| self.dominators.dominates(to, from))
        })
    }

    /// The cycles that are no natural loops, at every depth.
    ///
    /// Control can enter a subtree of the dominator tree only at its root. So, with each subtree taken as one node, such a
    /// cycle is a strongly connected component of siblings (Sreedhar, Gao and Lee, "Identifying loops using DJ graphs").
    pub fn irreducible_cycles(&self) -> Vec<IrreducibleCycle> {
        let order = cfg::reverse_postorder(self.body);
        let position: IdMap<Block, u32> = order.iter().copied().zip(0..).collect();
        let number = |block: Block| position.get(block).expect("the block is reachable");
        let edges = self.edges_into_subtrees(&order);
        let siblings = edges.iter().map(|&(subtree, _, to)| (number(subtree), number(to)));
        let mut components = kosaraju_scc(&DiGraph::<(), ()>::from_edges(siblings));
        components.retain(|nodes| nodes.len() > 1);
        let mut cycle_of = IdMap::default();
        for (cycle, nodes) in components.iter().enumerate() {
            nodes.iter().for_each(|node| _ = cycle_of.insert(order[node.index()], cycle));
        }
        let mut cycles = vec![IrreducibleCycle::default(); components.len()];
        for (subtree, from, to) in edges {
            match cycle_of.get(to) {
                Some(cycle) if cycle_of.get(subtree) != Some(cycle) => {
                    cycles[cycle].entering.push((from, to))
                }
                Some(cycle) if number(to) < number(subtree) => cycles[cycle].retreating.push((from, to)),
                _ => {}
            }
        }
        cycles
    }

    /// Each edge but those back to a dominator, after the sibling of its target that it comes from under. An edge from the
    /// target's parent has that parent instead.
    fn edges_into_subtrees(&self, reachable: &[Block]) -> Vec<(Block, Block, Block)> {
        let mut children: TiVec<Block, Vec<Block>> = vec![Vec::new(); self.body.blocks.len()].into();
        let mut depth: TiVec<Block, usize> = vec![0; self.body.blocks.len()].into();
        for &block in reachable {
            if let Some(parent) = self.dominators.immediate(block) {
                children[parent].push(block);
                depth[block] = depth[parent] + 1;
            }
        }
        let (mut edges, mut path, mut pending) = (Vec::new(), Vec::new(), Vec::from_iter(reachable.first()));
        while let Some(&from) = pending.pop() {
            path.truncate(depth[from]);
            path.push(from);
            for to in self.body.successors(from) {
                let subtree = path.get(depth[to]).copied().unwrap_or(from);
                if subtree != to {
                    edges.push((subtree, from, to));
                }
            }
            pending.extend(&children[from]);
        }
        edges
    }
}

/// A cycle with several ways in. Without these edges, each of which goes from one block to another, it would be no cycle.
#[derive(Clone, Default)]
pub struct IrreducibleCycle {
    pub entering: Vec<(Block, Block)>,
    /// Those that go back in reverse postorder.
    pub retreating: Vec<(Block, Block)>,
}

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
