//! Internal to llspv: device profiles, from files and from OpenCL's queries.
//!
//! A [`Device`] comes from one of the files in `profiles/`, from a user's file of the same format, or from an installed
//! driver's answers. Passes see only its [`Profile`].

pub mod file;
pub mod queries;

use llspv_grammar::Profile;
use llspv_spirv::DebugForm;

/// What a driver takes, and the faults of it that output must avoid.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Device {
    pub name: String,
    pub profile: Profile,
    /// `None` if it takes no debug information.
    pub debug_info: Option<DebugForm>,
}

/// Why there is no profile. The message may quote a file, control characters included.
#[derive(Debug)]
pub struct Error(pub String);

macro_rules! built_in {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../profiles/", $name, ".toml")))),+] };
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

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|&(name, _)| name)
}

pub fn built_in(name: &str) -> Result<Device, Error> {
    match BUILT_IN.iter().find(|&&(known, _)| known == name) {
        Some((_, text)) => file::read(text),
        None => Err(Error(format!("expected one of {}", built_in_names().collect::<Vec<_>>().join(", ")))),
    }
}
