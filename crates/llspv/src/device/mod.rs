//! Device profiles: what one driver takes.

pub(crate) mod check;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::str::FromStr;

pub use llspv_device::queries::DeviceQueries;

use crate::ParseError;
use crate::diagnostic::printable;

/// What a driver takes, and the faults of it that output must avoid. It displays as a profile file.
///
/// ```
/// let rusticl: llspv::Device = "rusticl".parse()?;
/// assert_eq!(llspv::Device::from_profile(&rusticl.to_string())?, rusticl);
/// # Ok::<(), llspv::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Device(pub(crate) llspv_device::Device);

impl Device {
    /// The size of the largest profile file. A larger one is an error.
    pub const MAX_PROFILE_BYTES: usize = llspv_device::file::MAX_BYTES;

    /// The names of the built-in profiles, each of which parses as a `Device`.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        llspv_device::built_in_names()
    }

    /// Reads the text of a profile file.
    pub fn from_profile(text: &str) -> Result<Self, ParseError> {
        llspv_device::file::read(text).map(Self).map_err(parse_error)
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
        llspv_device::queries::describe(queries).map(Self).map_err(parse_error)
    }

    /// What the profile calls the device.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

/// A built-in profile, by its name.
impl FromStr for Device {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        llspv_device::built_in(name).map(Self).map_err(parse_error)
    }
}

impl Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&llspv_device::file::write(&self.0))
    }
}

fn parse_error(llspv_device::Error(message): llspv_device::Error) -> ParseError {
    ParseError(message.lines().map(printable).collect::<Vec<_>>().join("\n"))
}
