//! Empties the functions that [`only_kernels`](super::only_kernels) will remove, as soon as the inputs are read. Nothing
//! in them then takes time or causes an error.
//!
//! ```text
//! define void @unused() { … }          define void @unused() { unreachable }
//! ```
//!
//! The functions themselves stay, so that linking still finds one that is defined twice. The modules are not yet in the
//! canonical form, so this must know where front ends list kernels, constructors and the variables that are to stay.

use bstr::BStr;
use llspv_grammar::ExecutionMode;
use llspv_ir::analysis::Reachable;
use llspv_ir::{Body, Const, FuncId, Global, GlobalKind, Md, Module};
use rustc_hash::FxHashMap;

use super::only_kernels::{KernelChoice, host_may_look_up, runs_unasked};

/// `modules` are those that will be linked together.
pub fn empty(modules: &mut [Module], choice: &KernelChoice) {
    let dead = dead_functions(modules, choice);
    for (module, functions) in modules.iter_mut().zip(dead) {
        functions.into_iter().for_each(|id| empty_function(module, id));
    }
}

fn dead_functions(modules: &[Module], choice: &KernelChoice) -> Vec<Vec<FuncId>> {
    // Which of several definitions will prevail is not known yet, so a name reaches them all.
    let mut unreached_by_name = FxHashMap::<&BStr, Vec<(usize, Const)>>::default();
    let mut pending = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let functions = module.live_functions().map(|(_, function)| function.address());
        for address in functions.chain(module.live_globals().map(|(_, global)| global.address())) {
            if let Some(name) = linked_name(module, address).filter(|_| modules.len() > 1) {
                unreached_by_name.entry(name).or_default().push((index, address));
            }
        }
        pending.extend(roots(module, choice).into_iter().map(|root| (index, root)));
    }
    let mut reachable: Vec<Reachable> = modules.iter().map(Reachable::new).collect();
    while let Some((index, root)) = pending.pop() {
        reachable[index].extend_and_visit([root], |constant| {
            let namesakes =
                linked_name(&modules[index], constant).and_then(|it| unreached_by_name.remove(it));
            pending.extend(namesakes.into_iter().flatten());
        });
    }
    let dead = |(module, reachable): (&Module, Reachable)| {
        let defined = module.bodies().map(|(id, _)| id);
        defined.filter(|&id| !reachable.contains(module.functions[id].address())).collect()
    };
    modules.iter().zip(reachable).map(dead).collect()
}

/// The name under which other modules know an address.
fn linked_name(module: &Module, address: Const) -> Option<&BStr> {
    let of_function =
        module.as_function(address).map(|id| &module.functions[id]).map(|it| (it.name, it.linkage));
    let of_global = module.as_global(address).map(|id| &module.globals[id]).map(|it| (it.name, it.linkage));
    let (name, linkage) = of_function.or(of_global)?;
    (!linkage.is_local()).then(|| &module.strings[name])
}

/// What the chosen kernels and the host use directly. It looks at no body.
pub fn roots(module: &Module, choice: &KernelChoice) -> Vec<Const> {
    let listed = |name| module.named_md(name).unwrap_or_default().iter().copied();
    let subject =
        |node| module.as_function(module.strip_casts(module.md_constant(module.md_item(node, 0)?)?));
    let states_initializer = |&node: &Md| {
        let mode = module.md_item(node, 1).and_then(|item| module.md_int(item));
        [ExecutionMode::Initializer, ExecutionMode::Finalizer].iter().any(|&it| mode == Some(it as u64))
    };
    // A kernel without a name is given one later.
    let is_chosen =
        |&id: &FuncId| module.function_name(id).is_empty() || choice.includes(module.function_name(id));

    let kernels = module.live_functions().filter(|(_, function)| function.is_kernel()).map(|(id, _)| id);
    let functions = (kernels.chain(listed("opencl.kernels").filter_map(subject)))
        .filter(|id| is_chosen(id) || runs_unasked(&module.functions[*id]))
        .chain(listed("spirv.ExecutionMode").filter(states_initializer).filter_map(subject));
    let mut roots: Vec<Const> = functions.map(|id| module.functions[id].address()).collect();
    for (id, global) in module.live_globals() {
        match &**module.global_name(id) {
            b"llvm.global_ctors" | b"llvm.global_dtors" => roots.push(global.address()),
            b"llvm.used" | b"llvm.compiler.used" => {
                let members = global.initializer.iter().flat_map(|&list| module.constant_parts(list));
                roots.extend(members.filter(|&&it| module.as_global(module.strip_casts(it)).is_some()));
            }
            _ if may_stay(module, global) => roots.push(global.address()),
            _ => {}
        }
    }
    roots
}

fn may_stay(module: &Module, global: &Global) -> bool {
    let aliased = global.initializer.filter(|_| global.kind == GlobalKind::Alias);
    match aliased.and_then(|target| module.as_function(module.strip_casts(target))) {
        Some(function) => module.functions[function].is_kernel(),
        None => {
            host_may_look_up(global)
                || aliased.is_some()
                || module.attached(&global.attachments, "spirv.Decorations").is_some()
        }
    }
}

fn empty_function(module: &mut Module, id: FuncId) {
    module.set_body(id, Body::unreachable(&module.signature(id).params));
    let attributes = module.edit_attributes(module.functions[id].attributes, |it| it.strings.clear());
    let function = &mut module.functions[id];
    function.attributes = attributes;
    function.attachments.clear();
}
