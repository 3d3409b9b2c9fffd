//! Runs the schedule against kernels that are closures.

use bytemuck::{bytes_of, pod_read_unaligned};
use llspv::emulation::layout::{self, Command, Delivery, FREE_EVENTS, HEADER, Header, Note, bytes};

use super::*;

const DELIVERY: usize = 1;

/// What a launch sees. Its literal is one number, and that of the root is zero.
struct Device<'a> {
    buffer: &'a mut [u8],
    header: Header,
    command: u32,
}

impl Device<'_> {
    fn write(&mut self, offset: u32, bytes: &[u8]) {
        self.buffer[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn event(&mut self) -> u32 {
        self.header.free_events -= 1;
        pod_read_unaligned(&self.buffer[FREE_EVENTS as usize + 4 * self.header.free_events as usize..][..4])
    }

    fn note(&mut self, kind: u32, event: u32, value: u64) {
        self.header.notes += 1;
        self.write(HEADER - self.header.notes * bytes::<Note>(), bytes_of(&Note { kind, event, value }));
    }

    /// A marker, if there is no literal.
    fn enqueue(&mut self, literal: Option<u64>, event: u32, awaited: Option<u32>) {
        let command = Command {
            kernel: literal.map_or(Command::MARKER, |_| 0),
            parent: self.command,
            event,
            wait_count: awaited.is_some().into(),
            literal_bytes: literal.map_or(0, |_| 8),
            dimensions: 1,
            range: NdRange::SINGLE.to_layout(),
        };
        let rest = Vec::from_iter(awaited.map(u64::from).into_iter().chain(literal));
        let whole = [bytes_of(&command), bytemuck::cast_slice(&rest)].concat();
        assert!(self.header.next + whole.len() as u32 <= self.header.limit, "the queue is full");
        self.write(self.header.next, &whole);
        self.header.next += whole.len() as u32;
    }
}

struct Simulation<F> {
    buffer: Vec<u8>,
    kernel: F,
    /// The literal of each launch, or the address of a delivery. The clock ticks with each.
    launched: Vec<u64>,
    delivered: Vec<Delivery>,
}

impl<F: FnMut(&mut Device, u64)> Runner for Simulation<F> {
    fn run(&mut self, wave: &Wave, wanted: Range<u32>) -> Result<Ran, Failure> {
        let mut device = Device { buffer: &mut self.buffer, header: wave.header, command: 0 };
        wave.writes.iter().for_each(|(offset, bytes)| device.write(*offset, bytes));
        let mut outcomes = Vec::new();
        for step in &wave.steps {
            let literal = &device.buffer[step.command as usize..];
            let number = step.launch.child.map_or(0, |_| pod_read_unaligned(&literal[..8]));
            if step.launch.child == Some(DELIVERY) {
                self.delivered.push(pod_read_unaligned(&literal[..size_of::<Delivery>()]));
            } else {
                device.command = step.command;
                (self.kernel)(&mut device, number);
            }
            let header = device.header;
            device.write(HEADER, bytes_of(&header));
            self.launched.push(number);
            outcomes.push(Ok(self.launched.len() as u64..self.launched.len() as u64 + 1));
        }
        Ok(Ran { outcomes, bytes: self.buffer[wanted.start as usize..wanted.end as usize].to_vec() })
    }
}

fn simulate<F: FnMut(&mut Device, u64)>(room: u32, kernel: F) -> (Result<(), Failure>, Simulation<F>) {
    let block = Block { facts: Facts { work_group_size: 4, ..Facts::default() }, local_parameters: 0 };
    let children = Children { blocks: vec![block], delivery: Some(DELIVERY) };
    let settings = Settings { room, ..Settings::default() };
    let buffer = vec![0; buffer_bytes(&children, settings) as usize];
    let mut simulation = Simulation { buffer, kernel, launched: Vec::new(), delivered: Vec::new() };
    (run(NdRange::SINGLE, &children, settings, &mut Handles::default(), &mut simulation), simulation)
}

#[test]
fn times_cover_descendants_and_arrive_before_what_waits() {
    let (outcome, simulation) = simulate(4096, |device, number| match number {
        0 => {
            let event = device.event();
            device.enqueue(Some(1), event, None);
            device.enqueue(Some(3), 0, Some(event));
            device.note(Note::RELEASED, event, 0);
            device.note(Note::CAPTURE, event, 0x800);
        }
        1 => device.enqueue(Some(2), 0, None),
        _ => {}
    });
    assert_eq!((outcome, &simulation.launched[..]), (Ok(()), &[0, 1, 2, 0x800, 3][..]));
    assert_eq!(simulation.delivered, [Delivery { address: 0x800, times: [1, 2] }]);
}

#[test]
fn a_long_chain_of_markers_ends() {
    let (outcome, simulation) = simulate(4 << 20, |device, number| {
        if number == 0 {
            let first = device.event();
            let last = (1..layout::EVENT_COUNT).fold(first, |awaited, _| {
                let event = device.event();
                device.enqueue(None, event, Some(awaited));
                event
            });
            device.enqueue(Some(1), 0, Some(last));
            device.note(Note::SET, first, 0);
        }
    });
    assert_eq!((outcome, &simulation.launched[..]), (Ok(()), &[0, 1][..]));
}

#[test]
fn a_released_event_is_used_again_before_its_command_ends() {
    let generations = u64::from(2 * layout::EVENT_COUNT);
    let (outcome, simulation) = simulate(4096, |device, number| {
        if number < generations {
            let event = device.event();
            device.enqueue(Some(number + 1), event, None);
            device.note(Note::RELEASED, event, 0);
        }
    });
    assert_eq!((outcome, simulation.launched.last()), (Ok(()), Some(&generations)));
}

#[test]
fn a_tree_needs_less_room_than_its_leaves() {
    const DEPTH: u64 = 15;
    let (outcome, simulation) = simulate(1 << 20, |device, depth| {
        (0..2).filter(|_| depth < DEPTH).for_each(|_| device.enqueue(Some(depth + 1), 0, None));
    });
    assert_eq!((outcome, simulation.launched.len()), (Ok(()), (2 << DEPTH) - 1));
}

#[test]
fn a_moved_buffer_stops_everything() {
    let (outcome, simulation) = simulate(4096, |device, number| {
        device.enqueue(Some(number + 1), 0, None);
        device.header.has_moved = number as u32;
    });
    assert_eq!((outcome, &simulation.launched[..]), (Err(Failure::Moved), &[0, 1][..]));
}

#[test]
fn any_word_may_be_overwritten() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let (outcome, _) = simulate(4096, |device, number| {
            if number > 0 || device.command > 0 {
                return;
            }
            let (start, [user, event]) = (device.header.next, [device.event(), device.event()]);
            device.enqueue(Some(1), event, Some(user));
            device.enqueue(None, 0, Some(event));
            [(Note::SET, user), (Note::CAPTURE, event), (Note::RELEASED, user)]
                .into_iter()
                .for_each(|(kind, event)| device.note(kind, event, 0));
            let word =
                random.choice([0, 1, 2, 8, user, event, start, u32::MAX, random.clone().u32(..)]).unwrap();
            match random.u8(..3) {
                0 => device.write(random.u32(start..device.header.next) & !3, bytes_of(&word)),
                1 => device.write(random.u32(HEADER - 48..HEADER) & !3, bytes_of(&word)),
                _ => bytemuck::cast_mut::<_, [u32; 8]>(&mut device.header)[random.usize(..8)] = word,
            }
        });
        refused += u32::from(matches!(outcome, Err(Failure::Corrupt(_))));
    }
    assert!((200..800).contains(&refused), "{refused}");
}
