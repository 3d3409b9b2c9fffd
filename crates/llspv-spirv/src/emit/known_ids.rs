//! The ids that the linker has given so far, for the threads that write later functions.
//!
//! A thread that finds an id here writes it, and one that does not leaves a relocation for the linker. The output
//! is the same either way.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use llspv_ir::Module;

use super::linker::Id;
use super::word::Word;

/// Zero stands for no id.
pub struct KnownIds {
    types: Box<[AtomicU32]>,
    constants: Box<[AtomicU32]>,
    opencl_std: AtomicU32,
}

impl KnownIds {
    pub fn new(module: &Module) -> Self {
        let table = |len| (0..len).map(|_| AtomicU32::new(0)).collect();
        Self {
            types: table(module.types.count()),
            constants: table(module.constant_count()),
            opencl_std: AtomicU32::new(0),
        }
    }

    #[inline(always)]
    fn slot(&self, word: Word) -> Option<&AtomicU32> {
        match word {
            Word::Type(ty) => self.types.get(ty.index()),
            Word::Const(constant) => self.constants.get(constant.index()),
            Word::OpenClStd => Some(&self.opencl_std),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn get(&self, word: Word) -> Option<Id> {
        Some(self.slot(word)?.load(Relaxed)).filter(|&id| id != 0)
    }

    pub fn set(&self, word: Word, id: Id) {
        // Storing the same id again would invalidate the cache line for the threads that read it.
        if let Some(slot) = self.slot(word).filter(|slot| slot.load(Relaxed) == 0) {
            slot.store(id, Relaxed);
        }
    }
}
