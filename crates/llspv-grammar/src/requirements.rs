//! Works out the version, capabilities and extensions that a module must declare for what it uses.

use crate::bit_set::BitSet;
use crate::generated::tables::ENTRIES;
use crate::{
    Capabilities, Capability, Entry, Extension, Extensions, Opcode, OperandKind, Profile, Support, Version,
};
use std::fmt;

/// What a module uses so far. A request that fails changes nothing.
///
/// Where an operand's type or value decides among an instruction's capabilities (`OpAtomicFAddEXT`,
/// `OpGroupNonUniformIAdd`), request the capability before the opcode.
#[derive(Clone)]
pub struct Requirements {
    profile: Profile,
    version: Version,
    extensions: Extensions,
    /// The grammar entries that are enabled, declared capabilities among them.
    met: BitSet<{ ENTRIES.len().div_ceil(64) }>,
}

/// Why an entry cannot be had: either of these would do, and with neither it is for shaders alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Lack {
    version: Option<Version>,
    extension: Option<Extension>,
    /// A capability that the profile forbids, for which neither would help.
    forbidden: Option<Capability>,
}

impl Requirements {
    pub fn new(profile: Profile) -> Self {
        Self { profile, version: Version::V1_0, extensions: Extensions::empty(), met: BitSet::EMPTY }
    }

    #[inline]
    pub fn opcode(&mut self, opcode: Opcode) -> Result<(), Unmet> {
        if self.met.contains(opcode.row()) {
            return Ok(());
        }
        self.attempt(opcode.row()).map_err(|lack| Unmet::new(opcode.to_string(), lack))
    }

    /// Requests an enumerant, or each bit of a mask. A value that the grammar lacks needs nothing.
    pub fn enumerant(&mut self, kind: OperandKind, word: u32) -> Result<(), Unmet> {
        for row in kind.values_in(word).filter_map(|value| kind.table().row(value)) {
            if !self.met.contains(row) {
                let attempt = match Capability::from_word(ENTRIES[row].value())
                    .filter(|_| kind == OperandKind::Capability)
                {
                    Some(capability) => self.with_declared(capability),
                    None => self.with(row, false),
                };
                *self = attempt
                    .map_err(|lack| Unmet::new(format!("{} {}", kind.name(), ENTRIES[row].name()), lack))?;
            }
        }
        Ok(())
    }

    pub fn capability(&mut self, capability: Capability) -> Result<(), Unmet> {
        self.enumerant(OperandKind::Capability, capability as u32)
    }

    pub fn extension(&mut self, extension: Extension) -> Result<(), Unmet> {
        if !self.profile.permits(extension) {
            return Err(Unmet::new(
                "the module".into(),
                Lack { extension: Some(extension), ..Lack::default() },
            ));
        }
        self.extensions.insert(extension);
        Ok(())
    }

    pub fn version(&mut self, version: Version) -> Result<(), Unmet> {
        if !self.profile.has_version(version) {
            return Err(Unmet::new("the module".into(), Lack { version: Some(version), ..Lack::default() }));
        }
        self.version = self.version.max(version);
        Ok(())
    }

    pub fn min_version(&self) -> Version {
        self.version
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        self.met.contains(capability_row(capability))
    }

