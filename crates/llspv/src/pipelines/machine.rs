//! Settles what machine a module is for: its triple, its data layout and how it numbers address spaces.

use llspv_grammar::Profile;
use llspv_ir::{AddressSpace, DataLayout, Error, Module, Remedy, Result, TypeKind};

use crate::{AddressSpaces, ToSpirv, Triple};

/// Gives back what the output may use.
pub fn settle(module: &mut Module, options: &ToSpirv) -> Result<Profile> {
    let triple = choose_triple(&module.triple, options.triple)?;
    if module.layout.text().is_empty()
        || module.layout.pointer_bits(AddressSpace::GLOBAL) != triple.pointer_bits
    {
        module.layout = DataLayout::spir(triple.pointer_bits);
    }
    check_pointer_widths(module, triple.pointer_bits)?;
    let caps = [triple.max_version, options.triple.and_then(|given| given.max_version)];
    let mut profile = options.profile();
    profile.max_version = caps.into_iter().flatten().fold(profile.max_version, Ord::min);
    Ok(profile)
}

fn choose_triple(own: &str, given: Option<Triple>) -> Result<Triple> {
    match (own.parse::<Triple>(), given) {
        (Ok(triple), Some(given)) if triple.pointer_bits != given.pointer_bits => {
            let message = format_args!(
                "the module is for `{own}`, but the given triple asks for {} bits",
                given.pointer_bits
            );
            Err(Error::invalid(message).with_remedy(Remedy::OmitTriple))
        }
        (Ok(triple), _) | (Err(_), Some(triple)) => Ok(triple),
        (Err(_), None) if own.is_empty() => {
            Err(Error::invalid("the module has no target triple").with_remedy(Remedy::GiveTriple))
        }
        (Err(_), None) => {
            Err(Error::unsupported(format_args!("the module is for `{own}`, not for an OpenCL device"))
                .with_hint("compile it with clang's --target=spir64"))
        }
    }
}

/// All of SPIR-V's pointers have one width, so an aggregate with a pointer of another would change its layout.
fn check_pointer_widths(module: &Module, bits: u32) -> Result<()> {
    let types = &module.types;
    let mut members = types.ids().filter(|&ty| types.is_aggregate(ty)).flat_map(|ty| types.parts(ty));
    match members.find_map(|member| types.space(member).filter(|&it| module.layout.pointer_bits(it) != bits)) {
        Some(AddressSpace(space)) => Err(Error::unsupported(format_args!(
            "an aggregate holds a pointer to address space {space}, which the data layout does not give {bits} bits"
        ))
        .with_hint("compile with clang's --target=spir64")),
        None => Ok(()),
    }
}

/// This leaves stale constants in the module, so it must be verified before.
pub fn renumber_address_spaces(module: &mut Module, numbering: &AddressSpaces) {
    let standard = |space| match numbering.standard(space) {
        // These only say where global memory lies, and SPIR-V needs an extension to repeat that.
        AddressSpace::GLOBAL_DEVICE | AddressSpace::GLOBAL_HOST => AddressSpace::GLOBAL,
        space => space,
    };
    let renumbered = |module: &Module, ty| match module.types[ty] {
        TypeKind::Pointer { space, pointee } if standard(space) != space => {
            Some(module.types.pointer_to(pointee, standard(space)))
        }
        _ => None,
    };
    if module.types.ids().any(|ty| renumbered(module, ty).is_some()) {
        module.map_types(renumbered);
    }
}
