//! Random types, and constants of them that favour the edges of their range.

use std::fmt::{self, Display};

use fastrand::Rng;

#[derive(Clone, PartialEq)]
pub enum Type {
    Int(u32),
    Float(u32),
    Pointer(u32),
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct { members: Vec<Type>, packed: bool },
}

pub const BOOL: Type = Type::Int(1);
pub const I32: Type = Type::Int(32);
pub const I64: Type = Type::Int(64);

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// Making types.
impl Type {
    pub fn any_int(rng: &mut Rng) -> Self {
        Self::Int(match rng.u32(..20) {
            0..3 => 1,
            3..8 => pick(rng, &[8, 16, 32, 64]),
            8..14 => rng.u32(2..64),
            14..16 => pick(rng, &[24, 48, 65, 96]),
            16..19 => pick(rng, &[128, 128, 192, 256]),
            _ => rng.u32(65..300),
        })
    }

    pub fn any_float(rng: &mut Rng) -> Self {
        Self::Float(pick(rng, &[16, 32, 32, 64, 64]))
    }

    pub fn any_scalar(rng: &mut Rng) -> Self {
        if rng.u32(..4) == 0 { Self::any_float(rng) } else { Self::any_int(rng) }
    }

    /// Any type that a value can have, pointers aside.
    pub fn any(rng: &mut Rng, depth: u32) -> Self {
        match rng.u32(..6) {
            0 if depth > 0 => Self::Array(rng.u32(..4), Box::new(Self::any(rng, depth - 1))),
            1 | 2 if depth > 0 => {
                let members = (0..rng.u32(1..4)).map(|_| Self::any(rng, depth - 1)).collect();
                Self::Struct { members, packed: rng.u32(..4) == 0 }
            }
            _ => Self::any_scalar(rng).maybe_vector(rng),
        }
    }

    /// Long vectors get only narrow lanes, which keeps programs small.
    pub fn any_vector(self, rng: &mut Rng) -> Self {
        let lengths: &[u32] = match self.bits() {
            // The host loses the last lanes of `<9 x i1>` and its like.
            ..=8 => &[1, 2, 3, 4, 5, 6, 7, 8, 16, 32],
            9..=64 => &[1, 2, 2, 3, 4, 4, 5, 6, 8],
            _ => &[1, 2],
        };
        self.times(pick(rng, lengths))
    }

    pub fn maybe_vector(self, rng: &mut Rng) -> Self {
        if rng.u32(..3) == 0 { self.any_vector(rng) } else { self }
    }

    pub fn times(self, lanes: u32) -> Self {
        Self::Vector(lanes, Box::new(self))
    }

    /// `lane`, in this type's shape.
    pub fn with_lane(&self, lane: Self) -> Self {
        if let Self::Vector(lanes, _) = self { lane.times(*lanes) } else { lane }
    }

    pub fn pair(first: Self, second: Self) -> Self {
        Self::Struct { members: vec![first, second], packed: false }
    }
}

/// Asking about types.
impl Type {
    pub fn lane(&self) -> &Self {
        if let Self::Vector(_, lane) = self { lane } else { self }
    }

    pub fn lanes(&self) -> u32 {
        if let Self::Vector(lanes, _) = self { *lanes } else { 1 }
    }

    /// The width of a scalar, or of a vector's lanes.
    pub fn bits(&self) -> u32 {
        if let Self::Int(bits) | Self::Float(bits) = self.lane() { *bits } else { 64 }
    }

    pub fn is_float(&self) -> bool {
        matches!(self.lane(), Self::Float(_))
    }

    /// The members of an array or struct.
    pub fn members(&self) -> Option<Vec<Self>> {
        match self {
            Self::Array(length, element) => Some(vec![(**element).clone(); *length as usize]),
            Self::Struct { members, .. } => Some(members.clone()),
            _ => None,
        }
    }

    /// The type as the names of intrinsics spell it.
    pub fn mangled(&self) -> String {
        match self {
            Self::Float(bits) => format!("f{bits}"),
            Self::Pointer(space) => format!("p{space}"),
            Self::Vector(lanes, lane) => format!("v{lanes}{}", lane.mangled()),
            _ => self.to_string(),
        }
    }
}

