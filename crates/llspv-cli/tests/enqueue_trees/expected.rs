//! Computes a program's words with no driver, by running each command to its end before the next.

use crate::program::{Block, Child, Origin, Program, Span, Work};
use crate::range::{NdRange, Position, Query};

/// The size of the root's one work-group.
pub const ROOT_ITEMS: u32 = 4;
/// The first word of the input buffer, which is all that the root sees.
const INPUT: u32 = 2_654_435_761;

fn stir(hash: u32, word: u32) -> u32 {
    (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(word)
}

struct Launch<'a> {
    block: &'a Block,
    range: &'a NdRange,
    word: u32,
    spans: [Vec<u32>; 3],
}

pub fn words(program: &Program) -> Vec<u32> {
    let (range, spans) = (&NdRange::one_group(ROOT_ITEMS), [(); 3].map(|()| vec![INPUT]));
    Launch { block: program.root(), range, word: program.seed as u32, spans }.run(program)
}

impl Launch<'_> {
    /// Gives its words, with those of its descendants.
    fn run(&self, program: &Program) -> Vec<u32> {
        let sum = |hashes: &[u32]| hashes.iter().copied().fold(0, u32::wrapping_add);
        let teams: Vec<Vec<u32>> = self.range.teams().map(|items| self.hashes(&items)).collect();
        let mut words = vec![0; self.block.words()];
        let (sum_of_all, of_teams) = words.split_first_mut().unwrap();
        *sum_of_all = sum(&teams.concat());
        for (hashes, own) in teams.iter().zip(of_teams.chunks_mut(self.block.team_words)) {
            (own[0], own[1]) = (sum(hashes), self.successes());
            for (number, command) in self.block.commands.iter().enumerate() {
                let Work::Launch(_, children) = &command.work else { continue };
                let word = stir(hashes[0], number as u32);
                let Child { block, range, start, spans, .. } = &children[word as usize % children.len()];
                let spans = spans.map(|span| match span {
                    Span::SumOfAll => vec![*sum_of_all],
                    Span::OfTeam { start, count } => own[start..][..count].to_vec(),
                    Span::Inherited(index) => self.spans[index].clone(),
                });
                let written = Launch { block: &program.blocks[*block], range, word, spans }.run(program);
                own[*start..][..written.len()].copy_from_slice(&written);
            }
        }
        words
    }

    /// Each enqueue succeeds, and each event that the team made is valid until its last release.
    fn successes(&self) -> u32 {
        let enqueues = self.block.commands.iter().filter(|it| !matches!(it.work, Work::Set(_))).count();
        (enqueues + self.block.events.iter().filter(|it| it.origin != Origin::Captured).count()) as u32
    }

    /// Of each work-item of one team.
    fn hashes(&self, items: &[Position]) -> Vec<u32> {
        let captures = self.block.captures.iter().zip(0..);
        let captured = captures.map(|(capture, n)| capture.expected(stir(self.word, n), self.spans[0][0]));
        let shared = self.spans[..2].iter().flatten().copied().chain(captured).fold(self.word, stir);
        let queries = || self.block.queries.iter().chain([&Query::GlobalLinearId]);
        let alone: Vec<u32> = items
            .iter()
            .map(|&at| queries().map(|&it| self.range.answer(it, at)).fold(shared, stir))
            .collect();

        let sum = alone.iter().copied().fold(0, u32::wrapping_add);
        let with_neighbour = |index: usize| {
            let next = alone[(index + 1) % alone.len()];
            let read = self.block.locals.iter().zip(0..).map(|(element, n)| element.expected(stir(next, n)));
            read.chain(self.block.sums_over_group.then_some(sum)).fold(alone[index], stir)
        };
        (0..alone.len()).map(with_neighbour).collect()
    }
}
