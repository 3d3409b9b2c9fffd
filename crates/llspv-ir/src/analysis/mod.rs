//! The analyses that passes share. Each is conservative: where it cannot tell, it gives the answer that permits least.

mod call_graph;
mod derivations;
mod effects;
mod holders;
mod loops;
mod pointers;
mod reachable;

pub use call_graph::CallGraph;
pub use derivations::{Derivations, pointer_operands};
pub use effects::{PointerUse, pointer_use};
pub use holders::Holders;
pub use loops::{Cycles, IrreducibleCycle, Loops};
pub use pointers::{Place, PointerTracer};
pub use reachable::{Reachable, Roots};
