//! Makes a random program: a few blocks, each of which enqueues later ones any number of times.
//!
//! Every work-item hashes its captures, its place in the range, its neighbour's local memory, and two *spans* of words that
//! OpenCL promises to be final when it starts. It adds the hash to words that belong to its launch:
//!
//! ```text
//! | sum of all | team 0: sum, successes, each child's words | team 1: … |
//! ```
//!
//! A *team* is a work-group, or one work-item where the driver chooses the groups. In each of the first few teams, the first
//! work-item runs the block's commands.
//!
//! Intel's runtime never starts a command that waits for several things, of which one is complete when it is enqueued. A flag
//! that waits is one such thing. So these commands name only events that are [pending](Event::is_pending).

use fastrand::Rng;

use crate::captures::{Capture, Scalar};
use crate::range::{NdRange, Query};

/// With those of its batch, they fit the least queue and table of events that any driver has.
const MOST_LAUNCHES: usize = 40;
/// A team's sum, and its count of calls that succeeded.
pub const OWN_WORDS: usize = 2;

pub struct Program {
    pub seed: u64,
    /// Each enqueues only those before it. The last is the root.
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Block {
    pub has_groups: bool,
    pub queries: Vec<Query>,
    pub captures: Vec<Capture>,
    /// The type of each local parameter's elements.
    pub locals: Vec<Scalar>,
    pub sums_over_group: bool,
    /// Whether the source names it before the call.
    pub is_named: bool,
    /// Whether it may have the loop over a span in its own body, which takes PoCL far longer to compile.
    pub has_loops: bool,
    pub duty: Option<Duty>,
    /// How many teams run the commands.
    pub teams: usize,
    pub team_words: usize,
    pub events: Vec<Event>,
    /// Each waits only for those before it, though the source may have them in another order.
    pub commands: Vec<Command>,
    /// Itself and its descendants, at most.
    launches: usize,
}

/// What a block does with an event that it captures, before it releases it.
#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    Set,
    Await,
}

pub struct Event {
    pub origin: Origin,
    /// Whether it cannot complete until the team has enqueued all its commands.
    pub is_pending: bool,
    /// What is final once it is complete. The first is the latest to become so.
    shows: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Command,
    User,
    Captured,
}

/// Words, as the enqueuing team names them.
#[derive(Clone, Copy)]
pub enum Span {
    SumOfAll,
    OfTeam {
        start: usize,
        count: usize,
    },
    /// One of the block's own [`Child::spans`].
    Inherited(usize),
}

pub struct Command {
    pub work: Work,
    /// Places in [`Block::events`].
    pub awaited: Vec<usize>,
    pub event: Option<usize>,
}

pub enum Work {
    /// If there are two children, the hash picks one.
    Launch(Flag, Vec<Child>),
    Marker,
    Set(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    NoWait,
    WaitKernel,
    WaitWorkGroup,
}

pub struct Child {
    pub block: usize,
    pub range: NdRange,
    /// Where its words are among the team's.
    pub start: usize,
    /// The two that it reads, and one that is final once an event that it is to [await](Duty::Await) is complete.
    pub spans: [Span; 3],
    /// The event for its duty.
    pub handed: Option<usize>,
}

impl Program {
    pub fn generate(seed: u64) -> Self {
        let (rng, mut blocks) = (&mut Rng::with_seed(seed), Vec::new());
        // A driver's time goes to compiling each block, and a launch costs next to nothing.
        for _ in 0..rng.choice([1, 2, 2, 3, 3, 4]).unwrap() {
            let (block, commands) = (Block::random(rng), rng.usize(1..=3));
            blocks.push(block.with_commands(rng, &blocks, commands));
        }
        let (root, commands) = (Block { has_groups: true, teams: 1, ..Block::default() }, rng.usize(2..=5));
        blocks.push(root.with_commands(rng, &blocks, commands));
        Self { seed, blocks }
    }

    pub fn root(&self) -> &Block {
        &self.blocks[self.blocks.len() - 1]
    }
}

impl Command {
    pub fn children(&self) -> &[Child] {
        match &self.work {
            Work::Launch(_, children) => children,
            _ => &[],
        }
    }

    /// The events that it names, but for its own.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        let set = if let Work::Set(event) = self.work { Some(event) } else { None };
        self.awaited.iter().copied().chain(set).chain(self.children().iter().filter_map(|child| child.handed))
    }
}

impl Block {
    pub fn words(&self) -> usize {
        1 + self.teams * self.team_words
    }

    fn random(rng: &mut Rng) -> Self {
        let has_groups = rng.u32(..4) > 0;
        let duty = rng.choice([None, None, None, Some(Duty::Set), Some(Duty::Await)]).unwrap();
        let locals = if has_groups { rng.choice([0, 0, 0, 1, 2, 3]).unwrap() } else { 0 };
        Self {
            has_groups,
            queries: (0..rng.usize(1..=4)).map(|_| Query::random(rng, has_groups)).collect(),
            captures: (0..rng.usize(..=4)).map(|_| Capture::random(rng)).collect(),
            locals: (0..locals).map(|_| Scalar::random(rng)).collect(),
            sums_over_group: has_groups && rng.u32(..12) == 0,
            is_named: rng.u32(..4) == 0,
            has_loops: rng.u32(..5) == 0,
            duty,
            // A captured event has one reference, for one team to release.
            teams: if duty.is_some() { 1 } else { rng.usize(1..=3) },
            ..Self::default()
        }
    }

