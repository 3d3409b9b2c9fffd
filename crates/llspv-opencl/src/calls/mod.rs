//! What the code for a builtin works with: a [`Call`] that is to become an operation, or an [`Operation`] that is to
//! become a call of a function from the [`Library`].

mod atomic_order;
mod call;
mod library;
mod operation;
mod style;

pub(crate) use atomic_order::ORDER_BITS;
pub(crate) use call::Call;
pub(crate) use library::{Declarations, Library};
pub(crate) use operation::{Fate, Operation};
pub(crate) use style::{Arg, Args, Class, Style};
