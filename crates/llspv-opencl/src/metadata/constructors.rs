//! `llvm.global_ctors` and `llvm.global_dtors`, to and from `Initializer` and `Finalizer` entry points.
//!
//! SPIR-V does not say in which order several initialisers run. So a list becomes one entry point, which calls its
//! functions in the order of their priorities:
//!
//! ```text
//! @llvm.global_ctors = [{ 200, @late }, { 101, @early }]    define spir_kernel void @early.initializer() {
//!                                                             call void @early()
//!                                                             call void @late()
//! ```

use llspv_grammar::ExecutionMode;
use llspv_ir::{
    AddressSpace, Attrs, Body, Builder, CallingConvention, Const, Error, FuncId, GlobalId, Linkage, Mode,
    Module, Op, Result, Type,
};

use crate::names::Names;

struct List {
    name: &'static str,
    mode: ExecutionMode,
    /// What ends the name of an entry point that is made for the list.
    suffix: &'static str,
}

const LISTS: [List; 2] = [
    List { name: "llvm.global_ctors", mode: ExecutionMode::Initializer, suffix: ".initializer" },
    List { name: "llvm.global_dtors", mode: ExecutionMode::Finalizer, suffix: ".finalizer" },
];

/// The priority of a constructor that asks for none.
const DEFAULT_PRIORITY: u32 = 65_535;

/// Makes an entry point of each list.
pub fn recognise(module: &mut Module) -> Result<()> {
    for list in &LISTS {
        let Some(global) = list.find(module) else { continue };
        let pos = module.globals[global].pos;
        let functions = list.in_running_order(module, global).map_err(|error| error.at(pos))?;
        let Some(&first) = functions.first() else { continue };
        // A function that has the mode as well would run twice.
        for &address in &functions {
            if let Some(id) = module.as_function(address) {
                module.functions[id].modes.retain(|mode| mode.kind != list.mode);
            }
        }
        let entry = match module.as_function(first) {
            Some(id) if functions.len() == 1 && can_be_entry_point(module, id) => id,
            _ => list.add_entry_point(module, &functions, global),
        };
        module.functions[entry].modes.push(Mode::new(list.mode, &[]));
    }
    Ok(())
}

fn can_be_entry_point(module: &Module, id: FuncId) -> bool {
    let function = &module.functions[id];
    function.is_kernel() && !function.is_declaration() && module.signature(id).params.is_empty()
}

fn plain_signature(module: &Module) -> Type {
    module.types.function(Type::VOID, &[], false)
}

impl List {
    fn find(&self, module: &Module) -> Option<GlobalId> {
        module.live_globals().map(|(id, _)| id).find(|&id| module.global_name(id) == self.name)
    }

    /// Constructors run from the lowest priority up, and destructors in the opposite order.
    fn in_running_order(&self, module: &Module, global: GlobalId) -> Result<Vec<Const>> {
        let malformed =
            || Error::invalid(format_args!("`@{}` is not a list of priorities and functions", self.name));
        let mut entries = Vec::new();
        for &entry in module.globals[global].initializer.map_or(&[][..], |list| module.constant_parts(list)) {
            let priority = module.element(entry, 0).and_then(|it| module.as_int(it)).ok_or_else(malformed)?;
            let function = module.strip_casts(module.element(entry, 1).ok_or_else(malformed)?);
            if !module.types.is_pointer(module.constant(function).ty) {
                return Err(malformed());
            }
            if !module.is_null(function) && !module.is_undefined(function) {
                entries.push((priority, function));
            }
        }
        entries.sort_by_key(|&(priority, _)| priority);
        if self.mode == ExecutionMode::Finalizer {
            entries.reverse();
        }
        Ok(entries.into_iter().map(|(_, function)| function).collect())
    }

    fn add_entry_point(&self, module: &mut Module, functions: &[Const], global: GlobalId) -> FuncId {
        // Modules that are linked need different names for their entry points, and their constructors have those.
        let stem = module.as_function(functions[0]).map(|id| module.function_name(id).to_string());
        let name = Names::of(module).fresh(module, stem.as_deref().unwrap_or("module"), self.suffix);
        let (entry, pos) =
            (module.add_function(name, plain_signature(module), Attrs::NONE), module.globals[global].pos);
        let mut body = Body::new(&[]);
        let mut b = Builder::new(module, &mut body);
        b.pos = pos;
        let call = Op::Call { convention: CallingConvention::Function, attributes: Attrs::NONE };
        for &function in functions {
            b.push(call, Type::VOID, &[function.into()]);
        }
        b.ret(None);
        drop(b);
        module.set_body(entry, body);
        (module.functions[entry].convention, module.functions[entry].pos) = (CallingConvention::Kernel, pos);
        entry
    }
}

/// Lists the entry points that have either mode. They become internal, since their names need not differ between modules.
pub(crate) fn put_in_lists(module: &mut Module) {
    let is_listed = |mode: &Mode| LISTS.iter().any(|list| list.mode == mode.kind);
    let functions = module.live_functions().filter(|(_, function)| function.modes.iter().any(is_listed));
    let functions: Vec<FuncId> = functions.map(|(id, _)| id).collect();
    for &id in &functions {
        module.functions[id].linkage = Linkage::Internal;
    }
    spell(module, &functions);
}

pub(super) fn spell(module: &mut Module, kernels: &[FuncId]) {
    for list in &LISTS {
        // With function pointers, a producer may have kept the list as a variable.
        if list.find(module).is_some() {
            continue;
        }
        let function_pointer = module.types.pointer_to(plain_signature(module), module.layout.program_space);
        let data_pointer = module.types.pointer(AddressSpace::PRIVATE);
        let entry_type = module.types.literal_struct(&[Type::I32, function_pointer, data_pointer], false);
        let mut entries = Vec::new();
        for &id in kernels {
            if module.functions[id].modes.extract_if(.., |mode| mode.kind == list.mode).count() > 0 {
                let members =
                    [module.i32(DEFAULT_PRIORITY), module.functions[id].address(), module.null(data_pointer)];
                entries.push(module.aggregate(entry_type, members));
            }
        }
        if !entries.is_empty() {
            let ty = module.types.array(entry_type, entries.len() as u64);
            let value = module.aggregate(ty, entries);
            module.add_global_with(module.strings.intern(list.name), ty, AddressSpace::PRIVATE, |global| {
                (global.linkage, global.initializer) = (Linkage::Appending, Some(value));
            });
        }
    }
}
