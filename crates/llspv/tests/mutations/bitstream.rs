//! Takes bitcode apart into records and puts it together again, so that damage need not break the container.

const MAGIC: u64 = 0xdec0_4342;
const BLOCK_INFO: u64 = 0;

#[derive(Clone)]
pub enum Entry {
    /// The start of a block with this id.
    Start(u64),
    End,
    /// A code and its operands, and then a blob or nothing.
    Record(Vec<u64>, Vec<u8>),
}

#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Array,
    Character,
    Blob,
}

struct Reader<'a> {
    bytes: &'a [u8],
    next: usize,
}

impl Reader<'_> {
    fn fixed(&mut self, width: u64) -> Option<u64> {
        let (start, width) = (self.next, (width <= 32).then_some(width as usize)?);
        self.next += width;
        let bytes = self.bytes.get(start / 8..self.next.div_ceil(8))?;
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        Some(word >> (start % 8) & ((1 << width) - 1))
    }

    fn variable(&mut self, width: u64) -> Option<u64> {
        let (mut value, mut shift) = (0, 0);
        loop {
            value |= self.fixed(width.checked_sub(1)?)?.checked_shl(shift)?;
            shift += width as u32 - 1;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
        }
    }

    fn count(&mut self, width: u64) -> Option<u64> {
        self.variable(width).filter(|&count| count <= self.bytes.len() as u64)
    }

    fn align(&mut self) {
        self.next = self.next.next_multiple_of(32);
    }

    fn field(&mut self) -> Option<Field> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Field::Literal);
        }
        match self.fixed(3)? {
            1 => self.variable(5).map(Field::Fixed),
            2 => self.variable(5).map(Field::Variable),
            3 => Some(Field::Array),
            4 => Some(Field::Character),
            _ => Some(Field::Blob),
        }
    }

    fn number(&mut self, field: Field) -> Option<u64> {
        const CHARACTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match field {
            Field::Literal(value) => Some(value),
            Field::Fixed(width) | Field::Variable(width @ 0) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            Field::Character => Some(CHARACTERS[self.fixed(6)? as usize].into()),
            Field::Array | Field::Blob => None,
        }
    }

    fn abbreviated(&mut self, fields: &[Field]) -> Option<Entry> {
        let (mut numbers, mut blob, mut fields) = (Vec::new(), Vec::new(), fields.iter());
        while let Some(&field) = fields.next() {
            match field {
                Field::Array => {
                    let element = *fields.next()?;
                    for _ in 0..self.count(6)? {
                        numbers.push(self.number(element)?);
                    }
                }
                Field::Blob => {
                    let len = self.count(6)?;
                    self.align();
                    blob = (0..len).map(|_| Some(self.fixed(8)? as u8)).collect::<Option<_>>()?;
                    self.align();
                }
                _ => numbers.push(self.number(field)?),
            }
        }
        (!numbers.is_empty()).then_some(Entry::Record(numbers, blob))
    }
}

/// A block that is being read.
struct Block {
    id: u64,
    width: u64,
    abbreviations: Vec<Vec<Field>>,
}

/// `None` if the container is broken.
pub fn read(bytes: &[u8]) -> Option<Vec<Entry>> {
    let mut bits = Reader { bytes, next: 0 };
    bits.fixed(32).filter(|&magic| magic == MAGIC)?;
    let (mut entries, mut inherited, mut subject) = (Vec::new(), Vec::<(u64, Vec<Field>)>::new(), 0);
    let mut open = vec![Block { id: u64::MAX, width: 2, abbreviations: Vec::new() }];
    while let Some(block) = open.last_mut().filter(|_| bits.next < 8 * bytes.len()) {
        let entry = match bits.fixed(block.width)? {
            0 => {
                bits.align();
                open.pop();
                Entry::End
            }
            1 => {
                let (id, width) = (bits.variable(8)?, bits.variable(4)?);
                bits.align();
                bits.fixed(32)?;
                let abbreviations = inherited.iter().filter(|it| it.0 == id).map(|it| it.1.clone()).collect();
                open.push(Block { id, width, abbreviations });
                Entry::Start(id)
            }
            2 => {
                let fields = (0..bits.count(5)?).map(|_| bits.field()).collect::<Option<_>>()?;
                match block.id {
                    BLOCK_INFO => inherited.push((subject, fields)),
                    _ => block.abbreviations.push(fields),
                }
                continue;
            }
            3 => {
                let fields = [Field::Variable(6), Field::Array, Field::Variable(6)];
                let record = bits.abbreviated(&fields)?;
                if let Entry::Record(numbers, _) = &record {
                    subject = *numbers.last()?;
                }
                record
            }
            id => bits.abbreviated(block.abbreviations.get(id as usize - 4)?)?,
        };
        entries.push(entry);
    }
    (!entries.is_empty()).then_some(entries)
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// The bits that do not yet fill a word, and how many they are.
    rest: (u64, u32),
}

impl Writer {
    fn fixed(&mut self, value: u64, width: u32) {
        self.rest = (self.rest.0 | value << self.rest.1, self.rest.1 + width);
        if self.rest.1 >= 32 {
            self.bytes.extend((self.rest.0 as u32).to_le_bytes());
            self.rest = (self.rest.0 >> 32, self.rest.1 - 32);
        }
    }

    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value % more + more, width);
            value /= more;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.rest.1) % 32);
    }

    /// Only an abbreviation can hold a blob, so the record gets one of its own.
    fn record_with_blob(&mut self, numbers: &[u64], blob: &[u8], id: u64, width: u32) {
        self.fixed(2, width);
        self.variable(numbers.len() as u64 + 1, 5);
        for &number in numbers {
            self.fixed(1, 1);
            self.variable(number, 8);
        }
        self.fixed(5 << 1, 4);
        self.fixed(id % (1 << width), width);
        self.variable(blob.len() as u64, 6);
        self.align();
        blob.iter().for_each(|&byte| self.fixed(byte.into(), 8));
        self.align();
    }
}

pub fn write(entries: &[Entry]) -> Vec<u8> {
    const WIDTH: u32 = 3;
    let mut bits = Writer::default();
    bits.fixed(MAGIC, 32);
    // Where each open block starts.
    let mut open = Vec::new();
    let mut abbreviation = 3;
    for entry in entries {
        let width = if open.is_empty() { 2 } else { WIDTH };
        match entry {
            Entry::Start(id) => {
                bits.fixed(1, width);
                bits.variable(*id, 8);
                bits.variable(WIDTH.into(), 4);
                bits.align();
                bits.fixed(0, 32);
                open.push(bits.bytes.len());
                abbreviation = 3;
            }
            Entry::End => {
                let Some(start) = open.pop() else { continue };
                bits.fixed(0, width);
                bits.align();
                let words = (bits.bytes.len() - start) as u32 / 4;
                bits.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
            }
            Entry::Record(numbers, blob) if blob.is_empty() => {
                bits.fixed(3, width);
                let header = [numbers[0], numbers.len() as u64 - 1];
                header.iter().chain(&numbers[1..]).for_each(|&number| bits.variable(number, 6));
            }
            Entry::Record(numbers, blob) => {
                abbreviation += 1;
                bits.record_with_blob(numbers, blob, abbreviation, width);
            }
        }
    }
    bits.bytes
}
