//! The parts of a module, as they fill.

use std::borrow::Cow;

use llspv_grammar::bytes_of;

/// In the order that the specification gives them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Header,
    Capabilities,
    Setup,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    AliasScopes,
    Annotations,
    Declarations,
    Debug,
    Imports,
    Functions,
}

#[derive(Default)]
pub struct Sections {
    bytes: [Vec<u8>; Section::Functions as usize + 1],
    kept: Vec<Kept>,
}

/// A function's words, left in the buffer that its thread wrote them to rather than copied into the section.
struct Kept {
    words: Vec<u32>,
    /// How many bytes of its section come before it.
    place: usize,
}

impl Sections {
    #[inline]
    pub fn push(&mut self, section: Section, words: &[u32]) {
        self.bytes[section as usize].extend_from_slice(&bytes_of(words));
    }

    pub fn push_function(&mut self, words: Vec<u32>) {
        self.kept.push(Kept { words, place: self.bytes[Section::Functions as usize].len() });
    }

    pub fn size(&self) -> usize {
        let kept = self.kept.iter().map(|kept| size_of_val(&*kept.words));
        self.bytes.iter().map(Vec::len).chain(kept).sum()
    }

    /// The whole module, a piece at a time.
    pub fn pieces(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let [earlier @ .., functions] = &self.bytes;
        let mut done = 0;
        let with_kept = self.kept.iter().flat_map(move |&Kept { ref words, place }| {
            [functions[std::mem::replace(&mut done, place)..place].into(), bytes_of(words)]
        });
        let rest = &functions[self.kept.last().map_or(0, |kept| kept.place)..];
        earlier.iter().map(Cow::from).chain(with_kept).chain([rest.into()])
    }
}
