//! The seeds that a test of random programs runs.

use std::env;
use std::ops::Range;

use anyhow::{Context, Result};

/// The range in `LLSPV_SEEDS`, or else `default`.
pub fn chosen(default: Range<u64>) -> Result<Range<u64>> {
    let Ok(text) = env::var("LLSPV_SEEDS") else { return Ok(default) };
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.with_context(|| format!("LLSPV_SEEDS is `{text}`, and must be a range such as 0..5000"))
}

/// The seeds in order, at most `size` at a time.
pub fn batches(seeds: &Range<u64>, size: usize) -> impl Iterator<Item = Range<u64>> + use<> {
    let end = seeds.end;
    seeds.clone().step_by(size).map(move |first| first..end.min(first.saturating_add(size as u64)))
}
