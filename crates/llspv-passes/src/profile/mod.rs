//! Chooses between forms by what the profile allows.

pub mod last_resorts;
