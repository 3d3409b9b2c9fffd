//! Resolves pointers that have the type of global pointers, but may point into other memory.
//!
//! Two passes leave such pointers: one has replaced the generic address space, and the other has moved variables to
//! constant memory. Each says which values are *uncertain*. [`infer`] finds the spaces that each may point into, in terms
//! of its function's parameters. A function is then [`rewrite`]n once for each combination of spaces that it is called
//! with. A pointer with one possible space gets that space's type; any other carries a [tag](tags).
//!
//! In memory, in aggregates, as an integer and between modules, a pointer always has its tag. A pointer to global memory
//! is its own tagged form, so what the host writes needs no change.

pub mod accesses;
mod infer;
mod rewrite;
pub mod tags;

use bitflags::bitflags;
use llspv_grammar::{MemorySemantics, Workarounds};
use llspv_ir::{
    AddressSpace, Attrs, Body, FuncId, IdMap, Inst, Linkage, Module, Result, Type, ValueAttributes, limits,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::legalise::used_constants::used_constants;
use infer::Origins;
use tags::Tags;

bitflags! {
    /// The memory that a pointer may point into. Empty for one that can only be null.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Spaces: u8 {
        const GLOBAL = 1;
        const PRIVATE = 1 << 1;
        const LOCAL = 1 << 2;
        const CONSTANT = 1 << 3;
    }
}

impl Spaces {
    /// Any space that has no tag of its own counts as global memory.
    pub fn of(space: AddressSpace) -> Self {
        match space {
            AddressSpace::PRIVATE => Self::PRIVATE,
            AddressSpace::LOCAL => Self::LOCAL,
            AddressSpace::CONSTANT => Self::CONSTANT,
            _ => Self::GLOBAL,
        }
    }

    /// The address space in the type of such a pointer.
    fn representation(self) -> AddressSpace {
        match self {
            Self::PRIVATE => AddressSpace::PRIVATE,
            Self::LOCAL => AddressSpace::LOCAL,
            Self::CONSTANT => AddressSpace::CONSTANT,
            _ => AddressSpace::GLOBAL,
        }
    }

    fn needs_tag(self) -> bool {
        self.bits().count_ones() > 1
    }
}

/// What a pass knows of the pointers that it has left.
pub struct Uncertain<'a> {
    /// Whether a parameter or result whose type is a global pointer may point elsewhere.
    pub values: &'a dyn Fn(FuncId, Inst) -> bool,
    /// Where such a value may point, if nothing more is known.
    pub anywhere: Spaces,
    /// Where it may point if another module passed it.
    pub from_other_modules: Spaces,
    pub tags: Tags,
    pub workarounds: Workarounds,
}

/// The spaces of a function's uncertain parameters, in order.
type Arguments = SmallVec<[Spaces; 8]>;

/// A function, as it is for one combination of spaces.
struct Instance {
    original: FuncId,
    id: FuncId,
    arguments: Arguments,
}

struct Instances<'a> {
    uncertain: &'a Uncertain<'a>,
    origins: IdMap<FuncId, Origins>,
    /// Each original function's type and attributes, which its first instance overwrites.
    declared: IdMap<FuncId, (Type, Attrs)>,
    known: FxHashMap<(FuncId, Arguments), FuncId>,
    counts: IdMap<FuncId, usize>,
    pending: Vec<Instance>,
}

pub fn resolve(module: &mut Module, uncertain: &Uncertain) -> Result<()> {
    let defined: Vec<FuncId> = module.bodies().map(|(id, _)| id).collect();
    let declared = |&id: &FuncId| (id, (module.functions[id].ty(), module.functions[id].attributes));
    let mut instances = Instances {
        uncertain,
        origins: infer::infer(module, uncertain),
        declared: defined.iter().map(declared).collect(),
        known: FxHashMap::default(),
        counts: IdMap::default(),
        pending: Vec::new(),
    };
    let entries = entries(module);
    let originals: IdMap<FuncId, Body> =
        defined.iter().filter_map(|&id| Some((id, std::mem::take(module.body_mut(id)?)))).collect();
    let (outer, inner): (Vec<FuncId>, Vec<FuncId>) = defined.iter().partition(|id| entries.contains(id));
    for id in outer {
        let is_kernel = module.functions[id].is_kernel();
        let spaces = if is_kernel { Spaces::GLOBAL } else { uncertain.from_other_modules };
        instances.add(module, id, instances.all_from(id, spaces), true);
    }
    instances.rewrite_pending(module, &originals)?;
    // No entry reaches these, but metadata or another of them may name them.
    for id in inner {
        if instances.counts.get(id).is_none() {
            instances.add(module, id, instances.all_from(id, Spaces::GLOBAL), false);
            instances.rewrite_pending(module, &originals)?;
        }
    }
    Ok(())
}

/// The functions that may be called by something other than a direct call in this module.
pub fn entries(module: &Module) -> FxHashSet<FuncId> {
    let used = used_constants(module);
    let is_entry = |&id: &FuncId| {
        let function = &module.functions[id];
        function.is_kernel() || !function.linkage.is_local() || used.contains(&function.address())
    };
    module.bodies().map(|(id, _)| id).filter(is_entry).collect()
}

