//! Device-side enqueue: `enqueue_kernel`, the kernel queries, and the blocks that they take.
//!
//! A front end turns a block into an invoke function and a literal that holds its captures. SPIR-V has no
//! function pointers, so both must be found from the arguments of a call, whatever an optimiser has done to
//! them. [`calls`] knows each generation's arguments, [`sites`] traces them, [`block`] makes an
//! entry point and a literal of what it finds, and [`operands`] writes the instruction. [`forward`] runs those
//! steps, and [`reverse`] writes calls again.
//!
//! In the canonical form ND Range and Local Size are pointers, and a literal still holds its function's address.

mod block;
mod calls;
mod forward;
mod operands;
mod reverse;
mod sites;

pub use block::is_block_function;
pub use forward::recognise;
pub use reverse::{CallForm, check_lifted, spell};