    /// The capabilities to declare, in numerical order. One that another implies is left out, since a driver may
    /// have `SubgroupDispatch` and yet refuse the `DeviceEnqueue` that comes with it. `Kernel` and `Addresses` always
    /// stay: they are how loaders tell a module for OpenCL from a shader.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        let implied: Vec<Capability> =
            self.enabled_capabilities().flat_map(|it| it.entry().capabilities()).copied().collect();
        let marks_opencl = |capability| matches!(capability, Capability::Kernel | Capability::Addresses);
        self.enabled_capabilities().filter(move |&it| marks_opencl(it) || !implied.contains(&it))
    }

    /// The capabilities that are declared or implied.
    pub fn enabled_capabilities(&self) -> impl Iterator<Item = Capability> {
        Capabilities::known().filter(|&capability| self.has_capability(capability))
    }

    /// The extensions to declare, in order of name.
    pub fn extensions(&self) -> impl Iterator<Item = Extension> + use<> {
        self.extensions.iter()
    }

    #[cold]
    fn attempt(&mut self, row: usize) -> Result<(), Lack> {
        *self = self.with(row, false)?;
        Ok(())
    }

    /// These requirements and a capability that something uses.
    fn with_declared(&self, capability: Capability) -> Result<Self, Lack> {
        if self.profile.forbidden.contains(capability) {
            return Err(Lack { forbidden: Some(capability), ..Lack::default() });
        }
        self.with(capability_row(capability), true)
    }

    /// These requirements and those of one more entry.
    fn with(&self, row: usize, is_capability: bool) -> Result<Self, Lack> {
        let entry = &ENTRIES[row];
        let mut next = self.clone();
        if is_capability {
            if entry.value() == Capability::Shader as u32 {
                return Err(Lack::default());
            }
            // A consumer that takes a capability takes those that it implies, as long as they are not declared.
            for &implied in entry.capabilities() {
                next = next.with(capability_row(implied), true)?;
            }
        } else {
            next = next.with_any(entry.capabilities())?;
        }
        next.make_available(entry)?;
        next.met.insert(row);
        Ok(next)
    }

    /// Adds the least demanding of `capabilities`, unless one is declared already.
    fn with_any(self, capabilities: &[Capability]) -> Result<Self, Lack> {
        if capabilities.is_empty()
            || capabilities.iter().any(|&it| self.has_capability(it) && !self.profile.forbidden.contains(it))
        {
            return Ok(self);
        }
        let mut candidates = capabilities.to_vec();
        candidates.sort_by_key(|capability| {
            let entry = capability.entry();
            match entry.version() {
                Some(version) => (None, Some(version)),
                None => (entry.extensions().iter().map(|extension| extension.support()).min(), None),
            }
        });
        let mut lack = Lack::default();
        for capability in candidates {
            match self.with_declared(capability) {
                Ok(next) => return Ok(next),
                Err(first) if lack == Lack::default() => lack = first,
                Err(_) => {}
            }
        }
        Err(lack)
    }

    /// Declares an extension that provides the entry, or else raises the version to one that does.
    fn make_available(&mut self, entry: &Entry) -> Result<(), Lack> {
        let version = entry.version();
        // An entry in no version and no extension is governed by its capability alone.
        if version == Some(Version::V1_0) || (version.is_none() && entry.extensions().is_empty()) {
            return Ok(());
        }
        // A graphics extension is no substitute for a core version: no OpenCL driver would know it.
        let offered = entry.extensions().iter().copied();
        let offered =
            offered.filter(|extension| version.is_none() || extension.support() != Support::Foreign);
        let preference = |extension: &Extension| (!self.extensions.contains(*extension), extension.support());
        let allowed = offered.clone().filter(|&extension| self.profile.allows(extension));
        match (allowed.min_by_key(preference), version) {
            (Some(extension), _) => self.extensions.insert(extension),
            (None, Some(version)) if self.profile.has_version(version) => {
                self.version = self.version.max(version)
            }
            (None, _) => {
                match offered.clone().filter(|&it| self.profile.permits(it)).min_by_key(preference) {
                    Some(extension) => self.extensions.insert(extension),
                    None => {
                        return Err(Lack {
                            version,
                            extension: offered.min_by_key(preference),
                            forbidden: None,
                        });
                    }
                }
            }
        }
        Ok(())
    }
}

fn capability_row(capability: Capability) -> usize {
    OperandKind::Capability.table().row(capability as u32).expect("enums and tables come from one grammar")
}

/// Something that the target does not permit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmet {
    subject: Box<str>,
    lack: Lack,
}

impl Unmet {
    fn new(subject: String, lack: Lack) -> Self {
        Self { subject: subject.into(), lack }
    }

    /// Names the construct that has the need, in place of the opcode or enumerant.
    pub fn needed_by(self, subject: impl Into<String>) -> Self {
        Self::new(subject.into(), self.lack)
    }

    /// An extension that would meet the need.
    pub fn extension(&self) -> Option<Extension> {
        self.lack.extension
    }

    /// A version that would meet the need.
    pub fn version(&self) -> Option<Version> {
        self.lack.version
    }

    /// A capability that would meet the need, and that the profile forbids.
    pub fn forbidden_capability(&self) -> Option<Capability> {
        self.lack.forbidden
    }

    /// What to tell the user when no extension or version would.
    pub fn advice(&self) -> Option<&'static str> {
        if self.lack.extension.is_some() || self.lack.version.is_some() {
            None
        } else if self.lack.forbidden.is_some() {
            Some("avoid the construct, or choose a device that has it")
        } else {
            Some("llspv translates OpenCL kernels, not graphics shaders")
        }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} needs ", self.subject)?;
        match (self.lack.extension, self.lack.version) {
            (Some(extension), Some(version)) => write!(f, "the extension {extension} or SPIR-V {version}"),
            (Some(extension), None) => write!(f, "the extension {extension}"),
            (None, Some(version)) => write!(f, "SPIR-V {version}"),
            (None, None) => match self.lack.forbidden {
                Some(capability) => write!(f, "the capability {}, which the device lacks", capability.name()),
                None => f.write_str("the Shader capability"),
            },
        }
    }
}

impl std::error::Error for Unmet {}
