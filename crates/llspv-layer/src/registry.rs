//! What the layer knows of the application's objects, by their handles.
//!
//! An entry owns one reference to the driver's object, and counts the application's itself. So it is gone before the driver
//! can give its handle to another object.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::driver::Object;

pub struct Registry<H, T>(RwLock<FxHashMap<H, Entry<T>>>);

struct Entry<T> {
    references: u32,
    value: Arc<T>,
}

/// A reference that counts as the application's do, for an object that it may yet be shown again.
pub struct Held<H: Object, T: 'static> {
    registry: &'static Registry<H, T>,
    handle: H,
    value: Arc<T>,
}

impl<H: Object, T> Registry<H, T> {
    pub const fn new() -> Self {
        Self(RwLock::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    /// The application gets the first reference.
    pub fn insert(&self, handle: H, value: T) -> H {
        self.0.write().insert(handle, Entry { references: 1, value: Arc::new(value) });
        handle
    }

    pub fn get(&self, handle: H) -> Option<Arc<T>> {
        self.0.read().get(&handle).map(|entry| entry.value.clone())
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        self.0.read().values().map(|entry| entry.value.clone()).collect()
    }

    pub fn references(&self, handle: H) -> u32 {
        self.0.read().get(&handle).map_or(0, |entry| entry.references)
    }

    /// Gives `None` if the handle is not here.
    pub fn retain(&self, handle: H) -> Option<Arc<T>> {
        let mut entries = self.0.write();
        let entry = entries.get_mut(&handle)?;
        entry.references += 1;
        Some(entry.value.clone())
    }

    /// Gives the value, so that dropping it, which may release others, happens outside the lock.
    pub fn release(&self, handle: H) -> Option<Arc<T>> {
        let mut entries = self.0.write();
        let entry = entries.get_mut(&handle)?;
        entry.references -= 1;
        match entry.references {
            0 => entries.remove(&handle).map(|entry| entry.value),
            _ => Some(entry.value.clone()),
        }
    }

    pub fn hold(&'static self, handle: H) -> Option<Held<H, T>> {
        self.retain(handle).map(|value| Held { registry: self, handle, value })
    }
}

impl<H: Object, T> Clone for Held<H, T> {
    fn clone(&self) -> Self {
        self.registry.retain(self.handle);
        Self { value: self.value.clone(), ..*self }
    }
}

impl<H: Object, T> Deref for Held<H, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<H: Object, T> Drop for Held<H, T> {
    fn drop(&mut self) {
        self.registry.release(self.handle);
    }
}
