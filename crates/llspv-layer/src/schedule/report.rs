//! Reads what a wave left in the queue's buffer. A kernel may have written anything there, so every field is checked.

use std::ops::Range;

use bytemuck::Pod;
use llspv::emulation::layout::{self, Command, HEADER, Header, Note, bytes};

use super::dependencies::{Dependencies, Request};
use super::{Children, Failure, Handles, Launch, NdRange, Wave};

type Result<T> = std::result::Result<T, Failure>;

fn check(holds: bool, what: &'static str) -> Result<()> {
    holds.then_some(()).ok_or(Failure::Corrupt(what))
}

/// `bytes` is the buffer from `start` on.
pub fn checked_header(wave: &Wave, bytes: &[u8], start: u32) -> Result<Header> {
    let (header, before): (Header, _) = (Fields(&bytes[(HEADER - start) as usize..]).one()?, wave.header);
    let is_possible = header.limit == before.limit
        && header.next >= before.next
        && (before.next..=before.limit).contains(&header.end)
        && header.free_events <= before.free_events
        && header.has_moved <= 1;
    check(is_possible, "header")?;
    match header {
        Header { has_moved: 1, .. } => Err(Failure::Moved),
        Header { notes, .. } if notes > layout::NOTE_COUNT => Err(Failure::TooManyNotes),
        _ => Ok(header),
    }
}

/// From the last note to the end of the last command.
pub fn output(header: &Header) -> Range<u32> {
    HEADER - header.notes * bytes::<Note>()..header.next.min(header.end)
}

/// What is left to read.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn padded(&mut self, size: usize) -> Result<&[u8]> {
        let padded = size.checked_next_multiple_of(Command::ALIGN as usize);
        let field = padded.and_then(|size| self.0.split_off(..size)).ok_or(Failure::Corrupt("length"))?;
        Ok(&field[..size])
    }

    fn one<T: Pod>(&mut self) -> Result<T> {
        self.padded(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    fn list<T: Pod>(&mut self, count: usize) -> Result<Vec<T>> {
        self.padded(count.saturating_mul(size_of::<T>())).map(bytemuck::pod_collect_to_vec)
    }
}

pub struct Report<'a> {
    pub wave: &'a Wave,
    pub header: Header,
    /// The buffer from `start` on, with all of the [`output`].
    pub bytes: &'a [u8],
    pub start: u32,
}

impl Report<'_> {
    fn part(&self, range: Range<u32>) -> Fields<'_> {
        Fields(&self.bytes[(range.start - self.start) as usize..(range.end - self.start) as usize])
    }

    pub fn apply(
        &self,
        children: &Children,
        dependencies: &mut Dependencies,
        handles: &mut Handles,
    ) -> Result<()> {
        for handle in handles.take_down_to(self.header.free_events.max(0) as usize) {
            dependencies.add_event(handle);
        }
        let output = output(&self.header);
        let mut commands = self.part(self.wave.header.next..output.end);
        while !commands.0.is_empty() {
            dependencies.add(self.request(&mut commands, children)?)?;
        }

        let mut notes: Vec<Note> = self.part(output.start..HEADER).list(self.header.notes as usize)?;
        // Another work-item's note may have come after the last release, though what it notes came before.
        notes.sort_by_key(|note| note.kind == Note::RELEASED);
        for Note { kind, event, value } in notes {
            match kind {
                Note::SET => dependencies.set(event, value as i32)?,
                Note::CAPTURE => dependencies.capture(event, value)?,
                Note::RELEASED => dependencies.release(event).map(|()| handles.give_back(event))?,
                _ => return Err(Failure::Corrupt("note")),
            }
        }
        Ok(())
    }

    fn request(&self, fields: &mut Fields, children: &Children) -> Result<Request> {
        let (before, command): (_, Command) = (fields.0.len(), fields.one()?);
        let parent = self.wave.step(command.parent).ok_or(Failure::Corrupt("parent"))?.ticket;
        let block = children.blocks.get(command.kernel as usize);
        check(block.is_some() || command.kernel == Command::MARKER, "kernel")?;
        check(command.literal_bytes <= layout::MAX_LITERAL_BYTES, "size of a block")?;

        let local_sizes: Vec<u64> = fields.list(block.map_or(0, |block| block.local_parameters))?;
        check(!local_sizes.contains(&0), "size of local memory")?;
        let awaited = fields.list(command.wait_count as usize)?;
        let literal = fields.list(command.literal_bytes as usize)?;
        let launch = block.map(|block| {
            let range = NdRange::from_layout(command.dimensions, &command.range)
                .filter(|range| range.group_size() <= block.facts.work_group_size as usize)
                .ok_or(Failure::Corrupt("range"))?;
            Ok(Launch { child: Some(command.kernel as usize), range, local_sizes, literal })
        });
        Ok(Request {
            launch: launch.transpose()?,
            parent,
            event: (command.event != 0).then_some(command.event),
            awaited,
            bytes: (before - fields.0.len()) as u32,
        })
    }
}
