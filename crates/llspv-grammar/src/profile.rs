//! What a module may use. Passes and the emitter ask this, and nothing else, about the consumer.

use crate::bit_set::BitSet;
use crate::device::{Features, SubGroupSizes, Synchronisation, Workarounds};
use crate::generated::tables::ENTRIES;
use crate::{Capability, Extension, Extensions, Opcode, OperandKind, Requirements, Version};

/// What a module is permitted to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub max_version: Version,
    /// The extensions that are used wherever they fit.
    pub allowed: Extensions,
    /// The extensions that are used only where core instructions will not do.
    pub last_resort: Extensions,
    /// The capabilities that the consumer lacks.
    pub forbidden: Capabilities,
    pub features: Features,
    pub workarounds: Workarounds,
    /// What atomic instructions may ask for.
    pub atomics: Synchronisation,
    /// What barriers may ask for.
    pub fences: Synchronisation,
    pub sub_group_sizes: SubGroupSizes,
    /// Whether this describes a device. Otherwise it is what SPIR-V allows, and nothing is checked against OpenCL's rules.
    pub is_for_device: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self::new(Version::LATEST, Extensions::empty())
    }
}

impl Profile {
    pub fn new(max_version: Version, allowed: Extensions) -> Self {
        Self {
            max_version,
            allowed,
            last_resort: Extensions::empty(),
            forbidden: Capabilities::NONE,
            features: Features::all(),
            workarounds: Workarounds::empty(),
            atomics: Synchronisation::ALL,
            fences: Synchronisation::ALL,
            sub_group_sizes: SubGroupSizes::ANY,
            is_for_device: false,
        }
    }

    /// Whether a construct that has no other form may use the extension.
    pub fn permits(&self, extension: Extension) -> bool {
        self.allows(extension) || self.last_resort.contains(extension)
    }

    /// Makes an extension that is a last resort one to use wherever it fits.
    pub fn resort_to(&mut self, extension: Extension) {
        if self.last_resort.contains(extension) {
            self.allowed.insert(extension);
        }
    }

    /// Stops forbidding the capabilities that an extension adds.
    pub fn allow_capabilities_of(&mut self, extension: Extension) {
        for capability in Capabilities::known().filter(|it| it.entry().extensions().contains(&extension)) {
            self.forbidden.remove(capability);
        }
    }

    /// The `supports` family asks whether to choose something over another form, so it leaves the last resorts out.
    fn by_choice(&self) -> Requirements {
        Requirements::new(Self { last_resort: Extensions::empty(), ..*self })
    }

    pub fn allows(&self, extension: Extension) -> bool {
        // The extension for halves builds on the one for floats, and a module declares both.
        self.allowed.contains(extension)
            || (extension == Extension::ExtShaderAtomicFloatAdd
                && self.allowed.contains(Extension::ExtShaderAtomicFloat16Add))
    }

    pub fn has(&self, feature: Features) -> bool {
        self.features.contains(feature)
    }

    pub fn needs(&self, workaround: Workarounds) -> bool {
        self.workarounds.contains(workaround)
    }

    pub fn has_version(&self, version: Version) -> bool {
        version <= self.max_version
    }

    pub fn supports(&self, opcode: Opcode) -> bool {
        self.by_choice().opcode(opcode).is_ok()
    }

    pub fn supports_capability(&self, capability: Capability) -> bool {
        self.by_choice().capability(capability).is_ok()
    }

    pub fn supports_enumerant(&self, kind: OperandKind, word: u32) -> bool {
        self.by_choice().enumerant(kind, word).is_ok()
    }
}

/// A set of capabilities.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Capabilities(BitSet<{ Capabilities::MOST / 64 }>);

impl Capabilities {
    pub const NONE: Self = Self(BitSet::EMPTY);
    /// More than the grammar has.
    const MOST: usize = 512;

    fn index(capability: Capability) -> usize {
        let table = OperandKind::Capability.table();
        table.row(capability as u32).expect("enums and tables come from one grammar")
            - table.entries.range().start
    }

    /// Every capability of the grammar, in numerical order.
    pub fn known() -> impl Iterator<Item = Capability> {
        let rows = OperandKind::Capability.table().entries.range();
        rows.filter_map(|row| Capability::from_word(ENTRIES[row].value()))
    }

    pub fn contains(&self, capability: Capability) -> bool {
        self.0.contains(Self::index(capability))
    }

    pub fn complement(&self) -> Self {
        Self::known().filter(|&capability| !self.contains(capability)).collect()
    }

    pub fn remove(&mut self, capability: Capability) {
        self.0.remove(Self::index(capability));
    }

    pub fn insert(&mut self, capability: Capability) {
        self.0.insert(Self::index(capability));
    }
}

impl FromIterator<Capability> for Capabilities {
    fn from_iter<I: IntoIterator<Item = Capability>>(capabilities: I) -> Self {
        let mut set = Self::NONE;
        capabilities.into_iter().for_each(|capability| set.insert(capability));
        set
    }
}

impl std::fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(Self::known().filter(|&capability| self.contains(capability))).finish()
    }
}
