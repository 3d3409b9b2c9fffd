//! The program's words for the way out of an error.

pub struct Flags;

impl llspv::Wording for Flags {
    fn verb(&self) -> &str {
        "pass"
    }

    fn option(&self, name: &str) -> String {
        format!("--{name}")
    }

    fn use_to_llvm(&self) -> &str {
        "pass -r to translate it to LLVM IR"
    }

    fn use_to_spirv(&self) -> &str {
        "to translate LLVM IR to SPIR-V, leave out -r"
    }

    fn check_enqueue(&self) -> &str {
        "`llspv --check`"
    }

    fn spec_constants(&self) -> &str {
        "--spec-const-info"
    }
}
