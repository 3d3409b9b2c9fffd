//! Values of types that SPIR-V lacks, or has fewer operations for.

pub mod aggregates;
pub mod bfloat_arithmetic;
pub mod bfloat_values;
pub mod bitcasts;
pub mod booleans;
pub mod lane_indices;
pub mod odd_integers;
pub mod split;
pub mod vectors;
pub mod wide_arithmetic;
pub mod wide_integers;
