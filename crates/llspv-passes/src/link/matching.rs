//! Checks that what an input assumes of a symbol holds for the definition that prevails.
//!
//! LLVM links any two symbols of one name, and leaves a mismatch to misbehave at run time. Here only what front ends
//! spell differently may differ: pointees, the names of structs, and the forms of handles.

use llspv_ir::{AddressSpace, Attrs, Const, Error, GlobalKind, Module, Result, Type, TypeKind, ValueFlags};
use rustc_hash::FxHashSet;

use super::import::Importer;
use super::resolve::{Claim, InputSymbol, SymbolId};

/// `definition` is an address in `linked`. The two names are those of the inputs that have `symbol` and the definition.
pub fn check(
    linked: &Module,
    importer: &mut Importer,
    symbol: &InputSymbol,
    definition: Const,
    [here, there]: [&str; 2],
) -> Result<()> {
    let source = importer.source;
    let is_alias = |module: &Module, it| {
        module.as_global(it).is_some_and(|id| module.globals[id].kind == GlobalKind::Alias)
    };
    if is_alias(linked, definition) || is_alias(source, symbol.address) {
        return Ok(());
    }
    let [assumed, defined] = match (symbol.id, linked.as_function(definition), linked.as_global(definition)) {
        (SymbolId::Function(old), Some(new), _) => {
            let (old, new) = (&source.functions[old], &linked.functions[new]);
            let assumed = (importer.ty(linked, old.ty()), importer.attributes(linked, old.attributes));
            let both = [assumed, (new.ty(), new.attributes)];
            if signatures_match(linked, both) {
                return Ok(());
            }
            both.map(|(ty, attributes)| describe_function(linked, ty, attributes))
        }
        (SymbolId::Global(old), _, Some(new)) => {
            let (old, new) = (&source.globals[old], &linked.globals[new]);
            let assumed = importer.ty(linked, old.ty());
            if old.space() == new.space() && values_match(linked, symbol.claim, assumed, new.ty()) {
                return Ok(());
            }
            [(assumed, old.space()), (new.ty(), new.space())]
                .map(|(ty, AddressSpace(space))| format!("`{}` in address space {space}", linked.show(ty)))
        }
        (SymbolId::Function(_), ..) => ["a function", "a variable"].map(String::from),
        (SymbolId::Global(_), ..) => ["a variable", "a function"].map(String::from),
    };
    Err(Error::invalid(format_args!("`{}` is {assumed} in {here}, but {defined} in {there}", symbol.name))
        .with_hint("declare it in one header that both include"))
}

/// The size of each argument that is a copy of what its pointer points to.
fn copied_bytes(module: &Module, attributes: Attrs, index: usize) -> Option<u64> {
    let param = module.attributes(attributes).param(index);
    param.pointee.filter(|_| param.flags.contains(ValueFlags::BY_VALUE)).map(|ty| module.size_of(ty))
}

fn describe_function(module: &Module, ty: Type, attributes: Attrs) -> String {
    let copies = (0..module.attributes(attributes).params.len()).filter_map(|index| {
        Some(format!(
            ", with {} bytes by value as argument {}",
            copied_bytes(module, attributes, index)?,
            index + 1
        ))
    });
    format!("`{}`{}", module.show(ty), copies.collect::<String>())
}

fn signatures_match(module: &Module, [(a, a_attributes), (b, b_attributes)]: [(Type, Attrs); 2]) -> bool {
    let types = &module.types;
    let shape = |ty| types.as_signature(ty).map(|it| (it.params.len(), it.variadic));
    let copies_match =
        |index| copied_bytes(module, a_attributes, index) == copied_bytes(module, b_attributes, index);
    shape(a) == shape(b)
        && types.parts(a).zip(types.parts(b)).all(|(a, b)| can_be_passed(module, a, b))
        && (0..types.parts(a).count()).all(copies_match)
}

/// Whether [`calls`](super::calls) can convert between two types.
pub fn can_be_passed(module: &Module, a: Type, b: Type) -> bool {
    let types = &module.types;
    match (types.as_target(a), types.as_target(b)) {
        // The last number of an image or a pipe is its access, which an old front end's declaration does not state.
        (Some(a), Some(b)) => {
            a.name == b.name && a.ints.split_last().map(|it| it.1) == b.ints.split_last().map(|it| it.1)
        }
        // Where nothing tells that it is a handle, it stays the pointer or, in SPIR 1.2, the integer that it came as.
        (Some(handle), None) | (None, Some(handle)) => {
            let is_sampler = module.strings[handle.name] == "spirv.Sampler";
            [a, b].iter().any(|&ty| types.is_pointer(ty) || (is_sampler && ty == Type::I32))
        }
        (None, None) => {
            (types.is_pointer(a) && types.is_pointer(b) && types.has_spirv_cast(a, b))
                || are_alike(module, a, b)
        }
    }
}

/// Whether two types are the same but for pointees and the names of structs.
fn are_alike(module: &Module, a: Type, b: Type) -> bool {
    let types = &module.types;
    let (mut pending, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = pending.pop() {
        if types.agree(a, b) || !seen.insert((a, b)) {
            continue;
        }
        let have_one_shape = match (&types[a], &types[b]) {
            (TypeKind::Array { len: a, .. }, TypeKind::Array { len: b, .. }) => a == b,
            (TypeKind::Struct(a), TypeKind::Struct(b)) if !a.is_opaque() && !b.is_opaque() => {
                a.is_packed() == b.is_packed() && a.members().len() == b.members().len()
            }
            _ => false,
        };
        if !have_one_shape {
            return false;
        }
        pending.extend(types.parts(a).zip(types.parts(b)));
    }
    true
}

fn values_match(module: &Module, claim: Claim, assumed: Type, defined: Type) -> bool {
    let types = &module.types;
    let has_no_length = assumed.is_array() && types.member_count(assumed) == Some(0);
    if types.is_opaque(assumed) || has_no_length {
        return true;
    }
    let (assumed_bytes, defined_bytes) = (module.size_of(assumed), module.size_of(defined));
    let are_aggregates = types.is_aggregate(assumed) && types.is_aggregate(defined);
    match claim {
        Claim::Common { .. } => assumed_bytes <= defined_bytes,
        // A table that is only a default may give way to one of any length.
        Claim::Weak | Claim::LinkOnce if are_aggregates => true,
        // Clang gives an initialised union or array a type that follows its initialiser.
        _ if are_aggregates => assumed_bytes == defined_bytes,
        _ => {
            types.agree(assumed, defined)
                || (assumed.is_handle() || defined.is_handle()) && can_be_passed(module, assumed, defined)
        }
    }
}
