//! SPIR-V versions.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
    V1_5,
    V1_6,
}

impl Version {
    pub const ALL: [Self; 7] =
        [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V1_4, Self::V1_5, Self::V1_6];
    pub const LATEST: Self = Self::V1_6;

    /// Reads `1.4` and the like.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.get(text.strip_prefix("1.")?.parse::<usize>().ok()?).copied()
    }

    /// The second word of a module's header.
    pub const fn word(self) -> u32 {
        (1 << 16) | ((self as u32) << 8)
    }

    pub fn from_word(word: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.word() == word)
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| format!("expected a SPIR-V version from 1.0 to {}", Self::LATEST))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", *self as u32)
    }
}