impl Instances<'_> {
    fn origins(&self, id: FuncId) -> &Origins {
        self.origins.get_ref(id).expect("each body was analysed")
    }

    fn all_from(&self, id: FuncId, spaces: Spaces) -> Arguments {
        Arguments::from_elem(spaces, self.origins(id).params.len())
    }

    fn rewrite_pending(&mut self, module: &mut Module, originals: &IdMap<FuncId, Body>) -> Result<()> {
        while let Some(instance) = self.pending.pop() {
            let original = originals.get_ref(instance.original).expect("only definitions have instances");
            let mut callees = FxHashMap::default();
            for call in original.insts() {
                let callee = original.callee(module, call).filter(|&id| originals.get_ref(id).is_some());
                let Some(callee) = callee else { continue };
                let passed = |&param: &Inst| {
                    let argument = original.operands(call)[param.index() + 1];
                    self.origins(instance.original).of(module, original, argument).given(&instance.arguments)
                };
                let arguments = self.origins(callee).params.iter().map(passed).collect();
                callees.insert(call, self.instance_for(module, callee, arguments));
            }
            let origins = self.origins(instance.original);
            let body = rewrite::rewrite(module, self.uncertain, &instance, original, origins, &callees)
                .map_err(|error| module.blame(instance.original, error))?;
            module.set_body(instance.id, body);
        }
        Ok(())
    }

    /// The function to call in place of `original`.
    fn instance_for(&mut self, module: &mut Module, original: FuncId, mut arguments: Arguments) -> FuncId {
        for (position, spaces) in arguments.iter_mut().enumerate() {
            if spaces.needs_tag() || position >= infer::TRACKED_PARAMETERS {
                *spaces = self.uncertain.anywhere;
            } else if spaces.is_empty() {
                *spaces = Spaces::GLOBAL;
            }
        }
        let mut key = (original, arguments);
        if !self.known.contains_key(&key) && self.counts.get(original) >= Some(limits::FUNCTION_CLONES) {
            key.1.fill(self.uncertain.anywhere);
        }
        self.known.get(&key).copied().unwrap_or_else(|| self.add(module, original, key.1, false))
    }

    /// Declares an instance. The first takes the original's place, with its linkage and debug information.
    fn add(&mut self, module: &mut Module, original: FuncId, arguments: Arguments, is_entry: bool) -> FuncId {
        let (ty, attributes) = self.declared.get(original).expect("only definitions have instances");
        let origins = self.origins(original);
        let mut signature = module.types.as_signature(ty).expect("a function has a function type").clone();
        let mut attributes = module.attributes(attributes).clone();
        for (param, &spaces) in origins.params.iter().zip(&arguments) {
            let ty = &mut signature.params[param.index()];
            *ty = in_space(module, *ty, spaces.representation());
            if spaces.needs_tag() {
                forget_promises(attributes.param_mut(param.index()));
            }
        }
        let result = origins.result.given(&arguments);
        if !is_entry && is_global_pointer(module, signature.result) {
            signature.result = in_space(module, signature.result, result.representation());
        }
        if !Spaces::GLOBAL.contains(result) {
            forget_promises(&mut attributes.result);
        }
        let ty = module.types.function(signature.result, &signature.params, signature.variadic);
        let count = self.counts.get(original).unwrap_or(0);
        let id = if count == 0 { original } else { declare_clone(module, original, count) };
        module.retype_function(id, ty, module.function_space(original));
        module.functions[id].attributes = module.intern_attributes(attributes);
        self.counts.insert(original, count + 1);
        self.known.insert((original, arguments.clone()), id);
        self.pending.push(Instance { original, id, arguments });
        id
    }
}

fn declare_clone(module: &mut Module, original: FuncId, number: usize) -> FuncId {
    let name = [module.function_name(original), format!(".spaces{number}").as_bytes()].concat();
    let function = &module.functions[original];
    let id = module.add_function(module.strings.intern(name), function.ty(), function.attributes);
    let kept = (function.convention, function.pos);
    let clone = &mut module.functions[id];
    (clone.convention, clone.pos) = kept;
    clone.linkage = Linkage::Internal;
    id
}

/// A tagged pointer is not the address of anything, so nothing can be promised of what is there.
pub fn forget_promises(attributes: &mut ValueAttributes) {
    *attributes = ValueAttributes { pointee: attributes.pointee, ..ValueAttributes::default() };
}

/// What `OpGenericPtrMemSemantics` gives. Private memory needs no fence, so any will do.
pub fn fence_of(space: AddressSpace) -> u32 {
    match space {
        AddressSpace::LOCAL => MemorySemantics::WORKGROUP_MEMORY.bits(),
        _ => MemorySemantics::CROSS_WORKGROUP_MEMORY.bits(),
    }
}

pub fn is_global_pointer(module: &Module, ty: Type) -> bool {
    module.types.is_pointer(ty) && module.types.space(ty) == Some(AddressSpace::GLOBAL)
}

/// The type of a pointer to the same pointee in `space`.
fn in_space(module: &Module, pointer: Type, space: AddressSpace) -> Type {
    module.types.pointer_to(module.types.pointee(pointer).unwrap_or(Type::I8), space)
}
