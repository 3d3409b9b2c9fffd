//! Which commands may start, and which events have ended.
//!
//! A command's event ends with its *family*: itself and all its descendants. A command with no event just joins its parent's
//! family, so a chain of any length takes no memory.

use std::mem;

use llspv::emulation::layout::{Delivery, Times};
use rustc_hash::FxHashMap;
use slab::Slab;

use super::{Failure, Launch, NdRange, Span};

/// A key of [`Dependencies::events`].
type EventId = usize;
const ROOT: EventId = 0;

/// A command as a kernel enqueued it.
pub struct Request {
    /// `None` for a marker.
    pub launch: Option<Launch>,
    pub parent: Ticket,
    pub event: Option<u32>,
    pub awaited: Vec<u32>,
    /// How much of the queue's room it takes until it starts.
    pub bytes: u32,
}

/// A command's place in a family.
#[derive(Clone, Copy)]
pub struct Ticket {
    family: EventId,
    /// Whether the family's event is this command's own.
    is_head: bool,
}

struct Queued {
    launch: Option<Launch>,
    ticket: Ticket,
    bytes: u32,
    /// How many of its events have not ended.
    unmet: usize,
    failure: Option<Failure>,
}

#[derive(Default)]
struct Event {
    /// `None` once no kernel has it.
    handle: Option<u32>,
    state: State,
    /// Keys of [`Dependencies::queued`].
    waiters: Vec<usize>,
    /// The addresses to which its times go.
    captures: Vec<u64>,
}

#[derive(Default)]
enum State {
    /// A user event, as far as is known.
    #[default]
    Unset,
    Open(Family),
    Ended(Result<Times, Failure>),
}

#[derive(Default)]
struct Family {
    parent: Option<EventId>,
    /// Its commands and families that have not ended.
    members: usize,
    failure: Option<Failure>,
    head: Option<Span>,
    last_end: u64,
}

#[derive(Default)]
pub struct Dependencies {
    events: Slab<Event>,
    named: FxHashMap<u32, EventId>,
    queued: Slab<Queued>,
    queued_bytes: u32,
    /// Commands that the last wave made ready, oldest first.
    fresh: Vec<usize>,
    /// A stack. Running the newest first keeps a tree of children from filling the queue with a whole generation.
    ready: Vec<usize>,
    /// Members that have ended. A list, since a chain of markers would overflow the stack.
    leaving: Vec<(Ticket, Result<Span, Failure>)>,
    delivery_kernel: Option<usize>,
    deliveries: Vec<Delivery>,
    /// Handles whose times the buffer does not have yet.
    timed: Vec<(u32, Times)>,
    /// Of the root, once its family has ended.
    outcome: Option<Result<(), Failure>>,
}

impl Dependencies {
    pub fn new(root: Launch, delivery_kernel: Option<usize>) -> Self {
        let mut this = Self { delivery_kernel, ..Self::default() };
        let state = State::Open(Family { members: 1, ..Family::default() });
        let ticket =
            Ticket { family: this.events.insert(Event { state, ..Event::default() }), is_head: true };
        let key =
            this.queued.insert(Queued { launch: Some(root), ticket, bytes: 0, unmet: 0, failure: None });
        this.ready.push(key);
        this
    }

    pub fn queued_bytes(&self) -> u32 {
        self.queued_bytes
    }

    pub fn named_events(&self) -> impl Iterator<Item = u32> {
        self.named.keys().copied()
    }

    /// For when nothing more can start.
    pub fn outcome(self) -> Result<(), Failure> {
        self.outcome.unwrap_or(Err(Failure::NeverSet))
    }

    /// Deliveries come first, since a command that waited for an event may read its times.
    pub fn take_ready(&mut self) -> Option<(Launch, Ticket)> {
        self.settle();
        if let Some(delivery) = self.deliveries.pop() {
            let literal = bytemuck::bytes_of(&delivery).to_vec();
            let launch = Launch {
                child: self.delivery_kernel,
                range: NdRange::SINGLE,
                local_sizes: Vec::new(),
                literal,
            };
            return Some((launch, Ticket { family: ROOT, is_head: false }));
        }
        self.ready.extend(self.fresh.drain(..).rev());
        let key = self.ready.pop()?;
        let command = self.dequeue(key);
        Some((command.launch?, command.ticket))
    }

    pub fn take_timed(&mut self) -> Vec<(u32, Times)> {
        mem::take(&mut self.timed)
    }

    pub fn finish(&mut self, ticket: Ticket, outcome: Result<Span, Failure>) {
        self.leaving.push((ticket, outcome));
    }

    pub fn add_event(&mut self, handle: u32) {
        self.named.insert(handle, self.events.insert(Event { handle: Some(handle), ..Event::default() }));
    }

