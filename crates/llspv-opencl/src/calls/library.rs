//! Declares the builtins that a module calls, mangling each signature once.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bstr::ByteSlice;
use llspv_grammar::{Class, Opcode};
use llspv_ir::{
    AddressSpace, Attributes, Attrs, Const, FuncId, FunctionFlags, GlobalKind, IdMap, Module, Op, Symbol,
    Type, ValueFlags,
};
use rustc_hash::FxHashMap;

use super::style::Style;
use crate::handle_names::mangled_opaque;
use crate::handles::Handle;
use crate::mangle::{Base, Dialect, Param, Params, Qualifiers, is_mangled, mangle};
use crate::options::{Environment, SpellOptions};

#[derive(Clone, Copy)]
pub(super) struct Prototype<'a> {
    pub result: Type,
    pub params: &'a [(Type, Style)],
}

/// What an optimiser may assume of a builtin.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effects {
    None,
    Memory,
    /// It may involve other work-items.
    Convergent,
}

impl Effects {
    pub fn of(op: Op, takes_pointer: bool) -> Self {
        let Op::Spirv(opcode) = op else { return if takes_pointer { Self::Memory } else { Self::None } };
        match opcode.class() {
            Class::Arithmetic | Class::Bit | Class::Conversion | Class::RelationalAndLogical
                if !takes_pointer && opcode != Opcode::CooperativeMatrixMulAddKHR =>
            {
                Self::None
            }
            Class::Atomic
            | Class::Image
            | Class::ConstantCreation
            | Class::DeviceSideEnqueue
            | Class::Conversion => Self::Memory,
            _ => Self::Convergent,
        }
    }
}

/// The declarations, which all threads share. They are made in any order, and [sorted](Self::finish) by first use.
pub(crate) struct Declarations {
    /// The module's own functions, which are numbered before the new ones.
    own: IdMap<Symbol, FuncId>,
    own_count: usize,
    has_kernels: bool,
    made: Mutex<Made>,
}

#[derive(Default)]
struct Made {
    functions: FxHashMap<(Symbol, Type, Attrs), FuncId>,
    /// The first call of each function, by the function's address.
    first_uses: FxHashMap<Const, Use>,
    variables: FxHashMap<(Symbol, Type), Const>,
    has_convergent_functions: bool,
    /// The module's own functions that have the name of a builtin that it calls.
    in_the_way: BTreeSet<FuncId>,
}

/// The place of a call: the caller, and how many calls of builtins come before it there.
type Use = (FuncId, u32);

impl Declarations {
    pub fn new(module: &Module) -> Self {
        Self {
            own: module.live_functions().map(|(id, function)| (function.name, id)).collect(),
            own_count: module.functions.len(),
            has_kernels: module.live_functions().any(|(_, function)| function.is_kernel()),
            made: Mutex::default(),
        }
    }

    fn made(&self) -> MutexGuard<'_, Made> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_convergent_functions(&self) -> bool {
        self.made().has_convergent_functions
    }

    pub fn finish(&self, module: &mut Module) {
        let made = self.made();
        module.sort_functions(self.own_count, |function| made.first_uses.get(&function.address()));
        // A function with a body is never a builtin, so one that has a builtin's name gets another.
        for &id in &made.in_the_way {
            module.functions[id].name =
                module.strings.intern([module.function_name(id).as_bytes(), b".defined"].concat());
        }
    }
}

/// One thread's cache of the shared [`Declarations`].
pub(crate) struct Library {
    pub options: SpellOptions,
    declarations: Arc<Declarations>,
    /// By unmangled name and prototype; `None` where the module's own function has the name.
    declared: FxHashMap<Box<[u8]>, Option<FuncId>>,
    key: Vec<u8>,
    next_use: Use,
}

impl Library {
    pub fn new(options: SpellOptions, declarations: Arc<Declarations>) -> Self {
        Self {
            options,
            declarations,
            declared: FxHashMap::default(),
            key: Vec::new(),
            next_use: (FuncId::new(0), 0),
        }
    }

    /// Starts on the calls in `caller`.
    pub fn enter(&mut self, caller: FuncId) {
        self.next_use = (caller, 0);
    }

    /// Variables are not sorted, so this is for one thread alone.
    pub fn variable(&mut self, module: &Module, name: &str, ty: Type) -> Const {
        let name = module.strings.intern(name);
        *self.declarations.made().variables.entry((name, ty)).or_insert_with(|| {
            let id = module
                .add_global_with(name, ty, AddressSpace::INPUT, |global| global.kind = GlobalKind::Constant);
            module.globals[id].address()
        })
    }