/// Making constants.
impl Type {
    pub fn any_constant(&self, rng: &mut Rng) -> String {
        self.constant(&mut |scalar| match scalar {
            Self::Float(bits) => float_constant(any_float(rng, *bits)),
            _ => any_integer(rng, scalar.bits()),
        })
    }

    /// A constant, with each scalar in it from `scalar`.
    pub fn constant(&self, scalar: &mut dyn FnMut(&Self) -> String) -> String {
        let (members, open, close) = match self {
            Self::Vector(lanes, lane) => (vec![(**lane).clone(); *lanes as usize], "<", ">"),
            Self::Array(0, _) => return "zeroinitializer".to_owned(),
            Self::Array(..) => (self.members().unwrap_or_default(), "[", "]"),
            Self::Struct { members, packed: true } => (members.clone(), "<{", "}>"),
            Self::Struct { members, .. } => (members.clone(), "{", "}"),
            _ => return scalar(self),
        };
        let members: Vec<String> = members.iter().map(|ty| format!("{ty} {}", ty.constant(scalar))).collect();
        format!("{open}{}{close}", members.join(", "))
    }
}

/// Runs of equal bits make carries, signs and limits far more often than random bits do.
fn any_integer(rng: &mut Rng, width: u32) -> String {
    let (style, cut, fill) = (rng.u32(..6), rng.u32(..width), rng.bool());
    let mut bit = |place: u32| match style {
        0 => fill,
        1 => fill ^ (place == width - 1),
        2 => fill ^ (place < cut),
        3 if place > cut => fill,
        _ => rng.bool(),
    };
    let mut digit = |first: u32| {
        (first..width.min(first + 4)).map(|place| u32::from(bit(place)) << (place % 4)).sum::<u32>()
    };
    let digits: String =
        (0..width).step_by(4).rev().filter_map(|first| char::from_digit(digit(first), 16)).collect();
    format!("u0x{digits}")
}

/// The bits of a float's fraction, and its greatest exponent.
pub fn float_format(bits: u32) -> (i32, i32) {
    match bits {
        16 => (10, 15),
        32 => (23, 127),
        _ => (52, 1023),
    }
}

/// A float of `bits` bits with a magnitude below `2^limit`.
pub fn float_below(rng: &mut Rng, bits: u32, limit: i32) -> f64 {
    let (fraction, greatest) = float_format(bits);
    let limit = limit.min(greatest + 1);
    let exponent = if rng.bool() { limit - 1 } else { rng.i32(-3..limit) };
    let precision = if rng.bool() { fraction } else { rng.i32(0..=fraction) };
    (1.0 + rng.u64(..1 << precision) as f64 / 2f64.powi(precision)) * 2f64.powi(exponent)
}

fn any_float(rng: &mut Rng, bits: u32) -> f64 {
    let (fraction, greatest) = float_format(bits);
    let least = 2f64.powi(1 - greatest) / 2f64.powi(fraction);
    let size = match rng.u32(..8) {
        0 => pick(rng, &[0.0, f64::INFINITY, least, 1.0]),
        1 => return pick(rng, &[f64::NAN, 0.0, -0.0]),
        2 => f64::from(rng.u32(..20)) / 2.0,
        3 => float_below(rng, bits, greatest + 1),
        _ => {
            let limit = pick(rng, &[4, 12, 70, 130]);
            float_below(rng, bits, limit)
        }
    };
    if rng.bool() { -size } else { size }
}

/// LLVM takes the bits of a double for any float type that holds it exactly.
pub fn float_constant(value: f64) -> String {
    format!("0x{:016X}", value.to_bits())
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(16) => f.write_str("half"),
            Self::Float(32) => f.write_str("float"),
            Self::Float(_) => f.write_str("double"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Vector(lanes, lane) => write!(f, "<{lanes} x {lane}>"),
            Self::Array(length, element) => write!(f, "[{length} x {element}]"),
            Self::Struct { members, packed } => {
                let members = members.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
                if *packed { write!(f, "<{{ {members} }}>") } else { write!(f, "{{ {members} }}") }
            }
        }
    }
}
