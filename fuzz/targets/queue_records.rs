//! The layer's reading of what kernels leave in a queue's buffer. A script stands for the kernels, one action on each line:
//!
//! | Line | What the running launch does |
//! |---|---|
//! | `event` | Takes a handle. The `n`th that was taken is event `n`, counting from 1; any other number is the handle itself |
//! | `enqueue KERNEL EVENT BYTES DIMENSIONS OFFSET GLOBAL LOCAL LOCAL_MEMORY AWAITED…` | Appends a command, if it fits |
//! | `marker EVENT AWAITED…` | Appends a marker, if it fits |
//! | `note KIND EVENT VALUE` | Appends a note |
//! | `header WORD VALUE`, `commands WORD VALUE`, `notes WORD VALUE` | Overwrites a word, as a stray store would |
//! | `repeat COUNT` | Does the line before again |
//! | `end`, `fail` | Ends, or is refused by the driver. The next launch goes on from here |
//!
//! Whatever it does, the layer may launch only what a driver can take. If nothing is overwritten, it must launch each child
//! once, with its own literal.
#![no_main]

use std::collections::HashSet;
use std::ops::Range;
use std::{iter, vec};

use bytemuck::{Pod, bytes_of, cast_slice, pod_read_unaligned};
use llspv::emulation::layout::{self, Command, FREE_EVENTS, Facts, HEADER, Header, Note, bytes};
use llspv_layer::schedule::{
    self, Block, Children, Failure, Handles, NdRange, Ran, Runner, Settings, Step, Wave,
};

const GROUP_SIZE: u32 = 64;
/// The blocks have 0, 1 and 2 local parameters. The kernel that delivers times comes after them.
const BLOCKS: usize = 3;
/// Enough to run out of events and of room for notes.
const MOST_ACTIONS: usize = 100_000;

#[derive(Clone)]
struct Action<'a> {
    verb: &'a str,
    numbers: Vec<u64>,
}

impl Action<'_> {
    /// Those that are missing are zero.
    fn first<const N: usize>(&self) -> [u64; N] {
        std::array::from_fn(|index| self.numbers.get(index).copied().unwrap_or(0))
    }
}

fn parse(script: &str) -> Vec<Action<'_>> {
    let mut actions: Vec<Action> = Vec::new();
    for mut words in script.lines().map(str::split_whitespace) {
        let verb = words.next().unwrap_or_default();
        let action = Action { verb, numbers: words.map_while(|word| word.parse().ok()).take(16).collect() };
        match (verb, actions.last().cloned()) {
            ("repeat", Some(last)) => {
                let count = MOST_ACTIONS.saturating_sub(actions.len()).min(action.first::<1>()[0] as usize);
                actions.extend(iter::repeat_n(last, count));
            }
            _ => actions.push(action),
        }
    }
    actions
}

struct Device<'a> {
    script: vec::IntoIter<Action<'a>>,
    buffer: Vec<u8>,
    /// Where this wave's commands start.
    commands: u32,
    events: Vec<u32>,
    /// Each literal starts with a number of its own. These are of the children that have not been launched.
    waiting: HashSet<u32>,
    enqueued: u32,
    is_overwritten: bool,
    clock: u64,
}

