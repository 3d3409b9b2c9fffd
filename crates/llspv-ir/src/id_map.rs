//! A map whose keys are ids.

use std::marker::PhantomData;

/// It has a slot for each id up to the greatest. Unlike a hash map, it stays quick when it outgrows the cache.
#[derive(Clone)]
pub struct IdMap<Id, T> {
    slots: Vec<Option<T>>,
    id: PhantomData<Id>,
}

impl<Id, T> Default for IdMap<Id, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), id: PhantomData }
    }
}

impl<Id: Into<usize>, T> IdMap<Id, T> {
    #[inline]
    pub fn get(&self, id: Id) -> Option<T>
    where
        T: Copy,
    {
        *self.slots.get(id.into())?
    }

    #[inline]
    pub fn get_ref(&self, id: Id) -> Option<&T> {
        self.slots.get(id.into())?.as_ref()
    }

    #[inline]
    pub fn slot(&mut self, id: Id) -> &mut Option<T> {
        let index = id.into();
        if self.slots.len() <= index {
            self.grow(index);
        }
        &mut self.slots[index]
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.slots.resize_with(index + 1 + index / 8, || None);
    }

    /// Gives back the value that was there.
    #[inline]
    pub fn insert(&mut self, id: Id, value: T) -> Option<T> {
        self.slot(id).replace(value)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().flatten()
    }
}

impl<Id: Into<usize>, T> FromIterator<(Id, T)> for IdMap<Id, T> {
    fn from_iter<Pairs: IntoIterator<Item = (Id, T)>>(pairs: Pairs) -> Self {
        let mut map = Self::default();
        pairs.into_iter().for_each(|(id, value)| _ = map.insert(id, value));
        map
    }
}

impl<Id: From<usize>, T> IdMap<Id, T> {
    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index.into(), slot.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Id, &mut T)> {
        self.slots.iter_mut().enumerate().filter_map(|(index, slot)| Some((index.into(), slot.as_mut()?)))
    }
}
