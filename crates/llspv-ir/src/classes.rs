//! Classes of values that must have one type, each of which takes its best evidence.

use petgraph::unionfind::UnionFind;

use crate::Type;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Class(pub u32);

/// Of two pieces of evidence, that of the greater `Rank` wins, or else the earlier.
pub struct Classes<Rank> {
    sets: UnionFind<u32>,
    /// That of a class is at its representative.
    evidence: Vec<Option<(Rank, Type)>>,
}

impl<Rank: Ord + Copy> Default for Classes<Rank> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<Rank: Ord + Copy> Classes<Rank> {
    /// So many classes, with no evidence.
    pub fn new(count: usize) -> Self {
        Self { sets: UnionFind::new(count), evidence: vec![None; count] }
    }

    pub fn count(&self) -> usize {
        self.evidence.len()
    }

    /// Adds classes that have no evidence, and gives the number of the first.
    pub fn add(&mut self, count: usize) -> u32 {
        let first = self.count();
        (0..count).for_each(|_| _ = self.sets.new_set());
        self.evidence.resize(first + count, None);
        first as u32
    }

    pub fn join(&mut self, first: Class, second: Class) {
        if let Some((rank, ty)) = self.best(second) {
            self.suggest(first, rank, ty);
        }
        let evidence = self.best(first);
        self.sets.union(first.0, second.0);
        *self.evidence_mut(first) = evidence;
    }

    #[inline(always)]
    pub fn suggest(&mut self, class: Class, rank: Rank, ty: Type) {
        let evidence = self.evidence_mut(class);
        if evidence.is_none_or(|(best, _)| rank > best) {
            *evidence = Some((rank, ty));
        }
    }

    #[inline]
    pub fn best(&mut self, class: Class) -> Option<(Rank, Type)> {
        *self.evidence_mut(class)
    }

    #[inline]
    fn evidence_mut(&mut self, class: Class) -> &mut Option<(Rank, Type)> {
        &mut self.evidence[self.sets.find_mut(class.0) as usize]
    }
}
