//! The C library's words for the way out of an error.

pub struct OptionNames;

impl llspv::Wording for OptionNames {
    fn verb(&self) -> &str {
        "set the option"
    }

    fn option(&self, name: &str) -> String {
        name.to_owned()
    }

    fn use_to_llvm(&self) -> &str {
        "call `llspv_to_llvm` to translate it to LLVM IR"
    }

    fn use_to_spirv(&self) -> &str {
        "to translate LLVM IR to SPIR-V, call `llspv_to_spirv`"
    }

    fn check_enqueue(&self) -> &str {
        "`llspv_check_enqueue`"
    }

    fn spec_constants(&self) -> &str {
        "`llspv_list_spec_constants`"
    }
}
