//! Turns calls that take a block into `OpEnqueueKernel` and the kernel queries, and calls of a block into
//! direct calls.

use llspv_grammar::{Extension, SourceLanguage};
use llspv_ir::{Body, Edit, Error, Inst, Module, Op, Result};
use rustc_hash::FxHashMap;

use super::block::{EntryPoints, is_block_function};
use super::calls::{Callee, Callees, sort_operands};
use super::operands::Writer;
use super::sites::{BlockUses, Site};

/// The first version with blocks, as `OpSource` writes it.
const OPENCL_C_2_0: u32 = 200_000;

pub fn recognise(module: &mut Module) -> Result<()> {
    let declarations = module.live_functions().filter(|(_, function)| function.is_declaration());
    let callees: Callees =
        declarations.filter_map(|(id, _)| Some((id, Callee::named(module.function_name(id))?))).collect();
    if callees.is_empty() && !module.bodies().any(|(id, _)| is_block_function(module, id)) {
        return Ok(());
    }
    let mut entry_points = EntryPoints::new(module);
    for id in module.functions.ids() {
        module.with_body(id, |module, body| {
            let BlockUses { sites, direct_calls } = BlockUses::of(module, body, &callees)?;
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
            replace_calls(module, body, &callees, &ready)
        })?;
    }
    Ok(())
}

fn replace_calls(
    module: &Module,
    body: &mut Body,
    callees: &Callees,
    sites: &FxHashMap<Inst, Site>,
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
                Writer { builder, opcode, site: &sites[&inst] }.write(&arguments, ty)?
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
    })?;
    refuse_untraced_calls(module, body)
}

/// `spir_get_block_invoke` has become `undef`, so a call of its result that was not made direct has no callee.
fn refuse_untraced_calls(module: &Module, body: &Body) -> Result<()> {
    let has_no_callee = |&inst: &Inst| {
        matches!(body[inst].op, Op::Call { .. })
            && body.operands(inst)[0].as_const().is_some_and(|callee| module.is_undefined(callee))
    };
    let Some(call) = body.insts().find(has_no_callee) else { return Ok(()) };
    Err(Error::unsupported("a block is called where its function is not known")
        .with_hint(format_args!(
            "call a block that this function binds once, or compile for {}",
            Extension::IntelFunctionPointers
        ))
        .at(body[call].pos))
}
