//! What a module says of its language, its version and the extensions that it uses.

use llspv_grammar::{AddressingModel, Capability, ExecutionMode, Extension, MemoryModel, SourceLanguage};
use llspv_ir::{AddressSpace, Error, FuncId, Md, Module, Result};

use super::nodes::{word, words_node};
use crate::handles::Handle;

/// `OpSource` has OpenCL 2.1 as 201000.
const MAJOR: u32 = 100_000;
const MINOR: u32 = 1_000;

fn first_pair(module: &Module, name: &str) -> Option<[u32; 2]> {
    let node = *module.named_md(name)?.first()?;
    Some([word(module, module.md_item(node, 0))?, word(module, module.md_item(node, 1))?])
}

/// The items of all the tuples in `!name`.
fn items<'m>(module: &'m Module, name: &str) -> impl Iterator<Item = Md> + use<'m> {
    module
        .named_md(name)
        .unwrap_or_default()
        .iter()
        .flat_map(|&node| module.md_items(node))
        .flatten()
        .copied()
}

pub(super) fn recognise(module: &mut Module) -> Result<()> {
    let version = |language, name| {
        let [major, minor] = first_pair(module, name)?;
        Some((language, major.checked_mul(MAJOR)?.checked_add(minor.checked_mul(MINOR)?)?))
    };
    let stated = first_pair(module, "spirv.Source")
        .and_then(|[language, version]| Some((SourceLanguage::from_word(language)?, version)));
    let source = stated
        .or_else(|| version(SourceLanguage::CPP_for_OpenCL, "opencl.cxx.version"))
        .or_else(|| version(SourceLanguage::OpenCL_C, "opencl.ocl.version"));
    let mut facts = std::mem::take(&mut module.spirv);
    facts.source = source;
    let mut seen = rustc_hash::FxHashSet::default();
    let names = items(module, "opencl.used.extensions").chain(items(module, "spirv.SourceExtension"));
    facts.source_extensions.extend(
        names
            .filter_map(|name| module.md_string(name))
            .filter(|&name| seen.insert(name))
            .map(|name| module.strings.intern(name)),
    );
    for item in items(module, "spirv.Capability") {
        let capability = word(module, Some(item)).and_then(Capability::from_word);
        if matches!(capability, Some(Capability::VulkanMemoryModel)) {
            return Err(Error::unsupported(
                "`!spirv.Capability` asks for Vulkan's memory model, which no kernel has",
            ));
        }
        facts
            .capabilities
            .push(capability.ok_or_else(|| Error::invalid("`!spirv.Capability` has an unknown capability"))?);
    }
    for name in items(module, "spirv.Extension").filter_map(|item| module.md_string(item)) {
        let unknown =
            || Error::invalid(format_args!("`!spirv.Extension` has the unknown extension `{name}`"));
        facts.extensions.push(Extension::from_name(&name.to_string()).ok_or_else(unknown)?);
    }
    module.spirv = facts;
    Ok(())
}

pub(super) fn spell(module: &mut Module, kernels: &[FuncId]) {
    let is_wide = module.layout.pointer_bits(AddressSpace::PRIVATE) == 64;
    let addressing = if is_wide { AddressingModel::Physical64 } else { AddressingModel::Physical32 };
    let (language, version) = module.spirv.source.unwrap_or((SourceLanguage::Unknown, 0));
    let stated = [version / MAJOR, version % MAJOR / MINOR];
    let opencl = match language {
        SourceLanguage::OpenCL_C | SourceLanguage::OpenCL_CPP if version != 0 => stated,
        SourceLanguage::CPP_for_OpenCL => [if stated[0] > 1 { 3 } else { 2 }, 0],
        _ => [0, 0],
    };
    let mut pairs = vec![
        ("spirv.MemoryModel", [addressing as u32, MemoryModel::OpenCL as u32]),
        ("spirv.Source", [language as u32, version]),
        ("opencl.spir.version", if opencl[0] < 2 { [1, 2] } else { [2, 0] }),
        ("opencl.ocl.version", opencl),
    ];
    pairs.extend((language == SourceLanguage::CPP_for_OpenCL).then_some(("opencl.cxx.version", stated)));
    for (name, pair) in pairs {
        module.add_named_md(name, vec![words_node(module, pair)]);
    }
    if kernels
        .iter()
        .flat_map(|&id| &module.functions[id].modes)
        .all(|mode| mode.kind != ExecutionMode::ContractionOff)
    {
        module.add_named_md(Module::ALLOWS_CONTRACTION, Vec::new());
    }
    let extensions = module.new_md_tuple(
        module.spirv.source_extensions.iter().map(|&name| module.new_md_string(&module.strings[name])),
    );
    module.add_named_md("opencl.used.extensions", vec![extensions]);
    let has_images = module.types.ids().any(|ty| matches!(Handle::of(module, ty), Some(Handle::Image(_))));
    let features = module.new_md_tuple(has_images.then(|| module.new_md_string("cl_images")));
    module.add_named_md("opencl.used.optional.core.features", vec![features]);
}
