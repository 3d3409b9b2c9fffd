//! A cache of one fact for each type or constant.

use std::cell::{Cell, RefCell};

use llspv_ir::IdMap;

/// Facts by id, each computed when it is first asked for.
pub struct Memo<T> {
    /// For the ids that there were at the start, which are nearly all that are asked about.
    early: Box<[Cell<Option<T>>]>,
    late: RefCell<IdMap<usize, T>>,
}

impl<T: Copy> Memo<T> {
    pub fn new(count: usize) -> Self {
        Self { early: vec![Cell::new(None); count].into(), late: RefCell::default() }
    }

    #[inline(always)]
    pub fn get_or(&self, index: usize, compute: impl FnOnce() -> T) -> T {
        match self.early.get(index).and_then(Cell::get) {
            Some(known) => known,
            None => self.remember(index, compute),
        }
    }

    #[cold]
    #[inline(never)]
    fn remember(&self, index: usize, compute: impl FnOnce() -> T) -> T {
        let late = index.checked_sub(self.early.len());
        let known = late.and_then(|late| self.late.borrow().get(late));
        let answer = known.unwrap_or_else(compute);
        match late {
            Some(late) => _ = self.late.borrow_mut().insert(late, answer),
            None => self.early[index].set(Some(answer)),
        }
        answer
    }
}
