//! Device profiles: what one driver takes.

pub(crate) mod check;
mod file;
mod queries;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::str::FromStr;

use llspv_grammar::Profile;
pub use queries::DeviceQueries;

use crate::{DebugInfoVersion, ParseError};

macro_rules! built_in {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../devices/", $name, ".toml")))),+] };
}

const BUILT_IN: &[(&str, &str)] = &built_in![
    "intel-cpu",
    "intel-gpu",
    "pocl",
    "rusticl",
    "opencl1.2",
    "opencl2.0",
    "opencl2.1",
    "opencl2.2",
    "opencl3.0",
    "opencl3.1"
];

/// What a driver takes, and the faults of it that output must avoid. It displays as a profile file.
///
/// ```
/// let rusticl: llspv::Device = "rusticl".parse()?;
/// assert_eq!(llspv::Device::from_profile(&rusticl.to_string())?, rusticl);
/// # Ok::<(), llspv::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Device {
    name: String,
    pub(crate) profile: Profile,
    /// `None` if it takes no debug information.
    pub(crate) debug_info: Option<DebugInfoVersion>,
}

impl Device {
    /// The size of the largest profile file. A larger one is an error.
    pub const MAX_PROFILE_BYTES: usize = 1 << 20;

    /// The names of the built-in profiles, each of which parses as a `Device`.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// Reads the text of a profile file.
    pub fn from_profile(text: &str) -> Result<Self, ParseError> {
        file::read(text)
    }

    /// The built-in profile with this name, or else the profile in the file at this path.
    pub fn find(name_or_path: &str) -> Result<Self, ParseError> {
        Self::from_str(name_or_path).or_else(|not_built_in| {
            let mut text = String::new();
            // One byte more than the limit is enough to refuse a file, even one that never ends.
            File::open(name_or_path)
                .and_then(|file| file.take(Self::MAX_PROFILE_BYTES as u64 + 1).read_to_string(&mut text))
                .map_err(|error| ParseError(format!("{not_built_in}, or a profile file ({error})")))?;
            Self::from_profile(&text)
        })
    }

    /// The profile of an installed device, from its answers to OpenCL's queries.
    pub fn from_queries(queries: &dyn DeviceQueries) -> Result<Self, ParseError> {
        queries::describe(queries)
    }

    /// What the profile calls the device.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A built-in profile, by its name.
impl FromStr for Device {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        match BUILT_IN.iter().find(|&&(known, _)| known == name) {
            Some((_, text)) => Self::from_profile(text),
            None => Err(ParseError(format!(
                "expected one of {}",
                Self::built_in_names().collect::<Vec<_>>().join(", ")
            ))),
        }
    }
}

impl Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&file::write(self))
    }
}
