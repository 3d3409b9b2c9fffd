//! Chooses the launches of a wave, and lays out what they read.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::bytes_of;
use llspv::emulation::layout::{self, Event, Facts, HEADER, Header, INBOX_ALIGN, Note, bytes};

use super::dependencies::{Dependencies, Ticket};
use super::{Children, Handles, Launch, Settings};

/// Enough to spread the cost of a wave's one wait. More would only let a wide tree of children fill the queue sooner.
const MAX_STEPS: usize = 1024;
/// A wave takes no more steps once its inbox has this size.
const FULL_INBOX: u32 = 1 << 20;
/// What one step adds at most: its literal and its whole range.
const MAX_STEP_BYTES: u32 = layout::MAX_LITERAL_BYTES + INBOX_ALIGN;

#[derive(Default)]
pub struct Wave {
    /// Each is an offset in the queue's buffer, and what goes there.
    pub writes: Vec<(u32, Vec<u8>)>,
    /// In rising order of `command`.
    pub steps: Vec<Step>,
    /// As it is written.
    pub(super) header: Header,
}

pub struct Step {
    pub launch: Launch,
    /// The values of the hidden parameters.
    pub command: u32,
    pub whole_range: u32,
    pub(super) ticket: Ticket,
}

fn inbox_start(children: &Children) -> u32 {
    (layout::FACTS + children.blocks.len() as u32 * bytes::<Facts>()).next_multiple_of(INBOX_ALIGN)
}

pub fn buffer_bytes(children: &Children, settings: Settings) -> u32 {
    inbox_start(children) + FULL_INBOX + MAX_STEP_BYTES + settings.room
}

/// The buffer from its header on.
struct Image(Vec<u8>);

impl Image {
    fn end(&self) -> u32 {
        HEADER + self.0.len() as u32
    }

    fn pad_to(&mut self, end: u32) {
        self.0.resize((end - HEADER) as usize, 0);
    }

    /// Gives an offset that nothing else has, even if there are no bytes.
    fn add(&mut self, bytes: &[u8]) -> u32 {
        let start = self.end();
        self.0.extend(bytes);
        self.pad_to(self.end().max(start + 1).next_multiple_of(INBOX_ALIGN));
        start
    }
}

impl Wave {
    /// Gives `None` if nothing can start.
    pub(super) fn next(
        dependencies: &mut Dependencies,
        children: &Children,
        settings: Settings,
        handles: &mut Handles,
    ) -> Option<Self> {
        let mut image = Image(vec![0; size_of::<Header>()]);
        children.blocks.iter().for_each(|block| image.0.extend(bytes_of(&block.facts)));
        image.pad_to(inbox_start(children));
        let (mut steps, full) = (Vec::new(), image.end() + FULL_INBOX);
        while steps.len() < MAX_STEPS && image.end() < full {
            let Some((launch, ticket)) = dependencies.take_ready() else { break };
            let command = launch.child.map_or(0, |_| image.add(&launch.literal));
            let whole_range =
                launch.range.is_uneven().then(|| image.add(bytes_of(&launch.range.to_layout())));
            steps.push(Step { launch, command, whole_range: whole_range.unwrap_or(0), ticket });
        }
        if steps.is_empty() {
            return None;
        }

        let mut writes = Vec::from_iter(handles.refill());
        for (handle, times) in dependencies.take_timed() {
            let event = Event { is_timed: 1, times, ..Event::default() };
            let (entry, field) =
                (handle % layout::EVENT_COUNT * bytes::<Event>(), offset_of!(Event, is_timed));
            writes.push((layout::EVENTS + entry + field as u32, bytes_of(&event)[field..].to_vec()));
        }
        let limit = image.end() + settings.room - dependencies.queued_bytes();
        let header = Header {
            next: image.end(),
            limit,
            end: limit,
            free_events: handles.height() as i32,
            default_queue: settings.default_queue,
            explains_failures: settings.explains_failures.into(),
            ..Header::default()
        };
        image.0[..size_of::<Header>()].copy_from_slice(bytes_of(&header));
        writes.push((HEADER, image.0));
        Some(Self { writes, steps, header })
    }

    /// The part of the buffer that holds all that a small wave writes, so that it needs no second read.
    pub(super) fn likely_output(&self) -> Range<u32> {
        HEADER - 64 * bytes::<Note>()..self.header.limit.min(self.header.next + 4096)
    }

    /// The step that was launched with this `command`.
    pub(super) fn step(&self, command: u32) -> Option<&Step> {
        self.steps.binary_search_by_key(&command, |step| step.command).ok().map(|index| &self.steps[index])
    }
}
