//! The work-items of a launch.

use std::array;

use llspv::emulation::layout;

/// A dimension that is not used has offset 0 and sizes 1. No offset and size together pass `usize::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NdRange {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    /// None is zero.
    pub local: Option<[usize; 3]>,
}

fn padded(sizes: &[usize], filler: usize) -> [usize; 3] {
    array::from_fn(|index| sizes.get(index).copied().unwrap_or(filler))
}

impl NdRange {
    pub const SINGLE: Self = Self { dimensions: 1, offset: [0; 3], global: [1; 3], local: Some([1; 3]) };

    /// Gives `None` for what is no range.
    pub fn new(offset: &[usize], global: &[usize], local: Option<&[usize]>) -> Option<Self> {
        let is_valid = (1..=3).contains(&global.len())
            && offset.iter().zip(global).all(|(offset, &size)| offset.checked_add(size).is_some())
            && local.is_none_or(|sizes| !sizes.contains(&0));
        is_valid.then(|| Self {
            dimensions: global.len(),
            offset: padded(offset, 0),
            global: padded(global, 1),
            local: local.map(|sizes| padded(sizes, 1)),
        })
    }

    /// As a kernel wrote it, with local sizes of zero where it gave none.
    pub fn from_layout(dimensions: u32, range: &layout::Range) -> Option<Self> {
        let used = |sizes: &[u64; 3]| -> Option<Vec<usize>> {
            sizes.get(..dimensions as usize)?.iter().map(|&size| size.try_into().ok()).collect()
        };
        let mut local = used(&range.local)?;
        let has_local = local.iter().any(|&size| size != 0);
        local.iter_mut().for_each(|size| *size = (*size).max(1));
        Self::new(&used(&range.offset)?, &used(&range.global)?, has_local.then_some(&local))
    }

    pub fn to_layout(self) -> layout::Range {
        let [offset, global, local] =
            [self.offset, self.global, self.local.unwrap_or_default()].map(|it| it.map(|size| size as u64));
        layout::Range { offset, global, local }
    }

    pub fn is_empty(&self) -> bool {
        self.global.contains(&0)
    }

    /// The work-items of a whole group, or 1 if the driver chooses.
    pub fn group_size(&self) -> usize {
        self.local.into_iter().flatten().fold(1, usize::saturating_mul)
    }

    /// The size of the last, short group in each dimension.
    fn remainders(&self) -> [usize; 3] {
        array::from_fn(|index| self.local.map_or(0, |local| self.global[index] % local[index]))
    }

    pub fn is_uneven(&self) -> bool {
        self.remainders() != [0; 3]
    }

    /// Up to eight ranges, each with groups of one size, that together have the same work-items in the same groups.
    pub fn pieces(self) -> impl Iterator<Item = Self> {
        let remainders = self.remainders();
        let piece = move |short_dimensions: u8| {
            let mut piece = self;
            for (index, remainder) in remainders.into_iter().enumerate() {
                piece.global[index] -= remainder;
                if short_dimensions >> index & 1 == 1 {
                    piece.offset[index] += piece.global[index];
                    piece.global[index] = remainder;
                    piece.local.iter_mut().for_each(|local| local[index] = remainder);
                }
            }
            piece
        };
        (0..8).map(piece).filter(|piece| !piece.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each work-item's global id, local id and the size of its group.
    fn work_items(range: NdRange) -> Vec<[[usize; 3]; 3]> {
        let ([width, height, depth], local) = (range.global, range.local.unwrap());
        let item = |number: usize| {
            let at = [number % width, number / width % height, number / width / height];
            let local_id = array::from_fn(|d| at[d] % local[d]);
            let size = array::from_fn(|d| local[d].min(range.global[d] - (at[d] - local_id[d])));
            [array::from_fn(|d| range.offset[d] + at[d]), local_id, size]
        };
        (0..width * height * depth).map(item).collect()
    }

    #[test]
    fn pieces_are_even_and_have_the_work_items_of_the_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let dimensions = random.usize(1..=3);
            let mut sizes = |least| Vec::from_iter((0..dimensions).map(|_| random.usize(least..7)));
            let whole = NdRange::new(&sizes(0), &sizes(0), Some(&sizes(1))).unwrap();
            assert!(!whole.pieces().any(|piece| piece.is_uneven()));
            let (mut found, mut wanted) =
                (Vec::from_iter(whole.pieces().flat_map(work_items)), work_items(whole));
            found.sort();
            wanted.sort();
            assert_eq!(found, wanted, "{whole:?}");
        }
    }
}
