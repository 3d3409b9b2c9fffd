//! The builtins of OpenCL C, to and from operations.
//!
//! [`table`] gives each name its operation and its [`Shape`](shape::Shape), which says how the call's arguments and the
//! operation's operands make each other. A shape has two functions, side by side: one lowers a
//! [`Call`](crate::calls::Call) and one spells an [`Operation`](crate::calls::Operation). Either gives `None`, before it builds anything with an effect,
//! if the types are not the builtin's.

pub(crate) mod atomics;
mod barriers;
mod conversions;
mod dot_products;
pub(crate) mod form;
mod groups;
pub(crate) mod images;
pub(crate) mod memory;
pub(crate) mod memory_model;
pub(crate) mod ranges;
mod relations;
pub(crate) mod row;
mod samplers;
pub(crate) mod shape;
pub(crate) mod table;
mod vector_memory;
pub(crate) mod work_items;

pub(crate) use conversions::{Modifiers, spell_vector_cast};