    pub fn add(&mut self, request: Request) -> Result<(), Failure> {
        let parent = request.parent.family;
        let mut ticket = Ticket { family: parent, is_head: false };
        if let Some(handle) = request.event {
            ticket = Ticket { family: self.unset(handle)?, is_head: true };
            self.events[ticket.family].state =
                State::Open(Family { parent: Some(parent), members: 1, ..Family::default() });
        }
        self.family(parent).members += 1;

        let mut command =
            Queued { launch: request.launch, ticket, bytes: request.bytes, unmet: 0, failure: None };
        let key = self.queued.vacant_key();
        for handle in request.awaited {
            let id = self.find(handle)?;
            match &self.events[id].state {
                State::Ended(outcome) => command.failure = command.failure.or(outcome.err()),
                _ => {
                    command.unmet += 1;
                    self.events[id].waiters.push(key);
                }
            }
        }
        self.queued_bytes += command.bytes;
        self.queued.insert(command);
        self.start_if_met(key);
        Ok(())
    }

    pub fn set(&mut self, handle: u32, status: i32) -> Result<(), Failure> {
        let id = self.unset(handle)?;
        self.end(id, if status == 0 { Ok(Times::default()) } else { Err(Failure::UserEvent(status)) });
        Ok(())
    }

    pub fn capture(&mut self, handle: u32, address: u64) -> Result<(), Failure> {
        let id = self.find(handle)?;
        match self.events[id].state {
            _ if self.delivery_kernel.is_none() => return Err(Failure::Corrupt("note")),
            State::Ended(Ok(times)) => self.deliver(Delivery { address, times }),
            State::Ended(Err(_)) => {}
            _ => self.events[id].captures.push(address),
        }
        Ok(())
    }

    pub fn release(&mut self, handle: u32) -> Result<(), Failure> {
        let id = self.named.remove(&handle).ok_or(Failure::Corrupt("event"))?;
        self.events[id].handle = None;
        // Whatever still waits for a user event will never start, which `outcome` finds.
        if !matches!(self.events[id].state, State::Open(_)) {
            self.events.remove(id);
        }
        Ok(())
    }

    fn find(&self, handle: u32) -> Result<EventId, Failure> {
        self.named.get(&handle).copied().ok_or(Failure::Corrupt("event"))
    }

    fn unset(&self, handle: u32) -> Result<EventId, Failure> {
        let id = self.find(handle)?;
        matches!(self.events[id].state, State::Unset).then_some(id).ok_or(Failure::Corrupt("event"))
    }

    fn family(&mut self, id: EventId) -> &mut Family {
        match &mut self.events[id].state {
            State::Open(family) => family,
            _ => unreachable!("a family is open while it has a member"),
        }
    }

    /// A delivery is a member of the root's family, which is open while any other event can end.
    fn deliver(&mut self, delivery: Delivery) {
        self.family(ROOT).members += 1;
        self.deliveries.push(delivery);
    }

    fn dequeue(&mut self, key: usize) -> Queued {
        let command = self.queued.remove(key);
        self.queued_bytes -= command.bytes;
        command
    }

    fn start_if_met(&mut self, key: usize) {
        match &self.queued[key] {
            Queued { unmet: 1.., .. } => {}
            Queued { launch: Some(launch), failure: None, .. } if !launch.range.is_empty() => {
                self.fresh.push(key)
            }
            _ => {
                let command = self.dequeue(key);
                self.finish(command.ticket, command.failure.map_or(Ok(Span::default()), Err));
            }
        }
    }

    /// Ends each family whose last member has left, and all that follows from that.
    fn settle(&mut self) {
        while !self.leaving.is_empty() {
            for (ticket, outcome) in mem::take(&mut self.leaving) {
                self.leave(ticket, outcome);
            }
        }
    }

    fn leave(&mut self, ticket: Ticket, outcome: Result<Span, Failure>) {
        let family = self.family(ticket.family);
        match outcome {
            Ok(span) => {
                family.last_end = family.last_end.max(span.end);
                family.head = if ticket.is_head { Some(span) } else { family.head.take() };
            }
            Err(failure) => family.failure = family.failure.or(Some(failure)),
        }
        family.members -= 1;
        if family.members > 0 {
            return;
        }
        let Family { parent, failure, head, last_end, .. } = mem::take(family);
        let (head, outcome) = (head.unwrap_or_default(), failure.map_or(Ok(()), Err));
        let Some(parent) = parent else { return self.outcome = Some(outcome) };
        let times = [head.end, last_end].map(|end| end.saturating_sub(head.start));
        self.end(ticket.family, outcome.map(|()| times));
        self.finish(Ticket { family: parent, is_head: false }, outcome.map(|()| head.start..last_end));
    }

    fn end(&mut self, id: EventId, outcome: Result<Times, Failure>) {
        let Event { handle, waiters, captures, .. } = mem::take(&mut self.events[id]);
        if let Ok(times) = outcome {
            captures.into_iter().for_each(|address| self.deliver(Delivery { address, times }));
            self.timed.extend(handle.filter(|_| self.delivery_kernel.is_some()).map(|it| (it, times)));
        }
        for key in waiters {
            let command = &mut self.queued[key];
            command.unmet -= 1;
            command.failure = command.failure.or(outcome.err());
            self.start_if_met(key);
        }
        match handle {
            Some(_) => self.events[id] = Event { handle, state: State::Ended(outcome), ..Event::default() },
            None => drop(self.events.remove(id)),
        }
    }
}
