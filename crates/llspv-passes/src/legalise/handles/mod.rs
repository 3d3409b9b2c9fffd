//! Images, samplers, events and pipes, with which SPIR-V allows less than with a pointer.

pub mod casts;
pub mod nulls;
pub mod sampled_images;
