//! Gives the linked module its functions and globals: those that prevail, in the order of the inputs.

use bstr::BStr;
use llspv_grammar::Decoration;
use llspv_ir::{Bodies, Const, Error, FuncId, GlobalId, Linkage, Module, Result, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::import::Importer;
use super::resolve::{Claim, InputSymbol, Resolution, SymbolId, symbols_of};
use super::{Provenance, matching};

/// Declares each symbol that prevails, and makes the addresses of the others stand for it.
pub fn declare(
    linked: &mut Module,
    importers: &mut [Importer],
    resolution: &Resolution,
    input_names: &[&str],
    provenance: &mut Provenance,
) -> Result<()> {
    let symbols: Vec<InputSymbol> = importers
        .iter()
        .enumerate()
        .flat_map(|(index, importer)| symbols_of(importer.source, index))
        .collect();
    let mut local_names = LocalNames::default();
    for symbol in symbols.iter().filter(|symbol| resolution.replacement(symbol).is_none()) {
        let name = match symbol.claim {
            Claim::None => local_names.unused(linked, symbol.name, resolution),
            _ => linked.strings.intern(symbol.name),
        };
        let importer = &mut importers[symbol.input];
        let address = match symbol.id {
            SymbolId::Function(old) => {
                let new = declare_function(linked, importer, old, name);
                provenance.add_function(new, symbol.input, old);
                linked.functions[new].address()
            }
            SymbolId::Global(old) => declare_global(linked, importer, old, name),
        };
        importer.set_address(symbol.address, address);
    }
    for symbol in &symbols {
        let Some(prevailing) = resolution.replacement(symbol) else { continue };
        let address = importers[prevailing.input].constant(linked, prevailing.address);
        let importer = &mut importers[symbol.input];
        if !matches!(prevailing.claim, Claim::Declaration | Claim::Appending) {
            let names = [symbol, prevailing].map(|it| input_names[it.input]);
            matching::check(linked, importer, symbol, address, names)
                .map_err(|error| error.at(symbol.pos))?;
        }
        let address = stand_in(linked, importer, symbol, address);
        importer.set_address(symbol.address, address);
    }
    Ok(())
}

#[derive(Default)]
struct LocalNames {
    taken: FxHashSet<Symbol>,
    last_suffix: usize,
}

impl LocalNames {
    fn unused(&mut self, linked: &Module, wanted: &BStr, resolution: &Resolution) -> Symbol {
        let mut name = linked.strings.intern(wanted);
        while name != Symbol::EMPTY && (resolution.has(&linked.strings[name]) || !self.taken.insert(name)) {
            self.last_suffix += 1;
            name = linked.strings.intern([&**wanted, format!(".{}", self.last_suffix).as_bytes()].concat());
        }
        name
    }
}

fn declare_function(linked: &mut Module, importer: &mut Importer, id: FuncId, name: Symbol) -> FuncId {
    let old = &importer.source.functions[id];
    let (ty, mut attributes) = (importer.ty(linked, old.ty()), importer.attributes(linked, old.attributes));
    // Among opaque pointers a pointee is only inferred, and a kernel's arguments must keep the types that they had.
    if importer.source.typed_pointers && !linked.typed_pointers {
        attributes = linked.edit_attributes(attributes, |list| {
            for (index, param) in linked.types.parts(ty).skip(1).enumerate() {
                let stated = &mut list.param_mut(index).pointee;
                *stated = stated.or(linked.types.pointee(param));
            }
        });
    }
    let new = linked.add_function(name, ty, attributes);
    linked.retype_function(new, ty, importer.source.function_space(id));
    let function = &mut linked.functions[new];
    (function.linkage, function.convention, function.pos) = (old.linkage, old.convention, old.pos);
    new
}

fn declare_global(linked: &Module, importer: &mut Importer, id: GlobalId, name: Symbol) -> Const {
    let old = &importer.source.globals[id];
    let (ty, attributes) = (importer.ty(linked, old.ty()), importer.attributes(linked, old.attributes));
    let new = linked.add_global_with(name, ty, old.space(), |new| {
        (new.kind, new.linkage, new.align, new.pos) = (old.kind, old.linkage, old.align, old.pos);
        (new.unnamed_addr, new.is_retained) = (old.unnamed_addr, old.is_retained);
        (new.externally_initialized, new.attributes) = (old.externally_initialized, attributes);
        new.section = old.section.map(|section| importer.symbol(linked, section));
    });
    linked.globals[new].address()
}

/// What the users of a symbol get in place of its address. The global that prevails takes on what they assume of theirs.
fn stand_in(linked: &mut Module, importer: &mut Importer, symbol: &InputSymbol, address: Const) -> Const {
    let source = importer.source;
    if let (SymbolId::Global(old), Some(new)) = (symbol.id, linked.as_global(address)) {
        let (old, natural) = (&source.globals[old], linked.align_of(linked.globals[new].ty()));
        let new = &mut linked.globals[new];
        if old.align > new.align.or(Some(natural)) {
            new.align = old.align;
        }
        new.unnamed_addr &= old.unnamed_addr;
        new.externally_initialized |= old.externally_initialized;
        if new.linkage == Linkage::ExternWeak && old.linkage == Linkage::External {
            new.linkage = Linkage::External;
        }
    }
    let ty = importer.ty(linked, source.constant(symbol.address).ty);
    // A call stays direct, whatever signature it was written for.
    if linked.as_function(address).is_some() && linked.types.agree(ty, linked.constant(address).ty) {
        return address;
    }
    linked.cast_like(address, linked.undef(ty))
}

/// Gives the symbols of one input that prevail their bodies, their initialisers and all else that may refer to others.
pub fn define(
    linked: &mut Module,
    importer: &mut Importer,
    resolution: &Resolution,
    input: usize,
    bodies: &mut Bodies,
) {
    let source = importer.source;
    let mut bodies: FxHashMap<_, _> = bodies.all_mut().into_iter().collect();
    for symbol in symbols_of(source, input).filter(|symbol| resolution.replacement(symbol).is_none()) {
        let address = importer.constant(linked, symbol.address);
        match (symbol.id, linked.as_function(address), linked.as_global(address)) {
            (SymbolId::Function(old), Some(new), _) => {
                describe_function(linked, importer, old, new);
                if let Some(mut body) = bodies.remove(&old).map(std::mem::take) {
                    importer.renumber(linked, &mut body);
                    linked.set_body(new, body);
                }
            }
            (SymbolId::Global(old), _, Some(new)) => define_global(linked, importer, old, new),
            _ => unreachable!("a symbol that prevails was declared as what it is"),
        }
    }
}

fn describe_function(linked: &mut Module, importer: &mut Importer, old: FuncId, new: FuncId) {
    let old = &importer.source.functions[old];
    let attachments = old.attachments.iter().map(|&it| importer.attachment(linked, it)).collect();
    let modes = old.modes.iter().map(|it| importer.mode(linked, it)).collect();
    let decorations = old.decorations.iter().map(|it| importer.decoration(linked, it)).collect();
    let of_params =
        old.param_decorations.iter().map(|(index, it)| (*index, importer.decoration(linked, it))).collect();
    let new = &mut linked.functions[new];
    (new.attachments, new.modes, new.decorations, new.param_decorations) =
        (attachments, modes, decorations, of_params);
}

fn define_global(linked: &mut Module, importer: &mut Importer, old: GlobalId, new: GlobalId) {
    let old = &importer.source.globals[old];
    let initializer = old.initializer.map(|value| importer.constant(linked, value));
    let attachments = old.attachments.iter().map(|&it| importer.attachment(linked, it)).collect();
    // Only a built-in variable that its input never reads is still decorated. If another does, the emitter declares it.
    let kept = old.decorations.iter().filter(|it| it.kind != Decoration::BuiltIn);
    let decorations = kept.map(|it| importer.decoration(linked, it)).collect();
    let new = &mut linked.globals[new];
    (new.initializer, new.attachments, new.decorations) = (initializer, attachments, decorations);
}

/// Makes each appending global hold the elements of all its parts.
pub fn append_lists(
    linked: &mut Module,
    importers: &mut [Importer],
    resolution: &Resolution,
    input_names: &[&str],
) -> Result<()> {
    let mut lists = std::collections::BTreeMap::<GlobalId, Vec<Const>>::new();
    for (index, importer) in importers.iter_mut().enumerate() {
        let source = importer.source;
        for symbol in symbols_of(source, index).filter(|symbol| symbol.claim == Claim::Appending) {
            let address = linked.strip_casts(importer.constant(linked, symbol.address));
            let part = source.as_global(symbol.address).and_then(|id| source.globals[id].initializer);
            let (Some(list), Some(part)) = (linked.as_global(address), part) else { continue };
            let part = importer.constant(linked, part);
            let [ty, first_ty] = [linked.constant(part).ty, linked.globals[list].ty()];
            // LLVM's own lists are only read element by element, and their pointers may be typed in some inputs alone.
            let fits = symbol.name.starts_with(b"llvm.")
                || linked.types.member(ty, 0) == linked.types.member(first_ty, 0);
            if !ty.is_array() || !fits {
                let (name, first) =
                    (symbol.name, resolution.replacement(&symbol).map_or(index, |it| it.input));
                let (first, this) = (input_names[first], input_names[index]);
                let message =
                    format!("the parts of `{name}` in {first} and {this} are not arrays of one type");
                return Err(Error::invalid(message).at(symbol.pos));
            }
            let count = linked.types.member_count(ty).unwrap_or(0);
            linked.afford_expansion(count as usize).map_err(|error| error.at(symbol.pos))?;
            lists.entry(list).or_default().extend((0..count).filter_map(|index| linked.element(part, index)));
        }
    }
    for (list, elements) in lists {
        let types: Vec<_> = elements.iter().map(|&element| linked.constant(element).ty).collect();
        let ty = match types[..] {
            [] => continue,
            [first, ..] if types.iter().all(|&ty| linked.types.agree(ty, first)) => {
                linked.types.array(first, types.len() as u64)
            }
            _ => linked.types.literal_struct(&types, false),
        };
        linked.retype_global(list, ty, linked.globals[list].space());
        linked.globals[list].initializer = Some(linked.aggregate(ty, elements));
    }
    Ok(())
}
