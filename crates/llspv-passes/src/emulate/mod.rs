//! Lowers what a driver can only be given with help at run time: device-side enqueue, variables that kernels write, and
//! constructors. That help comes from llspv's OpenCL layer, so these passes do nothing unless the module is for it.
//!
//! They add kernels, and hidden parameters to the application's. The [`record`] in the module tells the layer of both,
//! and [`layout`] describes the buffer through which kernels and the layer talk.

pub mod constructors;
pub mod enqueue;
mod hidden;
mod kernels;
pub mod layout;
pub mod record;
pub mod variables;

pub(crate) use kernels::Kernels;
pub use kernels::WRITE_RECORD;
