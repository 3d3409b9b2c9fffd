//! Control-flow analyses. All are iterative, and linear or nearly so.

use crate::{Block, Body, TiVec};

/// The blocks that branch to each block, once for each edge, in layout order.
pub struct Predecessors {
    /// Where each block's predecessors start in `blocks`, and at last where they all end.
    starts: Vec<u32>,
    blocks: Vec<Block>,
}

impl Predecessors {
    pub fn new(body: &Body) -> Self {
        let edges = || body.layout.iter().flat_map(|&from| body.successors(from).map(move |to| (from, to)));
        let mut starts = vec![0; body.blocks.len() + 1];
        for (_, to) in edges() {
            starts[to.index()] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut blocks = vec![Block::new(0); starts[body.blocks.len()] as usize];
        for (from, to) in edges().rev() {
            starts[to.index()] -= 1;
            blocks[starts[to.index()] as usize] = from;
        }
        Self { starts, blocks }
    }

    pub fn of(&self, block: Block) -> &[Block] {
        &self.blocks[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// A depth-first walk from the entry. A block's successors are taken last first, so that the reverse
/// postorder keeps them in the order of the source.
struct Walk {
    /// Each reachable block in preorder, with the preorder number of its parent.
    preorder: Vec<(Block, u32)>,
    postorder: Vec<Block>,
    number: TiVec<Block, Option<u32>>,
}

impl Walk {
    fn new(body: &Body) -> Self {
        enum Step {
            Enter(Block, u32),
            Leave(Block),
        }
        let count = body.layout.len();
        let mut walk = Self {
            preorder: Vec::with_capacity(count),
            postorder: Vec::with_capacity(count),
            number: vec![None; body.blocks.len()].into(),
        };
        let mut steps: Vec<Step> =
            body.layout.first().map(|&entry| Step::Enter(entry, 0)).into_iter().collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(block, parent) if walk.number[block].is_none() => {
                    let number = walk.preorder.len() as u32;
                    walk.number[block] = Some(number);
                    walk.preorder.push((block, parent));
                    steps.push(Step::Leave(block));
                    steps.extend(body.successors(block).map(|next| Step::Enter(next, number)));
                }
                Step::Enter(..) => {}
                Step::Leave(block) => walk.postorder.push(block),
            }
        }
        walk
    }
}

/// The reachable blocks, each after its dominators and after every predecessor that is not in a loop with it.
pub fn reverse_postorder(body: &Body) -> Vec<Block> {
    let mut blocks = Walk::new(body).postorder;
    blocks.reverse();
    blocks
}

/// The dominator tree.
pub struct Dominators {
    /// `None` for an unreachable block.
    nodes: TiVec<Block, Option<TreeNode>>,
}

#[derive(Clone, Copy)]
struct TreeNode {
    parent: Block,
    /// The subtree's nodes have the numbers `first..first + size`.
    first: u32,
    size: u32,
}

impl Dominators {
    pub fn new(body: &Body, predecessors: &Predecessors) -> Self {
        let walk = Walk::new(body);
        let parents = immediate_dominators(&walk, predecessors);
        let mut sizes = vec![1; parents.len()];
        for node in (1..parents.len()).rev() {
            sizes[parents[node]] += sizes[node];
        }
        let mut nodes: TiVec<Block, _> = vec![None; body.blocks.len()].into();
        let mut next_free = vec![0; parents.len()];
        for (node, &parent) in parents.iter().enumerate() {
            let first = next_free[parent];
            next_free[parent] += sizes[node];
            next_free[node] = first + 1;
            nodes[walk.preorder[node].0] =
                Some(TreeNode { parent: walk.preorder[parent].0, first, size: sizes[node] });
        }
        Self { nodes }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].is_some()
    }

    /// The closest other block that dominates `block`.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.nodes[block].map(|node| node.parent).filter(|&parent| parent != block)
    }

    /// Whether every path from the entry to `block` passes `dominator`, as is so if there is none.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        match (self.nodes[dominator], self.nodes[block]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => inner.first.wrapping_sub(outer.first) < outer.size,
        }
    }
}

/// Each node's immediate dominator, by preorder number: the Semi-NCA algorithm, which unlike the simpler
/// iterative one stays fast on a block with very many predecessors.
fn immediate_dominators(walk: &Walk, predecessors: &Predecessors) -> Vec<usize> {
    let mut dominator: Vec<usize> = walk.preorder.iter().map(|&(_, parent)| parent as usize).collect();
    let mut ancestor = dominator.clone();
    let mut semi: Vec<usize> = (0..dominator.len()).collect();
    // The least semidominator on the compressed path from a node up to its ancestor.
    let mut least = semi.clone();
    let mut path = Vec::new();
    for node in (1..dominator.len()).rev() {
        for from in predecessors.of(walk.preorder[node].0).iter().filter_map(|&from| walk.number[from]) {
            let mut top = from as usize;
            while top > node && ancestor[top] > node {
                path.push(top);
                top = ancestor[top];
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[top]);
                ancestor[below] = ancestor[top];
                top = below;
            }
            semi[node] = semi[node].min(least[from as usize]);
        }
        least[node] = semi[node];
    }
    for node in 1..dominator.len() {
        while dominator[node] > semi[node] {
            dominator[node] = dominator[dominator[node]];
        }
    }
    dominator
}
