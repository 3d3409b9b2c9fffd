//! Decides which of the symbols that share a name prevails. The rules are those of "Linkage Types" in LLVM's reference.

use std::collections::hash_map::Entry;

use bstr::BStr;
use llspv_ir::{Const, Error, FuncId, GlobalId, Linkage, Module, Pos, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::symbols::only_kernels::is_block_kernel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolId {
    Function(FuncId),
    Global(GlobalId),
}

/// A function or a global of one input.
#[derive(Clone, Copy)]
pub struct InputSymbol<'m> {
    pub input: usize,
    pub id: SymbolId,
    pub name: &'m BStr,
    pub address: Const,
    pub pos: Pos,
    pub claim: Claim,
}

/// How strongly a symbol claims its name. The strongest prevails, and the first of equals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It is local, and takes another name if need be.
    None,
    Declaration,
    AvailableExternally,
    LinkOnce,
    Weak,
    Common {
        bytes: u64,
    },
    Definition,
    /// It is one part of a list.
    Appending,
}

impl Claim {
    fn of(name: &BStr, linkage: Linkage, is_defined: bool) -> Self {
        match linkage {
            _ if name.is_empty() || linkage.is_local() => Self::None,
            _ if !is_defined => Self::Declaration,
            Linkage::AvailableExternally => Self::AvailableExternally,
            Linkage::LinkOnce | Linkage::LinkOnceOdr => Self::LinkOnce,
            // `llvm-spirv` exports its expansion of an intrinsic from every module that needs it.
            _ if name.starts_with(b"spirv.llvm_") => Self::LinkOnce,
            Linkage::Weak | Linkage::WeakOdr => Self::Weak,
            Linkage::Appending => Self::Appending,
            _ => Self::Definition,
        }
    }
}

/// The globals and then the functions of one input.
pub fn symbols_of(module: &Module, input: usize) -> impl Iterator<Item = InputSymbol<'_>> {
    let globals = module.live_globals().map(move |(id, global)| {
        let name = module.global_name(id);
        let claim = match Claim::of(name, global.linkage, global.initializer.is_some()) {
            Claim::Definition if global.linkage == Linkage::Common => {
                Claim::Common { bytes: module.size_of(global.ty()) }
            }
            claim => claim,
        };
        InputSymbol {
            input,
            id: SymbolId::Global(id),
            name,
            address: global.address(),
            pos: global.pos,
            claim,
        }
    });
    let functions = module.live_functions().map(move |(id, function)| {
        let (name, address, pos) = (module.function_name(id), function.address(), function.pos);
        // SPIR-V gives an entry point no linkage, so it cannot say that a block's kernel is its module's own.
        let claim = if function.is_kernel() && is_block_kernel(name) && !function.is_declaration() {
            Claim::None
        } else {
            Claim::of(name, function.linkage, !function.is_declaration())
        };
        InputSymbol { input, id: SymbolId::Function(id), name, address, pos, claim }
    });
    globals.chain(functions)
}

/// The symbol that prevails for each name that is not local.
pub struct Resolution<'m>(FxHashMap<&'m BStr, InputSymbol<'m>>);

impl<'m> Resolution<'m> {
    pub fn of(inputs: &'m [Module], names: &[&str]) -> Result<Self> {
        let mut prevailing = FxHashMap::default();
        let symbols = inputs.iter().enumerate().flat_map(|(index, module)| symbols_of(module, index));
        for symbol in symbols.filter(|symbol| symbol.claim != Claim::None) {
            match prevailing.entry(symbol.name) {
                Entry::Vacant(place) => _ = place.insert(symbol),
                Entry::Occupied(mut place) => {
                    check_pair(place.get(), &symbol, names).map_err(|error| error.at(symbol.pos))?;
                    if symbol.claim > place.get().claim {
                        place.insert(symbol);
                    }
                }
            }
        }
        Ok(Self(prevailing))
    }

    pub fn has(&self, name: &BStr) -> bool {
        self.0.contains_key(name)
    }

    /// The symbol that takes the place of `symbol`, unless that keeps its own.
    pub fn replacement(&self, symbol: &InputSymbol) -> Option<&InputSymbol<'m>> {
        let prevailing = self.0.get(symbol.name).filter(|_| symbol.claim != Claim::None)?;
        ((prevailing.input, prevailing.id) != (symbol.input, symbol.id)).then_some(prevailing)
    }
}

fn check_pair(earlier: &InputSymbol, later: &InputSymbol, names: &[&str]) -> Result<()> {
    let (name, first, second) = (later.name, names[earlier.input], names[later.input]);
    match (earlier.claim, later.claim) {
        (Claim::Definition, Claim::Definition) => {
            Err(Error::invalid(format_args!("`{name}` is defined in both {first} and {second}"))
                .with_hint("remove one definition, or make it `static`"))
        }
        (Claim::Appending, Claim::Appending) => Ok(()),
        (Claim::Appending, _) | (_, Claim::Appending) => Err(Error::invalid(format_args!(
            "`{name}` has appending linkage in only one of {first} and {second}"
        ))),
        _ => Ok(()),
    }
}

/// Marks each declaration that one of the inputs defines. This precedes recognition, which would take a function with a
/// builtin's name for that builtin.
pub fn note_definitions(inputs: &mut [Module]) {
    let symbols = || inputs.iter().enumerate().flat_map(|(index, module)| symbols_of(module, index));
    let defined: FxHashSet<&BStr> =
        symbols().filter(|it| it.claim > Claim::Declaration).map(|it| it.name).collect();
    let declarations = symbols().filter(|it| it.claim == Claim::Declaration && defined.contains(it.name));
    for (input, id) in declarations.map(|it| (it.input, it.id)).collect::<Vec<_>>() {
        if let SymbolId::Function(id) = id {
            inputs[input].functions[id].is_defined_elsewhere = true;
        }
    }
}
