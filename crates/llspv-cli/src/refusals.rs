//! The options of `llvm-spirv` that llspv does not have, and why.

use std::ffi::OsString;

const NO_BACK_END: &str = "llspv links no LLVM, and so has no back end to hand over to";

/// A name that ends in a dash stands for all that start so.
const REFUSED: [(&str, &str); 9] = [
    ("s", "llspv writes no LLVM IR on the way to SPIR-V; `--print-after=all` shows its own"),
    ("fnvar-", "llspv does not implement SPV_INTEL_function_variants"),
    ("spirv-debug", "it traces that program's own steps; `--print-after=all` shows llspv's"),
    ("spirv-emit-op-names", "llspv always keeps the names that values have, and makes up none"),
    ("spirv-erase-cl-md", "llspv never copies OpenCL's metadata into SPIR-V"),
    (
        "spirv-expand-step",
        "llspv always gives `step` and `smoothstep` operands of one type, as SPIR-V requires",
    ),
    ("spirv-ext-coming-from-spirv-backend", NO_BACK_END),
    ("spirv-use-llvm-backend-target", NO_BACK_END),
    ("spirv-verify-regularize-passes", "llspv has other passes; `--verify-each` verifies the IR after each"),
];

/// The complaint about the first of the words that is such an option.
pub fn find(words: &[OsString]) -> Option<String> {
    words.iter().skip(1).take_while(|&word| word != "--").find_map(|word| {
        let option = word.to_str()?.split('=').next()?;
        let name = option.strip_prefix("--").or_else(|| option.strip_prefix('-'))?;
        let is_meant = |known: &str| name == known || (known.ends_with('-') && name.starts_with(known));
        let (_, reason) = REFUSED.iter().find(|(known, _)| is_meant(known))?;
        Some(format!("'{option}' is an option of llvm-spirv alone: {reason}"))
    })
}
