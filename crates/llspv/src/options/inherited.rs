//! What SPIR-V input adds to the options. Its producer has chosen for some consumer, and that choice stands until a
//! device or an option says otherwise.

use llspv_grammar::{Decoration, Extension, Opcode, instructions, string_at};
use llspv_spirv::DebugForm;

use super::{DebugInfoVersion, ToSpirv};

impl ToSpirv {
    /// Faults in `words` are left for the lifter to report.
    pub(crate) fn inherit_from(&mut self, words: &[u32]) {
        for instruction in instructions(words).map_while(Result::ok) {
            match (instruction.opcode, instruction.operands) {
                (Opcode::Extension, name) if self.device.is_none() => {
                    if let Some(extension) = Extension::from_name(&string_at(name)) {
                        self.extensions.inherit(extension);
                    }
                }
                (Opcode::ExtInstImport, name) if self.device.is_none() => {
                    let form = DebugForm::of_set(string_at(name).as_bytes());
                    self.debug_info_version = self.debug_info_version.or(form.map(DebugInfoVersion::of));
                }
                // An intrinsic or a `__spirv_*` function that is an import stays one, except in a whole program.
                (Opcode::Decorate, &[_, kind, ref name @ ..])
                    if kind == Decoration::LinkageAttributes as u32 && self.only_kernels.is_none() =>
                {
                    let name = string_at(name);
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
