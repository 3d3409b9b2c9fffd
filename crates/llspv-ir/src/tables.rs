//! Typed ids, and the tables that grow through a shared reference.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::{Mutex, PoisonError};

use bstr::{BStr, ByteSlice};
use hashbrown::HashTable;

use crate::NearHash;

/// Defines a 32-bit id whose `Option` is 32 bits too.
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub const fn new(index: usize) -> Self {
                // Without saturating, the optimiser sees that `index` undoes this.
                match std::num::NonZeroU32::new((index as u32).wrapping_add(1)) {
                    Some(id) => Self(id),
                    None => Self(std::num::NonZeroU32::MAX),
                }
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self::new(index)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> usize {
                id.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}#{}", stringify!($name), self.index())
            }
        }
    };
}
pub(crate) use define_id;

/// An append-only table. Adding an entry moves no other, so references to them outlive later pushes.
pub struct Table<Id, T> {
    /// What was there at the last [`settle`](Self::settle), where it is quickest to reach.
    settled: Vec<T>,
    recent: boxcar::Vec<T>,
    id: PhantomData<Id>,
}

impl<Id, T> Default for Table<Id, T> {
    fn default() -> Self {
        Self { settled: Vec::new(), recent: boxcar::Vec::new(), id: PhantomData }
    }
}

impl<Id: From<usize> + Into<usize>, T> Table<Id, T> {
    pub fn push(&self, item: T) -> Id {
        (self.settled.len() + self.recent.push(item)).into()
    }

    /// Adds an entry that needs to know its own id.
    pub(crate) fn push_with(&self, make: impl FnOnce(Id) -> T) -> Id {
        let id = |index: usize| Id::from(self.settled.len() + index);
        id(self.recent.push_with(|index| make(id(index))))
    }

    pub fn len(&self) -> usize {
        self.settled.len() + self.recent.count()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The ids of the entries that exist now.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<Id, T> {
        (0..self.len()).map(Id::from)
    }

    /// The entries from `first` on.
    pub(crate) fn tail_mut(&mut self, first: usize) -> &mut [T] {
        self.settle();
        &mut self.settled[first..]
    }

    pub(crate) fn settle(&mut self) {
        if !self.recent.is_empty() {
            self.settled.reserve(self.recent.count());
            self.settled.extend(std::mem::take(&mut self.recent));
        }
    }
}

impl<Id, T> Table<Id, T> {
    #[cold]
    #[inline(never)]
    fn recent(&self, index: usize) -> &T {
        &self.recent[index - self.settled.len()]
    }
}

impl<Id: Into<usize>, T> Index<Id> for Table<Id, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        let index = id.into();
        self.settled.get(index).unwrap_or_else(|| self.recent(index))
    }
}

impl<Id: Into<usize>, T> IndexMut<Id> for Table<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        let index = id.into();
        match index.checked_sub(self.settled.len()) {
            None => &mut self.settled[index],
            Some(index) => self.recent.get_mut(index).expect("an id comes from its table"),
        }
    }
}

/// A [`Table`] in which equal entries share an id.
pub(crate) struct Interner<Id, T> {
    pub(crate) table: Table<Id, T>,
    settled: HashTable<Key>,
    /// Only what is new since the last [`settle`](Self::settle) takes a lock to find.
    recent: Mutex<HashTable<Key>>,
}

/// An entry's index, and enough of its hash that growing never hashes the entry again.
#[derive(Clone, Copy)]
struct Key {
    index: u32,
    hash: u32,
}

impl Key {
    /// The table uses both the lowest bits and the highest.
    #[inline]
    fn spread(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    fn insert_into(self, table: &mut HashTable<Self>) {
        table.insert_unique(Self::spread(self.hash), self, |key| Self::spread(key.hash));
    }
}

impl<Id, T> Default for Interner<Id, T> {
    fn default() -> Self {
        Self { table: Table::default(), settled: HashTable::new(), recent: Mutex::default() }
    }
}

impl<Id: From<usize> + Into<usize> + Copy, T> Interner<Id, T> {
    #[inline]
    pub(crate) fn intern(&self, item: T) -> Id
    where
        T: Hash + Eq,
    {
        self.intern_by(item, |item, stored| item == stored, |item| item)
    }

    /// Interns by a key, which becomes an entry only if it is new.
    #[inline]
    pub(crate) fn intern_by<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        own: impl FnOnce(K) -> T,
    ) -> Id {
        let hash = NearHash::default().hash_one(&key) as u32;
        let id_of = |known: &Key| Id::from(known.index as usize);
        let is_key = |known: &Key| known.hash == hash && matches(&key, &self.table[id_of(known)]);
        if let Some(known) = self.settled.find(Key::spread(hash), is_key) {
            return id_of(known);
        }
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = recent.find(Key::spread(hash), is_key) {
            return id_of(known);
        }
        let id = self.table.push(own(key));
        Key { index: id.into() as u32, hash }.insert_into(&mut recent);
        id
    }

    pub(crate) fn settle(&mut self) {
        self.table.settle();
        let mut other = std::mem::take(self.recent.get_mut().unwrap_or_else(PoisonError::into_inner));
        if other.len() > self.settled.len() {
            std::mem::swap(&mut other, &mut self.settled);
        }
        other.into_iter().for_each(|key| key.insert_into(&mut self.settled));
    }
}

define_id! {
    /// An interned string. LLVM's names and strings are bytes, in no particular encoding.
    Symbol
}

impl Symbol {
    /// The empty string, which is also the name of whatever has none.
    pub const EMPTY: Self = Self::new(0);
}

/// The module's strings.
pub struct Strings(pub(crate) Interner<Symbol, Box<[u8]>>);

impl Default for Strings {
    fn default() -> Self {
        let strings = Self(Interner::default());
        strings.intern("");
        strings
    }
}

impl Strings {
    pub fn intern(&self, text: impl AsRef<[u8]>) -> Symbol {
        self.0.intern_by(text.as_ref(), |text, stored| **text == **stored, Box::from)
    }
}

impl Index<Symbol> for Strings {
    type Output = BStr;

    #[inline]
    fn index(&self, symbol: Symbol) -> &BStr {
        self.0.table[symbol].as_bstr()
    }
}
