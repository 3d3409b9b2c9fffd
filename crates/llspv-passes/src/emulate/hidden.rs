//! Hands values down from each kernel to the functions that need them, as added parameters.
//!
//! ```text
//! define void @spawn() { … }                       define void @spawn(ptr global %queue) { … }
//! define kernel void @k() { call @spawn() }        define kernel void @k(ptr global %queue) { call @spawn(%queue) }
//! ```

use bstr::{BString, ByteSlice};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{AddressSpace, Body, Error, FuncId, Inst, Linkage, Module, Op, Result, TiVec, Type, Value};
use rustc_hash::FxHashSet;

use super::Kernels;
use super::record::Parameter;
use crate::legalise::used_constants::used_constants;

/// SPIR-V's limit.
const MAX_PARAMETERS: usize = 255;

/// A parameter to add.
#[derive(Clone, Copy)]
pub struct Hidden {
    pub kind: Parameter,
    pub name: &'static str,
}

impl Hidden {
    fn is_pointer(self) -> bool {
        !matches!(self.kind, Parameter::Command | Parameter::WholeRange)
    }

    fn ty(self, module: &Module) -> Type {
        if self.is_pointer() { module.types.pointer_to(Type::I8, AddressSpace::GLOBAL) } else { Type::I32 }
    }
}

/// The parameters that a body was given last.
pub fn last<const N: usize>(body: &Body) -> [Value; N] {
    let first = body.params().len() - N;
    std::array::from_fn(|index| Inst::new(first + index).into())
}

/// Adds the parameters to `users` and to all that call them, and gives those functions. `purpose` is what errors say
/// that the users do.
pub fn add(
    module: &mut Module,
    kernels: &mut Kernels,
    users: Vec<FuncId>,
    added: &[Hidden],
    purpose: &str,
) -> Result<Vec<FuncId>> {
    let (is_taker, used) = (CallGraph::new(module).reaching(users), used_constants(module));
    let takers: Vec<FuncId> = module.bodies().map(|(id, _)| id).filter(|&id| is_taker[id]).collect();
    for &id in &takers {
        let obstacle = if used.contains(&module.functions[id].address()) {
            Some(("its address is taken", "call it directly"))
        } else if module.signature(id).params.len() + added.len() > MAX_PARAMETERS {
            Some(("it has too many parameters", "pass some of them in a struct"))
        } else {
            None
        };
        if let Some((reason, hint)) = obstacle {
            let message =
                format_args!("this function {purpose}, so it needs hidden parameters, but {reason}");
            return Err(module.blame(id, Error::unsupported(message).with_hint(hint)));
        }
        if module.functions[id].is_kernel() {
            kernels.entry(module, id).parameters.extend(added.iter().map(|it| it.kind));
        }
        extend_signature(module, id, added);
    }
    for &id in &takers {
        module.with_body(id, |module, body| {
            pass_on(module, body, &is_taker, added.len());
            Ok(())
        })?;
    }
    extend_type_names(module, &takers, added);
    Ok(takers)
}

fn extend_signature(module: &mut Module, id: FuncId, added: &[Hidden]) {
    let (signature, types) = (module.signature(id), Vec::from_iter(added.iter().map(|it| it.ty(module))));
    let ty = module.types.function(signature.result, &[&signature.params[..], &types].concat(), false);
    module.retype_function(id, ty, module.function_space(id));
    module.functions[id].attributes = module.without_purity(module.functions[id].attributes);
    module.functions[id].linkage = Linkage::Internal;
    let body = module.body_mut(id).expect("a taker is defined");
    for (hidden, ty) in added.iter().zip(types) {
        let param = body.add_param(ty);
        body.set_name(param, hidden.name.as_bytes());
    }
}

fn pass_on(module: &Module, body: &mut Body, is_taker: &TiVec<FuncId, bool>, count: usize) {
    let own: Vec<Value> = body.params().skip(body.params().len() - count).map(Value::from).collect();
    let calls: Vec<Inst> =
        body.insts().filter(|&inst| body.callee(module, inst).is_some_and(|id| is_taker[id])).collect();
    for call in calls {
        body.set_operands(call, &[body.operands(call), &own].concat());
        if let Op::Call { attributes, .. } = &mut body[call].op {
            *attributes = module.without_purity(*attributes);
        }
    }
}

/// A driver expects a string such as `kernel_arg_type.KERNEL.int*,float,` to have an item for each parameter.
fn extend_type_names(module: &mut Module, takers: &[FuncId], added: &[Hidden]) {
    let kernels = takers.iter().filter(|&&id| module.functions[id].is_kernel());
    let names: FxHashSet<&[u8]> = kernels.map(|&id| module.function_name(id).as_bytes()).collect();
    let types: String = added.iter().map(|it| if it.is_pointer() { "uchar*," } else { "uint," }).collect();
    let extended = |text: &[u8]| {
        let (kind, rest) = text.split_once_str(".")?;
        let items = match kind {
            b"kernel_arg_type" => types.clone(),
            b"kernel_arg_type_qual" => ",".repeat(added.len()),
            _ => return None,
        };
        names.contains(rest.rsplit_once_str(".")?.0).then(|| BString::from([text, items.as_bytes()].concat()))
    };
    let strings = module.spirv.strings.iter();
    module.spirv.strings = strings
        .map(|&old| extended(&module.strings[old]).map_or(old, |new| module.strings.intern(new)))
        .collect();
}
