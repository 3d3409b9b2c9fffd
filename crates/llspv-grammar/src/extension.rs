//! Extension names, and sets of extensions.

use crate::Extension;
use crate::bit_set::BitSet;
use crate::generated::tables::EXTENSIONS;
use std::fmt;

/// How far llspv goes with an extension, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Support {
    Implemented,
    /// Clients name it on the command line; input that needs it may be refused.
    Named,
    /// Known only from the grammar, where most such extensions serve shaders.
    Foreign,
}

impl Extension {
    /// The full name, such as `SPV_KHR_linkonce_odr`.
    pub fn name(self) -> &'static str {
        EXTENSIONS[self as usize].0.text()
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let index = EXTENSIONS.binary_search_by_key(&name, |row| row.0.text()).ok()?;
        Some(EXTENSIONS[index].1)
    }

    pub fn support(self) -> Support {
        EXTENSIONS[self as usize].2
    }

    pub fn is_implemented(self) -> bool {
        self.support() == Support::Implemented
    }

    /// Every extension, in order of name.
    pub fn all() -> impl Iterator<Item = Self> {
        EXTENSIONS.iter().map(|row| row.1)
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of extensions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extensions(BitSet<{ EXTENSIONS.len().div_ceil(64) }>);

impl Extensions {
    pub const fn empty() -> Self {
        Self(BitSet::EMPTY)
    }

    pub fn all() -> Self {
        Extension::all().collect()
    }

    #[inline]
    pub fn contains(&self, extension: Extension) -> bool {
        self.0.contains(extension as usize)
    }

    pub fn insert(&mut self, extension: Extension) {
        self.0.insert(extension as usize);
    }

    pub fn remove(&mut self, extension: Extension) {
        self.0.remove(extension as usize);
    }

    /// The members in order of name.
    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::all().filter(move |&extension| self.contains(extension))
    }
}

impl Default for Extensions {
    fn default() -> Self {
        Self::empty()
    }
}

impl FromIterator<Extension> for Extensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        let mut set = Self::empty();
        extensions.into_iter().for_each(|extension| set.insert(extension));
        set
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
