//! SPIR-V's imports of `llvm.*` functions, which a producer left as they were in its release of LLVM.

use llspv_ir::{Error, Module, Result};

use super::Recogniser;

/// Turns the calls of known intrinsics into operations. The verifier then checks their types, and the writers
/// give them the form of the release that they write for.
pub fn recognise_imported_intrinsics(module: &mut Module) -> Result<()> {
    if !module.live_functions().any(|(id, _)| module.function_name(id).starts_with(b"llvm.")) {
        return Ok(());
    }
    let recogniser = Recogniser::new(module);
    module.for_each_body(|module, _, body| {
        recogniser.convert(module, body, &mut Vec::new());
        Ok(())
    })?;
    recogniser.remove_declarations(module, &[]);
    let in_bodies = module.bodies().flat_map(|(_, body)| {
        body.insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_const())
    });
    let in_constants = (0..module.constant_count()).flat_map(|it| module.constant_parts(it.into())).copied();
    let in_variables = module.live_globals().filter_map(|(_, global)| global.initializer);
    let mut used = in_bodies.chain(in_constants).chain(in_variables).filter_map(|it| module.as_function(it));
    match used.find(|&id| module.functions[id].removed) {
        Some(id) => {
            let message =
                format!("the import {:?} is not called as that intrinsic is", module.function_name(id));
            Err(Error::invalid(message).at(module.functions[id].pos))
        }
        None => Ok(()),
    }
}
