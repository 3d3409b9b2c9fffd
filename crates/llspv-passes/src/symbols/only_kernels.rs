//! Makes a whole program of a module: it keeps some kernels, what they reach, and the variables that the host may look up.
//!
//! ```text
//! @counter = addrspace(1) global i32 0            @counter = addrspace(1) global i32 0
//! @table = addrspace(2) constant […]
//! define void @helper() { … }                     define internal void @helper() { … }
//! define void @unused() { load @table }
//! define kernel void @k() { call @helper() }      define internal kernel void @k() { call @helper() }
//! ```
//!
//! An internal kernel is an entry point like any other, but it needs no [exported twin](super::exported_kernels).

use bstr::{BStr, ByteSlice};
use llspv_grammar::{Decoration, ExecutionMode};
use llspv_ir::{AddressSpace, Const, Error, Function, Global, Linkage, Module, Result};
use rustc_hash::FxHashSet;

use crate::lists::quoted_list;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "only-kernels",
    needs: Invariants::all_of(&[Invariants::PLAIN_VARIABLES, Invariants::NO_CALLED_KERNELS]),
    leaves: Invariants::NONE,
    run,
};

/// The kernels that the host is to launch.
#[derive(Clone, Debug, Default)]
pub struct KernelChoice {
    /// In the order that they were given. With none, every kernel is chosen.
    names: Vec<String>,
    lookup: FxHashSet<Vec<u8>>,
}

impl KernelChoice {
    pub fn add(&mut self, name: String) {
        if self.lookup.insert(name.clone().into_bytes()) {
            self.names.push(name);
        }
    }

    /// A block's kernel is for the device to launch, so it stays only if something enqueues it.
    pub(super) fn includes(&self, name: &BStr) -> bool {
        if self.names.is_empty() { !is_block_kernel(name) } else { self.lookup.contains(name.as_bytes()) }
    }
}

/// Names that start with two underscores are the compiler's to give.
pub(crate) fn is_block_kernel(name: &BStr) -> bool {
    name.starts_with(b"__") && name.contains_str("_block_invoke")
}

pub(super) fn runs_unasked(function: &Function) -> bool {
    function.modes.iter().any(|it| matches!(it.kind, ExecutionMode::Initializer | ExecutionMode::Finalizer))
}

/// Drivers look up exported variables in global memory. A table in constant memory is exported by default in OpenCL C,
/// so that alone says nothing, and nor does the linkage of an inline variable.
pub(super) fn host_may_look_up(global: &Global) -> bool {
    let is_exported =
        matches!(global.linkage, Linkage::External | Linkage::Weak | Linkage::WeakOdr | Linkage::Common);
    let is_in_global_memory = !global.space().is_apart() && global.space() != AddressSpace::LOCAL;
    let is_marked = global.is_retained
        || global.externally_initialized
        || global
            .decorations
            .iter()
            .any(|it| matches!(it.kind, Decoration::HostAccessINTEL | Decoration::DraftHostAccessINTEL));
    global.initializer.is_some() && (is_marked || (is_exported && is_in_global_memory))
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    // What the layer builds is a whole program too, though it may have no kernels.
    let is_whole = session.options.for_layer && kernel_names(module).next().is_some();
    let every_kernel = is_whole.then(KernelChoice::default);
    let Some(choice) = session.options.only_kernels.as_ref().or(every_kernel.as_ref()) else {
        return Ok(Changed::No);
    };
    check_names(module, choice)?;
    let entry_points = module.live_functions().filter(|&(id, function)| {
        is_entry_point(function) && (runs_unasked(function) || choice.includes(module.function_name(id)))
    });
    let variables = module.live_globals().filter(|(_, global)| host_may_look_up(global));
    let roots: Vec<Const> =
        entry_points.map(|(_, it)| it.address()).chain(variables.map(|(_, it)| it.address())).collect();
    module.remove_unreachable(roots);
    internalise(module);
    remove_strings_of_removed_kernels(module);
    Ok(Changed::Yes)
}

fn is_entry_point(function: &Function) -> bool {
    function.is_kernel() && !function.is_declaration()
}

fn kernel_names(module: &Module) -> impl Iterator<Item = &BStr> {
    module.live_functions().filter(|(_, it)| is_entry_point(it)).map(|(id, _)| module.function_name(id))
}

fn check_names(module: &Module, choice: &KernelChoice) -> Result<()> {
    let known: FxHashSet<&BStr> = kernel_names(module).collect();
    if known.is_empty() {
        return Err(Error::invalid("only kernels are to be kept, but the module has none")
            .with_hint("link it with the module that has the kernels"));
    }
    let unknown: Vec<&BStr> = choice.names.iter().map(BStr::new).filter(|it| !known.contains(it)).collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let listed: Vec<&BStr> = kernel_names(module).filter(|name| !is_block_kernel(name)).collect();
    Err(Error::invalid(format_args!("there is no kernel named {}", quoted_list(&unknown)))
        .with_hint(format_args!("the kernels are {}", quoted_list(&listed))))
}

fn internalise(module: &mut Module) {
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if !function.is_declaration() {
            function.linkage = Linkage::Internal;
        }
    }
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        if global.initializer.is_some() && !host_may_look_up(global) {
            global.linkage = Linkage::Internal;
        }
    }
}

/// Such a string is `kernel_arg_type.KERNEL.int*,float,`.
fn remove_strings_of_removed_kernels(module: &mut Module) {
    let mut strings = std::mem::take(&mut module.spirv.strings);
    let kernels: FxHashSet<&BStr> = kernel_names(module).collect();
    strings.retain(|&text| {
        let kernel = || {
            let (_, rest) = module.strings[text].strip_prefix(b"kernel_arg_type")?.split_once_str(".")?;
            Some(rest.rsplit_once_str(".")?.0.as_bstr())
        };
        kernel().is_none_or(|name| kernels.contains(name))
    });
    module.spirv.strings = strings;
}
