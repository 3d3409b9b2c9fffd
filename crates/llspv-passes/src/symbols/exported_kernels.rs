//! Lets other modules call a kernel.
//!
//! An entry point can be neither called nor exported. So the kernel becomes an exported function, and a new entry point
//! of the same name calls it. Drivers know this pair from `llvm-spirv`, and make one kernel of it again.
//!
//! ```text
//! define spir_kernel void @k(…) { … }      define spir_func void @k(…) { … }
//!                                          define spir_kernel void @k(…) { call void @k(…) }
//! ```

use llspv_ir::wrappers::forwarding_body;
use llspv_ir::{CallingConvention, FuncId, Kinds, Linkage, Module, Op, Result, Symbol};
use rustc_hash::FxHashSet;

use crate::legalise::functions::many_parameters::MOST_PARAMETERS;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "exported-kernels", needs: Invariants::NO_CALLED_KERNELS, leaves: Invariants::NONE, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let enqueued = enqueued_kernels(module);
    let is_exported = |&id: &FuncId| {
        let function = &module.functions[id];
        // A module that calls a kernel of any other linkage has its own copy.
        function.is_kernel()
            && function.linkage == Linkage::External
            && function.name != Symbol::EMPTY
            // An import of it would take its last parameters in a struct (see `many_parameters`), but drivers want
            // the function and its entry point to have one signature.
            && module.signature(id).params.len() <= MOST_PARAMETERS
            && !enqueued.contains(&id)
    };
    for id in module.bodies().map(|(id, _)| id).filter(is_exported).collect::<Vec<_>>() {
        module.functions[id].convention = CallingConvention::Function;
        module.functions[id].is_wrapped_kernel = true;
        let modes = std::mem::take(&mut module.functions[id].modes);
        let function = &module.functions[id];
        let entry = module.add_function(function.name, function.ty(), function.attributes);
        let kept = (function.decorations.clone(), function.param_decorations.clone(), function.pos);
        let body = forwarding_body(module, id);
        module.set_body(entry, body);
        let entry = &mut module.functions[entry];
        (entry.convention, entry.modes) = (CallingConvention::Kernel, modes);
        (entry.decorations, entry.param_decorations, entry.pos) = kept;
    }
    Ok(Changed::Yes)
}

/// The kernels that run blocks for `enqueue_kernel`. No other module can call them.
fn enqueued_kernels(module: &Module) -> FxHashSet<FuncId> {
    let mut kernels = FxHashSet::default();
    for (_, body) in module.bodies().filter(|(_, body)| body.may_have(Kinds::SPIRV, Op::is_of_enqueue)) {
        let operands =
            body.insts().filter(|&inst| body[inst].op.is_of_enqueue()).flat_map(|inst| body.operands(inst));
        kernels.extend(operands.filter_map(|operand| module.as_function(operand.as_const()?)));
    }
    kernels
}
