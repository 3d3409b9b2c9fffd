//! What a block captures. The parent makes each from a word, and the child gets a word back from it.

use fastrand::Rng;

/// What both tables in `prelude.cl` hold.
const TABLE: [u32; 4] = [2, 3, 5, 7];
/// Makes both halves of a `ulong` depend on the word.
const SPREAD: u64 = 0x1_0000_0003;

#[derive(Clone, Copy)]
pub enum Scalar {
    Uchar,
    Short,
    Uint,
    Ulong,
    Float,
    Double,
}

impl Scalar {
    pub fn random(rng: &mut Rng) -> Self {
        rng.choice([Self::Uchar, Self::Short, Self::Uint, Self::Ulong, Self::Float, Self::Double]).unwrap()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Uchar => "uchar",
            Self::Short => "short",
            Self::Uint => "uint",
            Self::Ulong => "ulong",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    pub fn make(self, word: &str) -> String {
        match self {
            Self::Ulong => format!("({word}) * {SPREAD:#x}ul"),
            Self::Float | Self::Double => format!("({})(ushort)({word})", self.name()),
            _ => format!("({})({word})", self.name()),
        }
    }

    pub fn read(self, value: &str) -> String {
        match self {
            Self::Ulong => format!("(uint)({value} ^ {value} >> 32)"),
            _ => format!("(uint){value}"),
        }
    }

    /// What [`read`](Self::read) gives of what [`make`](Self::make) made.
    pub fn expected(self, word: u32) -> u32 {
        match self {
            Self::Uchar => (word as u8).into(),
            Self::Short => word as i16 as u32,
            Self::Uint => word,
            Self::Ulong => {
                let wide = u64::from(word).wrapping_mul(SPREAD);
                (wide ^ wide >> 32) as u32
            }
            Self::Float | Self::Double => (word as u16).into(),
        }
    }
}

pub enum Capture {
    Scalar(Scalar),
    Vector {
        element: Scalar,
        length: u32,
        lane_read: u32,
    },
    /// Its members are an array of two, and a scalar.
    Struct(Scalar, Scalar),
    /// A pointer into a program-scope table in this address space.
    Table(&'static str),
    /// To the first word that the block is to see.
    GenericPointer,
}

impl Capture {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.u32(..12) {
            0..4 => Self::Scalar(Scalar::random(rng)),
            4..8 => {
                let length = rng.choice([2, 2, 3, 3, 4, 4, 8, 16]).unwrap();
                Self::Vector { element: Scalar::random(rng), length, lane_read: rng.u32(..length) }
            }
            8..10 => Self::Struct(Scalar::random(rng), Scalar::random(rng)),
            10 => Self::Table(rng.choice(["constant", "global"]).unwrap()),
            _ => Self::GenericPointer,
        }
    }

    pub fn declaration(&self, name: &str, word: &str, seen: &str) -> String {
        let lane = |scalar: Scalar, index: u32| scalar.make(&format!("{word} + {index}"));
        match *self {
            Self::Scalar(scalar) => format!("{} {name} = {};", scalar.name(), scalar.make(word)),
            Self::Vector { element, length, .. } => {
                let (element, lanes) =
                    (element.name(), Vec::from_iter((0..length).map(|n| lane(element, n))));
                format!("{element}{length} {name} = {{{}}};", lanes.join(", "))
            }
            Self::Struct(element, last) => format!(
                "struct {{ {} pair[2]; {} last; }} {name} = {{{{{}, {}}}, {}}};",
                element.name(),
                last.name(),
                lane(element, 0),
                lane(element, 1),
                lane(last, 2)
            ),
            Self::Table(space) => format!("{space} uint *{name} = {space}_table + ({word}) % 4;"),
            Self::GenericPointer => format!("const uint *{name} = {seen}.words;"),
        }
    }

    pub fn read(&self, name: &str) -> String {
        match *self {
            Self::Scalar(scalar) => scalar.read(name),
            Self::Vector { element, lane_read, .. } => element.read(&format!("{name}.s{lane_read:x}")),
            Self::Struct(element, last) => {
                format!(
                    "{} + {}",
                    element.read(&format!("{name}.pair[1]")),
                    last.read(&format!("{name}.last"))
                )
            }
            Self::Table(_) | Self::GenericPointer => format!("*{name}"),
        }
    }

    pub fn expected(&self, word: u32, first_seen: u32) -> u32 {
        let lane = |scalar: Scalar, index: u32| scalar.expected(word.wrapping_add(index));
        match *self {
            Self::Scalar(scalar) => scalar.expected(word),
            Self::Vector { element, lane_read, .. } => lane(element, lane_read),
            Self::Struct(element, last) => lane(element, 1).wrapping_add(lane(last, 2)),
            Self::Table(_) => TABLE[word as usize % 4],
            Self::GenericPointer => first_seen,
        }
    }
}
