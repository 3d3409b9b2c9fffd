//! Classes of values that must have one type, each of which takes its best evidence.

use std::fmt::Debug;
use std::marker::PhantomData;

use ena::unify::{InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};

use crate::Type;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Class(pub u32);

/// Of two pieces of evidence, that of the greater `Rank` wins, or else the earlier.
pub struct Classes<Rank: Ord + Copy + Debug>(InPlaceUnificationTable<Key<Rank>>);

impl<Rank: Ord + Copy + Debug> Default for Classes<Rank> {
    fn default() -> Self {
        Self(InPlaceUnificationTable::new())
    }
}

impl<Rank: Ord + Copy + Debug> Classes<Rank> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Adds classes that have no evidence, and gives the number of the first.
    pub fn add(&mut self, count: usize) -> u32 {
        let first = self.0.len() as u32;
        self.0.reserve(count);
        (0..count).for_each(|_| _ = self.0.new_key(Evidence(None)));
        first
    }

    pub fn join(&mut self, first: Class, second: Class) {
        self.0.union(Key::from_index(first.0), Key::from_index(second.0));
    }

    pub fn suggest(&mut self, class: Class, rank: Rank, ty: Type) {
        self.0.union_value(Key::from_index(class.0), Evidence(Some((rank, ty))));
    }

    pub fn best(&mut self, class: Class) -> Option<(Rank, Type)> {
        self.0.probe_value(Key::from_index(class.0)).0
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
struct Key<Rank>(u32, PhantomData<Rank>);

#[derive(Clone, Copy, Debug)]
struct Evidence<Rank>(Option<(Rank, Type)>);

impl<Rank: Ord + Copy + Debug> UnifyKey for Key<Rank> {
    type Value = Evidence<Rank>;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Self(index, PhantomData)
    }

    fn tag() -> &'static str {
        "Class"
    }
}

impl<Rank: Ord + Copy + Debug> UnifyValue for Evidence<Rank> {
    type Error = NoError;

    fn unify_values(old: &Self, new: &Self) -> Result<Self, NoError> {
        Ok(std::cmp::max_by_key(*new, *old, |evidence| evidence.0.map(|(rank, _)| rank)))
    }
}
