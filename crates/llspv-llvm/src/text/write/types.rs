//! Types as text.

use llspv_ir::{Module, Type, TypeKind};

/// A type as LLVM writes it, for a message.
pub fn print_type(module: &Module, ty: Type) -> String {
    print(module, ty, 6)
}

fn print(module: &Module, ty: Type, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return "…".into() };
    let part = |ty| print(module, ty, depth);
    let list = |types: &[Type]| types.iter().take(8).map(|&ty| part(ty)).collect::<Vec<_>>().join(", ");
    match &module.types[ty] {
        TypeKind::Void => "void".into(),
        TypeKind::Label => "label".into(),
        TypeKind::Metadata => "metadata".into(),
        TypeKind::Token => "token".into(),
        TypeKind::Int(bits) => format!("i{bits}"),
        TypeKind::Float(kind) => {
            crate::text::FLOAT_TYPES.iter().filter(|entry| entry.1 == *kind).map(|entry| entry.0).collect()
        }
        TypeKind::Pointer { space, pointee } => {
            let space = if space.0 == 0 { String::new() } else { format!(" addrspace({})", space.0) };
            if module.typed_pointers { format!("{}{space}*", part(*pointee)) } else { format!("ptr{space}") }
        }
        TypeKind::Vector { element, len } => format!("<{len} x {}>", part(*element)),
        TypeKind::Array { element, len } => format!("[{len} x {}]", part(*element)),
        TypeKind::Struct(made) => match made.name {
            Some(name) => format!("%{}", &module.strings[name]),
            None => format!("{{ {} }}", list(made.members())),
        },
        TypeKind::Function(signature) => format!("{} ({})", part(signature.result), list(&signature.params)),
        TypeKind::Target(target) => format!("target(\"{}\")", &module.strings[target.name]),
    }
}
