//! Turns calls that take a block into `OpEnqueueKernel` and the kernel queries, and calls of a block into
//! direct calls.

use llspv_grammar::{Extension, Profile, SourceLanguage};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{Body, Edit, FuncId, Inst, Module, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::block::EntryPoints;
use super::calls::{Callee, Callees, sort_operands};
use super::operands::Writer;
use super::sites::{Site, Survey};
use super::{addresses, is_block_function};
use crate::values::BuilderExt;

/// How `OpEnqueueKernel` takes ND Range and Local Size.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum EnqueueOperands {
    /// As pointers, which is what drivers run.
    #[default]
    Pointers,
    /// As values, which is what the specification says.
    Values,
}

/// The first version with blocks, as `OpSource` writes it.
const OPENCL_C_2_0: u32 = 200_000;

pub fn recognise(module: &mut Module, profile: Profile, form: EnqueueOperands) -> Result<()> {
    let declarations = module.live_functions().filter(|(_, function)| function.is_declaration());
    let callees: Callees =
        declarations.filter_map(|(id, _)| Some((id, Callee::named(module.function_name(id))?))).collect();
    let mut block_functions: FxHashSet<FuncId> =
        module.bodies().map(|(id, _)| id).filter(|&id| is_block_function(module, id)).collect();
    if callees.is_empty() && block_functions.is_empty() {
        return Ok(());
    }
    let mut entry_points = EntryPoints::new(module);
    for id in module.functions.ids() {
        module.with_body(id, |module, body| {
            let Survey { sites, direct_calls } = Survey::of(module, body, &callees, &mut block_functions)?;
            for (call, callee) in direct_calls {
                body.operands_mut(call)[0] = module.functions[callee].address().into();
            }
            let mut ready = FxHashMap::default();
            for (call, mut site) in sites {
                site.prepare(module, body, &mut entry_points).map_err(|error| error.at(body[call].pos))?;
                ready.insert(call, site);
            }
            if !ready.is_empty() {
                // Intel's runtime links its support for blocks only into a module that names its language.
                module.spirv.source.get_or_insert((SourceLanguage::OpenCL_C, OPENCL_C_2_0));
            }
            replace_calls(module, body, &callees, &ready, form)
        })?;
    }
    // An indirect call that is left may be of a block.
    let has_indirect_call = || {
        let calls = CallGraph::new(module);
        module.functions.ids().any(|id| calls.has_indirect_call(id))
    };
    let keep_callable = profile.allows(Extension::IntelFunctionPointers)
        || (profile.permits(Extension::IntelFunctionPointers) && has_indirect_call());
    addresses::remove(module, &block_functions, keep_callable)
}

fn replace_calls(
    module: &Module,
    body: &mut Body,
    callees: &Callees,
    sites: &FxHashMap<Inst, Site>,
    form: EnqueueOperands,
) -> Result<()> {
    let callee = |body: &Body, inst| callees.get(&body.callee(module, inst)?).copied();
    if !body.insts().any(|inst| callee(body, inst).is_some()) {
        return Ok(());
    }
    body.rewrite(module, |builder, inst| {
        let Some(callee) = callee(builder.body, inst) else { return Ok(Edit::Keep) };
        let (operands, ty) = (builder.operands(inst), builder.body[inst].ty);
        let passes_on = |pointer| module.types.is_pointer(ty) && builder.is_pointer(pointer);
        Ok(Edit::Replace(match (callee, &operands[1..]) {
            (Callee::Site(opcode, generation), _) => {
                let arguments = sort_operands(module, builder.body, &operands[1..], opcode, generation)?;
                Writer { builder, opcode, form, site: &sites[&inst] }.write(&arguments, ty)?
            }
            // With its function known wherever it is used, a SPIR 2.0 block is only its context.
            (Callee::Bind, &[_, _, _, context]) | (Callee::ContextOfBlock, &[context])
                if passes_on(context) =>
            {
                builder.move_to_space(context, module.types.space(ty).unwrap_or_default())
            }
            (Callee::InvokeOfBlock, &[block]) if passes_on(block) => builder.undef(ty),
            _ => return Ok(Edit::Keep),
        }))
    })
}
