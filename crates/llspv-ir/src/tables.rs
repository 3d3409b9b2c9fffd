//! Typed ids, and the tables that grow through a shared reference.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::{Mutex, PoisonError};

use bstr::{BStr, ByteSlice};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Defines a 32-bit id whose `Option` is 32 bits too.
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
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

/// An append-only table. Entries never move, so references to them outlive later pushes.
pub struct Table<Id, T> {
    items: boxcar::Vec<T>,
    id: PhantomData<Id>,
}

impl<Id, T> Default for Table<Id, T> {
    fn default() -> Self {
        Self { items: boxcar::Vec::new(), id: PhantomData }
    }
}

impl<Id: From<usize> + Into<usize>, T> Table<Id, T> {
    pub fn push(&self, item: T) -> Id {
        self.items.push(item).into()
    }

    /// Adds an entry that needs to know its own id.
    pub(crate) fn push_with(&self, make: impl FnOnce(Id) -> T) -> Id {
        self.items.push_with(|index| make(index.into())).into()
    }

    pub fn len(&self) -> usize {
        self.items.count()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The ids of the entries that exist now.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<Id, T> {
        (0..self.len()).map(Id::from)
    }
}

impl<Id: Into<usize>, T> Index<Id> for Table<Id, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        &self.items[id.into()]
    }
}

impl<Id: Into<usize>, T> IndexMut<Id> for Table<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.items.get_mut(id.into()).expect("an id comes from its table")
    }
}

/// A [`Table`] in which equal entries share an id.
pub(crate) struct Interner<Id, T> {
    pub(crate) table: Table<Id, T>,
    /// Each id with its entry's hash, so that growing never hashes an entry again.
    known: Mutex<HashTable<(Id, u64)>>,
}

impl<Id, T> Default for Interner<Id, T> {
    fn default() -> Self {
        Self { table: Table::default(), known: Mutex::default() }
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
    fn intern_by<K: Hash>(&self, key: K, matches: impl Fn(&K, &T) -> bool, own: impl FnOnce(K) -> T) -> Id {
        let hash = FxBuildHasher.hash_one(&key);
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(id, _)) = known.find(hash, |&(id, _)| matches(&key, &self.table[id])) {
            return id;
        }
        let id = self.table.push(own(key));
        known.insert_unique(hash, (id, hash), |&(_, hash)| hash);
        id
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
pub struct Strings(Interner<Symbol, Box<[u8]>>);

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