    pub(super) fn declare(
        &mut self,
        module: &Module,
        name: impl Display,
        prototype: Prototype,
        effects: impl FnOnce() -> Effects,
    ) -> Option<FuncId> {
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        write!(key, "{name}\0").ok()?;
        let name_end = key.len() - 1;
        for &(ty, style) in prototype.params.iter().chain([&(prototype.result, Style::empty())]) {
            key.extend((ty.index() as u32).to_le_bytes());
            key.extend(style.bits().to_le_bytes());
        }
        let found = self.declared.get(&key[..]).copied().unwrap_or_else(|| {
            let id = self.add(module, &key[..name_end].to_str_lossy(), prototype, effects());
            *self.declared.entry(key[..].into()).or_insert(id)
        });
        self.key = key;
        self.next_use.1 += 1;
        found
    }

    fn add(&mut self, module: &Module, name: &str, prototype: Prototype, effects: Effects) -> Option<FuncId> {
        let is_friendly = name.starts_with("__spirv_");
        let symbol = if is_mangled(name) || (is_friendly && !name.starts_with("__spirv_ConstantComposite")) {
            let params: Params = prototype
                .params
                .iter()
                .map(|&(ty, style)| self.param(module, ty, style, is_friendly))
                .collect();
            let is_spir = self.options.environment == Environment::Spir20;
            module.strings.intern(mangle(name, &params, if is_spir { Dialect::Spir } else { Dialect::Clang }))
        } else {
            module.strings.intern(name)
        };
        let (ty, attributes) = signature(module, prototype, name == "printf", effects);
        let mut made = self.declarations.made();
        made.has_convergent_functions |= effects == Effects::Convergent;
        if let Some(id) = self.declarations.own.get(symbol) {
            let existing = &module.functions[id];
            if existing.is_declaration() {
                if existing.ty() == ty {
                    return Some(id);
                }
            } else if existing.is_kernel()
                || !(existing.linkage.is_local() || self.declarations.has_kernels || is_friendly)
            {
                return None;
            } else {
                made.in_the_way.insert(id);
            }
        }
        let attributes = module.intern_attributes(attributes);
        let declare = || module.add_function(symbol, ty, attributes);
        let id = *made.functions.entry((symbol, ty, attributes)).or_insert_with(declare);
        let first_use = made.first_uses.entry(module.functions[id].address()).or_insert(self.next_use);
        *first_use = self.next_use.min(*first_use);
        Some(id)
    }

    fn param<'m>(&self, module: &'m Module, ty: Type, style: Style, is_friendly: bool) -> Param<'m> {
        let intern = |name: String| module.strings[module.strings.intern(name)].as_bytes();
        let value = module.types.pointee(ty).unwrap_or(ty);
        let handle = Handle::of(module, value).filter(|_| !is_friendly).and_then(Handle::opencl_name);
        let mut param = match (handle, mangled_opaque(module, value)) {
            _ if style.contains(Style::MEMORY_ORDER) => Param::named("memory_order"),
            _ if style.contains(Style::MEMORY_SCOPE) => Param::named("memory_scope"),
            _ if style.contains(Style::VOID) => Param::VOID,
            (Some(name), _) if self.options.environment == Environment::Spir20 => {
                Param::new(Base::Named(intern(format!("ocl_{}", name.replace('_', "")))))
            }
            (None, Some((name, space))) => Param::new(Base::Opaque(intern(name), space)),
            _ => Param::of(module, value, !style.contains(Style::UNSIGNED)),
        };
        param.is_atomic = style.contains(Style::ATOMIC);
        let (is_const, is_volatile) = (style.contains(Style::CONST), style.contains(Style::VOLATILE));
        let space = module.types.space(ty).filter(|_| value != ty);
        space.map_or(param, |space| param.behind(Qualifiers { space, is_const, is_volatile }))
    }
}

/// The type and attributes that clang gives such a declaration.
fn signature(
    module: &Module,
    prototype: Prototype,
    is_variadic: bool,
    effects: Effects,
) -> (Type, Attributes) {
    let mut attributes = Attributes { function: FunctionFlags::NO_UNWIND, ..Attributes::default() };
    let (mut result, mut params) = (prototype.result, Vec::new());
    if module.types.is_aggregate(result) {
        let first = attributes.param_mut(0);
        (first.flags, first.pointee) = (ValueFlags::STRUCT_RETURN, Some(result));
        params
            .push(module.types.pointer_to(std::mem::replace(&mut result, Type::VOID), AddressSpace::PRIVATE));
    } else if effects == Effects::None {
        attributes.function |= FunctionFlags::READ_NONE | FunctionFlags::WILL_RETURN;
    }
    attributes.function.set(FunctionFlags::CONVERGENT, effects == Effects::Convergent);
    for &(ty, style) in prototype.params.iter().filter(|param| !param.1.contains(Style::VARIADIC)) {
        if matches!(ty, Type::BOOL | Type::I8 | Type::I16) {
            let is_unsigned = ty == Type::BOOL || style.contains(Style::UNSIGNED);
            attributes.param_mut(params.len()).flags =
                if is_unsigned { ValueFlags::ZERO_EXTEND } else { ValueFlags::SIGN_EXTEND };
        }
        params.push(ty);
    }
    (module.types.function(result, &params, is_variadic), attributes)
}