    fn with_commands(mut self, rng: &mut Rng, earlier: &[Block], count: usize) -> Self {
        (self.team_words, self.launches) = (OWN_WORDS, 1);
        match self.duty {
            Some(Duty::Set) => self.add_event_and_set_it(rng, Origin::Captured),
            Some(Duty::Await) => _ = self.add_event(Origin::Captured, false, vec![Span::Inherited(2)]),
            None => {}
        }
        for _ in (0..count).filter(|_| !earlier.is_empty()) {
            match rng.u32(..8) {
                0 => self.add_event_and_set_it(rng, Origin::User),
                1 | 2 if !self.events.is_empty() => self.add_marker(rng),
                _ => {}
            }
            self.add_launch(rng, earlier);
        }
        self
    }

    fn add_event(&mut self, origin: Origin, is_pending: bool, shows: Vec<Span>) -> usize {
        self.events.push(Event { origin, is_pending, shows });
        self.events.len() - 1
    }

    fn add_event_and_set_it(&mut self, rng: &mut Rng, origin: Origin) {
        let event = self.add_event(origin, rng.bool(), vec![Span::Inherited(0)]);
        self.commands.push(Command { work: Work::Set(event), awaited: Vec::new(), event: None });
    }

    /// Up to `most` different events, of which the newest is the likeliest, and what they show.
    fn wait_list(&self, rng: &mut Rng, most: usize, flag: Flag) -> (Vec<usize>, Vec<Span>) {
        let mut awaited: Vec<usize> = (0..self.events.len()).rev().collect();
        if most > 1 || flag != Flag::NoWait {
            awaited.retain(|&event| self.events[event].is_pending);
        }
        let kept = usize::from(rng.bool()).min(awaited.len());
        rng.shuffle(&mut awaited[kept..]);
        awaited.truncate(most);
        rng.shuffle(&mut awaited);
        let mut shown: Vec<(usize, Span)> =
            awaited.iter().flat_map(|&event| self.events[event].shows.iter().copied().enumerate()).collect();
        rng.shuffle(&mut shown);
        shown.sort_by_key(|&(age, _)| age);
        (awaited, shown.into_iter().map(|(_, span)| span).collect())
    }

    fn add_marker(&mut self, rng: &mut Rng) {
        let most = if self.events.iter().any(|event| event.is_pending) { rng.usize(1..=3) } else { 1 };
        let (awaited, shown) = self.wait_list(rng, most, Flag::NoWait);
        let event = Some(self.add_event(Origin::Command, self.events[awaited[0]].is_pending, shown));
        self.commands.push(Command { work: Work::Marker, awaited, event });
    }

    fn add_launch(&mut self, rng: &mut Rng, earlier: &[Block]) {
        let flag = rng.choice([Flag::NoWait, Flag::WaitKernel, Flag::WaitWorkGroup]).unwrap();
        let most = rng.choice([0, 1, 1, 2, 2, 3]).unwrap();
        let (awaited, mut shown) = self.wait_list(rng, most, flag);
        let is_pending = flag != Flag::NoWait || awaited.iter().any(|&event| self.events[event].is_pending);
        let own = Span::OfTeam { start: 0, count: OWN_WORDS };
        match flag {
            Flag::NoWait => {}
            Flag::WaitKernel => shown.extend([Span::SumOfAll, own]),
            Flag::WaitWorkGroup => shown.push(own),
        }
        shown.push(Span::Inherited(rng.usize(..2)));

        let fits = |&index: &usize| self.launches + self.teams * earlier[index].launches <= MOST_LAUNCHES;
        let fitting: Vec<usize> = (0..earlier.len()).filter(fits).collect();
        let Some(&deepest) = fitting.last() else { return };
        // Only a child with descendants is sure to end after one that was enqueued later.
        let is_deep = self.launches == 1 || rng.u32(..3) == 0;
        let mut chosen = vec![if is_deep { deepest } else { fitting[rng.usize(..fitting.len())] }];
        // An optimiser may merge the two calls. A user event cannot be left to a child that may not run.
        let other = fitting[rng.usize(..fitting.len())];
        if rng.u32(..6) == 0 && [chosen[0], other].iter().all(|&it| earlier[it].duty != Some(Duty::Set)) {
            chosen.push(other);
        }
        self.launches += self.teams * chosen.iter().map(|&it| earlier[it].launches).max().unwrap();

        let start = self.team_words;
        let children = chosen
            .into_iter()
            .map(|index| self.child(rng, index, &earlier[index], is_pending, &shown))
            .collect();
        shown.insert(0, Span::OfTeam { start, count: self.team_words - start });
        let event = (rng.u32(..8) > 0).then(|| self.add_event(Origin::Command, is_pending, shown));
        self.commands.push(Command { work: Work::Launch(flag, children), awaited, event });
    }

    fn child(
        &mut self,
        rng: &mut Rng,
        index: usize,
        block: &Block,
        is_pending: bool,
        shown: &[Span],
    ) -> Child {
        let handed = block.duty.map(|duty| match duty {
            Duty::Set => self.add_event(Origin::User, is_pending, shown.to_vec()),
            Duty::Await => {
                if self.events.is_empty() {
                    self.add_event_and_set_it(rng, Origin::User);
                }
                rng.usize(..self.events.len())
            }
        });
        let promised = handed.map_or(shown[0], |event| self.events[event].shows[0]);
        let second = if rng.u32(..4) == 0 { rng.usize(..shown.len()) } else { 1.min(shown.len() - 1) };
        let spans = [shown[0], shown[second], promised];
        let start = self.team_words;
        self.team_words += block.words();
        Child { block: index, range: NdRange::random(rng, block.has_groups), start, spans, handed }
    }
}
