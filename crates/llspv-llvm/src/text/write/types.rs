//! Types as text.

use llspv_ir::{Module, Type};

/// A type as LLVM writes it, for a message.
pub fn print_type(module: &Module, ty: Type) -> String {
    module.show(ty).to_string()
}
