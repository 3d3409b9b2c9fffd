use std::fmt::Write;

use llspv_ir::analysis::{Cycles, Loops};
use llspv_ir::cfg::{Dominators, Predecessors};
use llspv_ir::{Block, Body, Module};

use crate::{body, module, named};

/// A function whose block number `n` branches to the blocks that `edges[n]` lists.
fn graph(edges: &[Vec<usize>]) -> Module {
    let mut text = String::from("define void @f(i32 %x) {");
    for (from, targets) in edges.iter().enumerate() {
        let cases: String =
            (0..).zip(targets).map(|(case, to)| format!(" i32 {case}, label %b{to}")).collect();
        match targets.first() {
            Some(first) => writeln!(text, "b{from}: switch i32 %x, label %b{first} [{cases} ]").unwrap(),
            None => writeln!(text, "b{from}: ret void").unwrap(),
        }
    }
    module(&(text + "}"))
}

fn block(body: &Body, number: usize) -> Block {
    named(body, &format!("b{number}")).as_block().unwrap()
}

/// The blocks that one edge or more lead to from `start`, with no step onto `avoided`.
fn reached(edges: &[Vec<usize>], start: usize, avoided: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; edges.len()], edges[start].clone());
    while let Some(next) = pending.pop() {
        if Some(next) != avoided && !std::mem::replace(&mut seen[next], true) {
            pending.extend(&edges[next]);
        }
    }
    seen
}

#[test]
fn dominators_and_cycles_agree_with_their_definitions() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..12);
        let edges: Vec<Vec<usize>> =
            (0..count).map(|_| (0..random.usize(0..4)).map(|_| random.usize(1..count)).collect()).collect();
        let module = graph(&edges);
        let body = body(&module, "f");
        let (dominators, cycles) = (Dominators::new(body, &Predecessors::new(body)), Cycles::new(body));
        for (first, second) in (0..count).flat_map(|first| (0..count).map(move |second| (first, second))) {
            let is_avoidable = first != 0 && (second == 0 || reached(&edges, 0, Some(first))[second]);
            let [a, b] = [first, second].map(|number| block(body, number));
            assert_eq!(dominators.dominates(a, b), !is_avoidable, "seed {seed}: {first} over {second}");
            let in_cycle = reached(&edges, first, None)[second] && reached(&edges, second, None)[first];
            assert_eq!(cycles.share_one(a, b), in_cycle, "seed {seed}: {first} with {second}");
        }
    }
}

#[test]
fn a_join_is_immediately_dominated_by_its_fork() {
    let module = graph(&[vec![1], vec![2, 3], vec![4], vec![4], vec![], vec![4]]);
    let body = body(&module, "f");
    let dominators = Dominators::new(body, &Predecessors::new(body));
    assert_eq!(dominators.immediate(block(body, 4)), Some(block(body, 1)));
    assert_eq!(dominators.immediate(block(body, 0)), None);
    assert!(!dominators.is_reachable(block(body, 5)));
}

#[test]
fn a_natural_loop_has_its_header_blocks_and_exit() {
    let module = graph(&[vec![1], vec![2], vec![3, 4], vec![1], vec![]]);
    let body = body(&module, "f");
    let (loops, at) = (Loops::new(body), |number| block(body, number));
    assert_eq!((loops.header_of(at(3)), loops.header_of(at(2))), (Some(at(1)), None));
    assert_eq!(loops.blocks(at(1), at(3)), [at(1), at(3), at(2)]);
    assert_eq!(loops.exit(at(1), at(3)), Some(at(4)));
    assert!(loops.is_reducible());
}

#[test]
fn a_cycle_with_two_ways_in_is_irreducible() {
    let module = graph(&[vec![1, 2], vec![2], vec![1, 3], vec![]]);
    assert!(!Loops::new(body(&module, "f")).is_reducible());
}
