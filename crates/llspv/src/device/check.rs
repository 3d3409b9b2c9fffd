//! Holds a SPIR-V module, as it stands, against a profile.

use llspv_device::Device;
use llspv_grammar::{Capability, Extension, Header, Opcode, Version, instructions, string_at};
use llspv_ir::{Error, Result, verify};
use llspv_passes::fit::unmet;

use crate::ToLlvm;

pub fn check(words: &[u32], device: &Device) -> Result<()> {
    let mut module = llspv_spirv::lift(words, &ToLlvm::new().for_lifting())?;
    verify(&mut module)?;
    let declared = unmet_declarations(words, device).map_err(|fault| Error::invalid(fault.message))?;
    unmet::check(&module, &device.profile, &declared)
}

/// A driver refuses a module for what it declares, whether it uses that or not.
fn unmet_declarations(words: &[u32], device: &Device) -> Result<Vec<String>, llspv_grammar::Error> {
    let (profile, version) = (&device.profile, Header::parse(words)?.version);
    let mut unmet = Vec::from_iter((version > profile.max_version).then(|| format!("SPIR-V {version}")));
    for instruction in instructions(words) {
        let instruction = instruction?;
        unmet.extend(match (instruction.opcode, instruction.operands) {
            (Opcode::Capability, &[word]) => Capability::from_word(word)
                .filter(|&it| profile.forbidden.contains(it))
                .map(unmet::of_capability),
            (Opcode::Extension, words) => Some(string_at(words))
                .filter(|name| !has_extension(device, name))
                .map(|name| format!("the extension {name}")),
            (Opcode::ExtInstImport, words) => Some(string_at(words))
                .filter(|name| !has_instruction_set(device, name))
                .map(|name| format!("the instruction set {name}")),
            (Opcode::MemoryModel, _) => break,
            _ => None,
        });
    }
    Ok(unmet)
}

fn has_extension(Device { profile, debug_info, .. }: &Device, name: &str) -> bool {
    let is_for_debug_info = |extension| {
        extension == Extension::KhrNonSemanticInfo && debug_info.is_some_and(|form| form.is_non_semantic())
    };
    Extension::from_name(name)
        .is_some_and(|extension| profile.permits(extension) || is_for_debug_info(extension))
}

fn has_instruction_set(Device { profile, debug_info, .. }: &Device, name: &str) -> bool {
    let skips_non_semantic =
        profile.max_version >= Version::V1_6 || profile.permits(Extension::KhrNonSemanticInfo);
    name == "OpenCL.std"
        || (name.starts_with("NonSemantic.") && skips_non_semantic)
        || debug_info.is_some_and(|form| form.set_name() == name)
}
