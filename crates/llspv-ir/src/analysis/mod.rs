//! The analyses that passes share. Each is conservative: where it cannot tell, it gives the answer that permits least.

mod call_graph;
mod cycles;
mod derivations;
mod effects;
mod pointers;

pub use call_graph::CallGraph;
pub use cycles::Cycles;
pub use derivations::{Derivations, pointer_operands};
pub use effects::{PointerUse, pointer_use};
pub use pointers::{Place, PointerTracer};
