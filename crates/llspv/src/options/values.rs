//! The values of options. Each parses from the text that the command line takes.

use std::fmt::{self, Display};
use std::str::FromStr;

use llspv_grammar::{Extension, Profile, Support, Version};
use llspv_ir::AddressSpace;

/// Text that is no value of an option.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// A form of SPIR-V.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum SpirvFormat {
    /// Little-endian words, as drivers take them.
    #[default]
    Binary,
    /// The `.spvasm` text of `spirv-as` and `spirv-dis`.
    Assembly,
    /// The `.spt` text of `llvm-spirv`.
    Spt,
}

/// A version of SPIR-V, from `"1.0"` to `"1.6"`. The default is the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct SpirvVersion(pub(crate) Version);

impl Default for SpirvVersion {
    fn default() -> Self {
        Self(Version::LATEST)
    }
}

impl FromStr for SpirvVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(Self).map_err(ParseError)
    }
}

impl Display for SpirvVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The SPIR-V extensions that a module may use.
///
/// ```
/// let extensions = llspv::Extensions::none().with("+all,-SPV_KHR_linkonce_odr")?;
/// # Ok::<(), llspv::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Extensions {
    pub(crate) allowed: llspv_grammar::Extensions,
    /// Those of them that were allowed by name, and not only by `+all`.
    named: llspv_grammar::Extensions,
    /// Those that were taken away, by name or by `-all`, and so are not used though a device has them.
    denied: llspv_grammar::Extensions,
}

/// What `+all` uses in place of core instructions: the extensions that Intel's CPU runtime and GPU compiler, PoCL and
/// Rusticl all take. Each of the others makes one of them refuse a module.
const TAKEN_BY_EVERY_DRIVER: [Extension; 9] = [
    Extension::ExtOptnone,
    Extension::ExtShaderAtomicFloatAdd,
    Extension::ExtShaderAtomicFloatMinMax,
    Extension::IntelOptnone,
    Extension::KhrBitInstructions,
    Extension::KhrExpectAssume,
    Extension::KhrLinkonceOdr,
    Extension::KhrNoIntegerWrapDecoration,
    Extension::KhrNonSemanticInfo,
];

impl Extensions {
    /// No extension, but for those of a device.
    pub fn none() -> Self {
        let none = llspv_grammar::Extensions::empty();
        Self { allowed: none, named: none, denied: none }
    }

    /// Every extension, for reading a module.
    pub fn all() -> Self {
        Self { allowed: llspv_grammar::Extensions::all(), ..Self::none() }
    }

    /// Allows an extension that an input declares, unless it was taken away.
    pub(super) fn inherit(&mut self, extension: Extension) {
        if !self.denied.contains(extension) {
            self.allowed.insert(extension);
            self.named.insert(extension);
        }
    }

    /// `+all` comes from callers that do not know the driver, so most of what it allows is only a last resort.
    pub(crate) fn apply_to(&self, profile: &mut Profile) {
        for extension in self.denied.iter() {
            profile.allowed.remove(extension);
            profile.last_resort.remove(extension);
        }
        for extension in self.allowed.iter() {
            if self.named.contains(extension)
                || (!profile.is_for_device && TAKEN_BY_EVERY_DRIVER.contains(&extension))
            {
                profile.allowed.insert(extension);
            } else if !profile.allowed.contains(extension) {
                profile.last_resort.insert(extension);
            }
            // A device says what it has, and only a name overrules it.
            if self.named.contains(extension) && profile.is_for_device {
                profile.allow_capabilities_of(extension);
            }
        }
    }

    /// These extensions, changed by a comma-separated list of `+NAME`, `-NAME`, `+all` and `-all`.
    /// Later entries win.
    pub fn with(mut self, list: &str) -> Result<Self, ParseError> {
        for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let (is_allowed, name) = match entry.split_at_checked(1) {
                Some((sign @ ("+" | "-"), name)) => (sign == "+", name),
                _ => return Err(ParseError(format!("`{entry}` must start with `+` or `-`"))),
            };
            match (Extension::from_name(name), is_allowed) {
                (Some(extension), true) => {
                    self.allowed.insert(extension);
                    self.named.insert(extension);
                    self.denied.remove(extension);
                }
                (Some(extension), false) => {
                    self.allowed.remove(extension);
                    self.named.remove(extension);
                    self.denied.insert(extension);
                }
                (None, false) if name == "all" => {
                    self = Self { denied: llspv_grammar::Extensions::all(), ..Self::none() }
                }
                // The rest of the grammar's extensions are for graphics, and no OpenCL driver knows them.
                (None, true) if name == "all" => {
                    Extension::all()
                        .filter(|known| known.support() != Support::Foreign)
                        .for_each(|known| self.allowed.insert(known));
                    self.denied = llspv_grammar::Extensions::empty();
                }
                (None, _) => {
                    return Err(ParseError(format!("`{name}` is no SPIR-V extension that llspv knows")));
                }
            }
        }
        Ok(self)
    }
}

