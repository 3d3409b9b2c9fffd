//! A hash that keeps neighbours together.
//!
//! Inputs count: `%tmp17` is followed by `%tmp18`, and index 17 by index 18. If such keys have neighbouring slots, a
//! table that has outgrown the processor's cache misses once for ten or more of them.

use std::hash::{BuildHasherDefault, Hasher};

use rustc_hash::FxHasher;

pub type NearHash = BuildHasherDefault<NearHasher>;

/// The lowest bits of the last byte or number of a key are not hashed, but added.
const NEAR_BITS: u32 = 4;
/// A table takes the slot from the lowest bits of a hash, and a tag from the highest of its 32 or 64.
const STEP: u64 = 1 | 1 << 25 | 1 << 57;

#[derive(Default)]
pub struct NearHasher {
    earlier: FxHasher,
    last: u64,
}

impl Hasher for NearHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        if let [earlier @ .., last] = bytes {
            self.earlier.write(earlier);
            self.write_u8(*last);
        }
    }

    #[inline]
    fn write_u8(&mut self, number: u8) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.earlier.write_u64(std::mem::replace(&mut self.last, number));
    }

    #[inline]
    fn finish(&self) -> u64 {
        let mut far = self.earlier.clone();
        far.write_u64(self.last >> NEAR_BITS);
        far.finish().wrapping_add(self.last % (1 << NEAR_BITS) * STEP)
    }
}

#[test]
fn only_the_last_digit_leaves_a_name_nearby() {
    use std::hash::BuildHasher;
    let slot = |name: &[u8]| NearHash::default().hash_one(name) as u16;
    assert_eq!(slot(b"tmp19").wrapping_sub(slot(b"tmp10")), 9);
    assert!(
        [&b"tmp20"[..], b"tnp10", b"tmp100"].iter().all(|other| slot(other).abs_diff(slot(b"tmp10")) > 16)
    );
}
