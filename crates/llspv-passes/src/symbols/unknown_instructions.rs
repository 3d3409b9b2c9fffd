//! Refuses a call of a `__spirv_*` function that became no instruction, and that nothing defines. A driver would only fail
//! to link it.
//!
//! ```text
//! %r = call float @__spirv_IAdd(float %a, float %b)          error
//! ```

use llspv_ir::{Error, FuncId, Module, Remedy, Result};
use llspv_opencl::mangle::plain_name;
use rustc_hash::FxHashMap;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "unknown-instructions", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const PREFIX: &str = "__spirv_";

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let module = &*module;
    let refused_name = |id: FuncId| {
        let symbol = module.function_name(id);
        let name = str::from_utf8(plain_name(symbol)?).ok().filter(|name| name.starts_with(PREFIX))?;
        let allows = |prefix: &String| name.starts_with(prefix) || symbol == prefix;
        (!session.options.allowed_intrinsics.iter().any(allows)).then_some((id, name))
    };
    let imports = module.live_functions().filter(|(_, function)| function.is_declaration());
    let refused: FxHashMap<FuncId, &str> = imports.filter_map(|(id, _)| refused_name(id)).collect();
    for (id, body) in module.bodies().take_while(|_| !refused.is_empty()) {
        for inst in body.insts() {
            let Some(callee) = body.callee_through_casts(module, inst) else { continue };
            let Some(name) = refused.get(&callee) else { continue };
            let error = if llspv_opencl::names_instruction(&name[PREFIX.len()..]) {
                let ty = module.show(module.functions[callee].ty());
                Error::unsupported(format_args!(
                    "`{name}` cannot have the type `{ty}`, or cannot take these operands"
                ))
            } else {
                Error::unsupported(format_args!("`{name}` names no instruction that llspv knows"))
            };
            return Err(
                module.blame(id, error.with_remedy(Remedy::AllowUnknownInstructions).at(body[inst].pos))
            );
        }
    }
    Ok(Changed::No)
}
