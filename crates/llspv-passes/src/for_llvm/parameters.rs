//! Refuses the parameters that SPIR-V allows and LLVM does not: an opaque struct, or a `byval` of 4 GiB or more. It
//! runs after builtins have become calls, since that step declares functions of its own.

use llspv_ir::{Error, FuncId, Module, Result, ValueFlags};

/// What LLVM can copy for a call.
const LARGEST_BY_VALUE: u64 = u32::MAX as u64;

pub fn check(module: &Module) -> Result<()> {
    module
        .live_functions()
        .try_for_each(|(id, _)| check_function(module, id).map_err(|error| module.blame(id, error)))
}

fn check_function(module: &Module, id: FuncId) -> Result<()> {
    let is_opaque = |&ty: &_| module.types.is_opaque(ty);
    let attributes = module.attributes(module.functions[id].attributes).params.iter();
    let mut copied =
        attributes.filter(|it| it.flags.contains(ValueFlags::BY_VALUE)).filter_map(|it| it.pointee);
    let opaque = module.signature(id).params.iter().copied().find(is_opaque);
    match opaque.or_else(|| copied.find(|&ty| module.size_of(ty) > LARGEST_BY_VALUE)) {
        Some(ty) => {
            Err(Error::unsupported(format_args!("`{}` cannot be passed by value in LLVM", module.show(ty)))
                .with_hint("pass a pointer to it"))
        }
        None => Ok(()),
    }
}