/// A SPIR or SPIR-V target triple, such as `"spirv64"`, `"spir-unknown-unknown"` or `"spirv64v1.2"`.
/// A version in it is a cap.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Triple {
    pub(crate) pointer_bits: u32,
    pub(crate) max_version: Option<Version>,
}

impl FromStr for Triple {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // DPC++ names the device after an underscore: `spir64_gen`.
        let architecture = text.split(['-', '_']).next().unwrap_or_default();
        let known = [("spirv64", 64), ("spirv32", 32), ("spir64", 64), ("spir32", 32), ("spir", 32)];
        let triple = known.into_iter().find_map(|(name, pointer_bits)| {
            let max_version = match architecture.strip_prefix(name)? {
                "" => None,
                version if name.starts_with("spirv") => Some(Version::parse(version.strip_prefix('v')?)?),
                _ => return None,
            };
            Some(Self { pointer_bits, max_version })
        });
        triple.ok_or_else(|| ParseError("expected spirv32, spirv64, spir or spir64".to_owned()))
    }
}

/// How a front end numbers its address spaces, such as `"generic=0,private=4"`. The names are `private`,
/// `global`, `constant`, `local` and `generic`; one that is not listed has its usual number.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct AddressSpaces(Vec<(AddressSpace, AddressSpace)>);

impl AddressSpaces {
    /// The usual number of a space that the input calls `space`.
    pub(crate) fn standard(&self, space: AddressSpace) -> AddressSpace {
        self.0.iter().find(|(own, _)| *own == space).map_or(space, |&(_, standard)| standard)
    }
}

impl FromStr for AddressSpaces {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        const NAMES: [&str; 5] = ["private", "global", "constant", "local", "generic"];
        let mut spaces = Self::default();
        for entry in text.split(',') {
            let parsed = entry.trim().split_once('=').and_then(|(name, number)| {
                Some((
                    AddressSpace(number.parse().ok()?),
                    AddressSpace(NAMES.iter().position(|&known| known == name)? as u32),
                ))
            });
            let (own, standard) = parsed.ok_or_else(|| {
                ParseError(format!("`{entry}` is not NAME=NUMBER, for one of {}", NAMES.join(", ")))
            })?;
            if spaces.0.iter().any(|earlier| earlier.0 == own || earlier.1 == standard) {
                return Err(ParseError(format!("`{entry}` repeats a name or a number")));
            }
            spaces.0.push((own, standard));
        }
        Ok(spaces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_give_a_width_and_perhaps_a_cap() {
        let parsed =
            |text: &str| text.parse::<Triple>().ok().map(|triple| (triple.pointer_bits, triple.max_version));
        assert_eq!(parsed("spir-unknown-unknown"), Some((32, None)));
        assert_eq!(parsed("spir64_gen-unknown-unknown"), Some((64, None)));
        assert_eq!(parsed("spirv64v1.2"), Some((64, Some(Version::V1_2))));
        assert_eq!(parsed("spirv1.5-unknown-vulkan"), None);
        assert_eq!(parsed("x86_64-linux-gnu"), None);
    }

    #[test]
    fn only_naming_an_extension_makes_it_more_than_a_last_resort() {
        let after = |list| crate::ToSpirv::new().extensions(Extensions::none().with(list).unwrap()).profile();
        assert!(after("+all").permits(Extension::KhrFma) && !after("+all").allows(Extension::KhrFma));
        assert!(after("+SPV_KHR_fma,+all").allows(Extension::KhrFma));
        assert!(!after("+SPV_KHR_fma,+all,-SPV_KHR_fma").permits(Extension::KhrFma));
        assert_eq!(after("+SPV_KHR_fma,-all"), Profile::default());
    }
}
