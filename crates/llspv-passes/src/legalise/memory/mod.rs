//! Variables, addresses and accesses.

pub mod address_spaces;
pub mod addresses;
pub mod atomics;
pub mod globals;
pub mod lifetimes;
pub mod loads_and_stores;
pub mod memory_intrinsics;
pub mod placement;
pub mod private_atomics;
pub mod stack;
pub mod stored_form;
