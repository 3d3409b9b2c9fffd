//! What SPIR-V input adds to the options. Its producer has chosen for some consumer, and that choice stands until a
//! device or an option says otherwise.

use llspv_grammar::{Decoration, Extension, Opcode, instructions, split_string};
use llspv_spirv::DebugForm;

use super::{DebugInfoVersion, ToSpirv};

impl ToSpirv {
    /// Faults in `words` are left for the lifter to report.
    pub(crate) fn inherit_from(&mut self, words: &[u32]) {
        let text = |words| String::from_utf8_lossy(&split_string(words).unwrap_or_default().0).into_owned();
        for instruction in instructions(words).map_while(Result::ok) {
            match (instruction.opcode, instruction.operands) {
                (Opcode::Extension, name) if self.device.is_none() => {
                    if let Some(extension) = Extension::from_name(&text(name)) {
                        self.extensions.inherit(extension);
                    }
                }
                (Opcode::ExtInstImport, name) if self.device.is_none() => {
                    let form = DebugForm::of_set(text(name).as_bytes());
                    self.debug_info_version = self.debug_info_version.or(form.map(version_of));
                }
                // An intrinsic or a `__spirv_*` function that is an import stays one, except in a whole program.
                (Opcode::Decorate, &[_, kind, ref name @ ..])
                    if kind == Decoration::LinkageAttributes as u32 && self.only_kernels.is_none() =>
                {
                    let name = text(name);
                    if name.starts_with("llvm.") || name.contains("__spirv_") {
                        self.unknown_intrinsics.push(name);
                    }
                }
                (Opcode::Function, _) => break,
                _ => {}
            }
        }
    }
}

fn version_of(form: DebugForm) -> DebugInfoVersion {
    match form {
        DebugForm::Legacy => DebugInfoVersion::Legacy,
        DebugForm::OpenCl100 => DebugInfoVersion::OpenCl100,
        DebugForm::Shader100 => DebugInfoVersion::Shader100,
        DebugForm::Shader200 => DebugInfoVersion::Shader200,
    }
}
