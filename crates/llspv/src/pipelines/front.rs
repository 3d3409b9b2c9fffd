//! From an input of either format to the canonical form, where the way to SPIR-V starts.

use std::borrow::Cow;

use llspv_grammar::Profile;
use llspv_ir::analysis::Roots;
use llspv_ir::{Module, Result, verify};
use llspv_opencl::RecogniseOptions;
use llspv_passes::{Watch, for_llvm};

use super::machine;
use crate::{AddressSpaces, ToSpirv, input};

pub enum Source<'a> {
    /// Text or bitcode.
    Llvm(&'a [u8]),
    Spirv(Cow<'a, [u32]>),
}

impl Source<'_> {
    /// Gives a verified module, and what its output may use. With `roots`, a body that they do not reach may be left unread.
    pub fn read(&self, options: &ToSpirv, roots: Option<Roots>, watch: &Watch) -> Result<(Module, Profile)> {
        let (mut module, numbering) = watch.time("read", || match self {
            Self::Llvm(bytes) => {
                input::read_llvm(bytes, roots).map(|module| (module, options.address_spaces.clone()))
            }
            Self::Spirv(words) => {
                let mut module = llspv_spirv::lift_reached(words, &options.for_lifting(), roots)?;
                llspv_llvm::recognise_imported_intrinsics(&mut module)?;
                Ok((module, AddressSpaces::default()))
            }
        })?;
        let profile = machine::settle(&mut module, options)?;
        watch.time("verify", || verify(&mut module))?;
        machine::renumber_address_spaces(&mut module, &numbering);
        Ok((module, profile))
    }

    /// A module that cannot be read may have any.
    pub fn has_spec_constant(&self, id: u32) -> bool {
        let Self::Spirv(words) = self else { return false };
        llspv_spirv::spec_constants(words)
            .ok()
            .is_none_or(|all| all.iter().any(|constant| constant.id() == id))
    }

    /// Brings the module that [`read`](Self::read) gave to the canonical form.
    pub fn recognise(&self, module: &mut Module, options: &RecogniseOptions) -> Result<()> {
        match self {
            Self::Llvm(_) => llspv_opencl::recognise(module, options),
            Self::Spirv(_) => {
                // Passes know an access to be volatile only by its own flag.
                for_llvm::volatile::mark_accesses(module)?;
                llspv_opencl::recognise_lifted(module, options)
            }
        }
    }
}

/// The options, with what the inputs that are SPIR-V add to them.
pub fn options_for(sources: &[Source], options: &ToSpirv) -> ToSpirv {
    let mut options = options.clone();
    for source in sources {
        if let Source::Spirv(words) = source {
            options.inherit_from(words);
        }
    }
    options
}
