//! Types as messages show them.

use std::fmt::{self, Display, Formatter};

use crate::{AddressSpace, Module, Type, TypeKind};

/// How many levels and members of a type a message shows. The whole can be exponentially long.
const DEPTH: u8 = 4;
const MEMBERS: usize = 8;

impl Module {
    /// A type in LLVM's notation, shortened if it is large.
    pub fn show(&self, ty: Type) -> impl Display {
        Shown { module: self, ty, depth: DEPTH }
    }
}

struct Shown<'a> {
    module: &'a Module,
    ty: Type,
    depth: u8,
}

impl Shown<'_> {
    fn part(&self, ty: Type) -> Self {
        Self { ty, depth: self.depth - 1, ..*self }
    }

    fn list(&self, types: &[Type]) -> impl Display {
        fmt::from_fn(move |f| {
            for (index, &ty) in types.iter().take(MEMBERS).enumerate() {
                write!(f, "{}{}", if index == 0 { "" } else { ", " }, self.part(ty))?;
            }
            f.write_str(if types.len() > MEMBERS { ", …" } else { "" })
        })
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Module { strings, types, typed_pointers, .. } = self.module;
        match &types[self.ty] {
            _ if self.depth == 0 => f.write_str("…"),
            TypeKind::Void => f.write_str("void"),
            TypeKind::Label => f.write_str("label"),
            TypeKind::Metadata => f.write_str("metadata"),
            TypeKind::Token => f.write_str("token"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float(kind) => f.write_str(kind.keyword()),
            TypeKind::Pointer { space, pointee } => {
                let space = fmt::from_fn(|f| match *space {
                    AddressSpace::PRIVATE => Ok(()),
                    AddressSpace(number) => write!(f, " addrspace({number})"),
                });
                if *typed_pointers {
                    write!(f, "{}{space}*", self.part(*pointee))
                } else {
                    write!(f, "ptr{space}")
                }
            }
            TypeKind::Vector { element, len } => write!(f, "<{len} x {}>", self.part(*element)),
            TypeKind::Array { element, len } => write!(f, "[{len} x {}]", self.part(*element)),
            TypeKind::Struct(made) => match made.name.map(|name| &strings[name]) {
                Some(name) if !name.is_empty() => write!(f, "%{name}"),
                _ if made.is_packed() => write!(f, "<{{ {} }}>", self.list(made.members())),
                _ => write!(f, "{{ {} }}", self.list(made.members())),
            },
            TypeKind::Function(signature) => {
                write!(f, "{} ({})", self.part(signature.result), self.list(&signature.params))
            }
            TypeKind::Target(target) => write!(f, "target(\"{}\")", &strings[target.name]),
        }
    }
}