impl Device<'_> {
    /// A kernel's access outside the buffer reaches nothing that the layer reads.
    fn read<T: Pod>(&self, offset: u32) -> T {
        let place = self.buffer.get(offset as usize..offset as usize + size_of::<T>());
        place.map_or(T::zeroed(), pod_read_unaligned)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) {
        if let Some(place) = self.buffer.get_mut(offset as usize..offset as usize + bytes.len()) {
            place.copy_from_slice(bytes);
        }
    }

    fn handle(&self, event: u64) -> u32 {
        self.events.get(event.wrapping_sub(1) as usize).copied().unwrap_or(event as u32)
    }

    /// Gives whether it fitted.
    fn append(&mut self, mut command: Command, local_sizes: &[u64], awaited: &[u64], literal: &[u8]) -> bool {
        let mut awaited: Vec<u32> = awaited.iter().map(|&event| self.handle(event)).collect();
        (command.wait_count, command.literal_bytes) = (awaited.len() as u32, literal.len() as u32);
        awaited.resize(awaited.len().next_multiple_of(2), 0);
        let whole = [bytes_of(&command), cast_slice(local_sizes), cast_slice(&awaited), literal].concat();
        let mut header: Header = self.read(HEADER);
        let start = header.next;
        if start > header.limit {
            return false;
        }
        header.next = start.wrapping_add((whole.len() as u32).next_multiple_of(Command::ALIGN));
        let fits = header.next <= header.limit;
        header.end = if fits { header.end } else { header.end.min(start) };
        self.write(HEADER, bytes_of(&header));
        self.write(start, if fits { &whole } else { &[] });
        fits
    }

    fn enqueue(&mut self, action: &Action, parent: u32) {
        let [kernel, event, size, dimensions, offset, global, local, local_memory] = action.first();
        let range = layout::Range { offset: [offset; 3], global: [global; 3], local: [local; 3] };
        let (kernel, event, dimensions) = (kernel as u32, self.handle(event), dimensions as u32);
        let command = Command { kernel, parent, event, dimensions, range, ..Command::default() };
        let local_sizes = vec![local_memory; kernel as usize % BLOCKS];
        self.enqueued += 1;
        let mut literal = vec![0; size.clamp(4, (layout::MAX_LITERAL_BYTES + 8).into()) as usize];
        literal[..4].copy_from_slice(bytes_of(&self.enqueued));
        let fits = self.append(command, &local_sizes, action.numbers.get(8..).unwrap_or_default(), &literal);
        if fits && global > 0 && kernel != Command::MARKER {
            self.waiting.insert(self.enqueued);
        }
    }

    fn act(&mut self, action: &Action, parent: u32) {
        let (mut header, [first, second, third]): (Header, _) = (self.read(HEADER), action.first());
        match action.verb {
            "event" if header.free_events > 0 => {
                header.free_events -= 1;
                self.events
                    .push(self.read(FREE_EVENTS.wrapping_add((header.free_events as u32).wrapping_mul(4))));
                self.write(HEADER, bytes_of(&header));
            }
            "enqueue" => self.enqueue(action, parent),
            "marker" => {
                let (kernel, event) = (Command::MARKER, self.handle(first));
                let command = Command { kernel, parent, event, ..Command::default() };
                self.append(command, &[], action.numbers.get(1..).unwrap_or_default(), &[]);
            }
            "note" => {
                header.notes = header.notes.wrapping_add(1);
                if (1..=layout::NOTE_COUNT).contains(&header.notes) {
                    let note = Note { kind: first as u32, event: self.handle(second), value: third };
                    self.write(HEADER - header.notes * bytes::<Note>(), bytes_of(&note));
                }
                self.write(HEADER, bytes_of(&header));
            }
            "header" | "commands" | "notes" => {
                let distance = u32::from(first as u16) * 4;
                let offset = match action.verb {
                    "header" => HEADER + distance % bytes::<Header>(),
                    "commands" => self.commands + distance,
                    _ => HEADER - 4 - distance,
                };
                self.write(offset, bytes_of(&(second as u32)));
                self.is_overwritten = true;
            }
            _ => {}
        }
    }

    fn check(&mut self, Step { launch, command, whole_range, .. }: &Step) {
        assert!(!launch.range.is_empty() && launch.range.group_size() <= GROUP_SIZE as usize);
        assert!(launch.range.pieces().all(|piece| !piece.is_uneven()));
        assert_eq!(*whole_range != 0, launch.range.is_uneven());
        let Some(child) = launch.child else { return };
        assert!(
            child <= BLOCKS && launch.local_sizes.len() == child % BLOCKS && !launch.local_sizes.contains(&0)
        );
        assert!(*command < self.commands && command % layout::INBOX_ALIGN == 0);
        let number = self.read(*command);
        assert!(child == BLOCKS || self.waiting.remove(&number) || self.is_overwritten);
    }

    fn launch(&mut self, step: &Step) -> Result<Range<u64>, Failure> {
        self.check(step);
        self.clock += 1;
        while let Some(action) = self.script.next() {
            match action.verb {
                "end" => break,
                "fail" => return Err(Failure::Launch(-5)),
                _ => self.act(&action, step.command),
            }
        }
        Ok(self.clock..self.clock + 1)
    }
}

impl Runner for Device<'_> {
    fn run(&mut self, wave: &Wave, wanted: Range<u32>) -> Result<Ran, Failure> {
        for (offset, bytes) in &wave.writes {
            self.buffer[*offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        self.commands = self.read::<Header>(HEADER).next;
        let outcomes = wave.steps.iter().map(|step| self.launch(step)).collect();
        Ok(Ran { outcomes, bytes: self.buffer[wanted.start as usize..wanted.end as usize].to_vec() })
    }
}

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let facts = Facts { work_group_size: GROUP_SIZE, ..Facts::default() };
    let blocks = (0..BLOCKS).map(|local_parameters| Block { facts, local_parameters }).collect();
    let children = Children { blocks, delivery: (input.len() % 5 > 0).then_some(BLOCKS) };
    let settings =
        Settings { room: [512, 1 << 18, 1 << 18, 4 << 20][input.len() % 4], ..Settings::default() };
    let script = String::from_utf8_lossy(input);
    let mut device = Device {
        script: parse(&script).into_iter(),
        buffer: vec![0; schedule::buffer_bytes(&children, settings) as usize],
        commands: 0,
        events: Vec::new(),
        waiting: HashSet::new(),
        enqueued: 0,
        is_overwritten: false,
        clock: 0,
    };
    let outcome = schedule::run(NdRange::SINGLE, &children, settings, &mut Handles::default(), &mut device);
    assert!(outcome.is_err() || device.waiting.is_empty() || device.is_overwritten);
});
