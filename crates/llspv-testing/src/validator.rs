//! Runs `spirv-val`, and sets aside the complaints for which it is itself at fault.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::tools;

/// What it says of modules that are valid. `docs/limits.md` gives the reasons.
const OWN_FAULTS: &[&str] = &[
    "Invalid extended instruction import 'SPIRV.debug'",
    "ConstantPipeStorage must appear in a block",
    "decorated with CacheControlLoadINTEL multiple times",
    "decorated with CacheControlStoreINTEL multiple times",
    "Image Operand Lod can only be used with ExplicitLod",
    "with ScopeWorkgroup used without specifying LocalSize",
];

/// It cannot judge a module that has one of these.
pub const UNKNOWN_EXTENSIONS: [&str; 5] = [
    "SPV_INTEL_float_controls2",
    "SPV_INTEL_global_variable_decorations",
    "SPV_INTEL_hw_thread_queries",
    "SPV_INTEL_joint_matrix",
    "SPV_INTEL_vector_compute",
];

/// One for each invalid module in a folder, or for the one in a file.
pub fn complaints(path: &Path) -> Result<Vec<String>> {
    let result = tools::command("spirv-val")?.arg(path).output()?;
    let said = String::from_utf8_lossy(&result.stderr);
    let errors: Vec<&str> = said.split("error: ").skip(1).map(str::trim).collect();
    ensure!(matches!(result.status.code(), Some(0 | 1)), "spirv-val {path:?}: {}\n{said}", result.status);
    ensure!(result.status.success() == errors.is_empty(), "spirv-val {path:?}: {}\n{said}", result.status);
    let is_ours = |error: &&str| !OWN_FAULTS.iter().any(|fault| error.contains(fault));
    Ok(errors.into_iter().filter(is_ours).map(str::to_owned).collect())
}
