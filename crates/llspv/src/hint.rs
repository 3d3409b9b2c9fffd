//! Words the way out of an error for whoever is calling.

use llspv_ir::Remedy;

/// How a program or a binding spells the things that a hint may ask for. See
/// [`Error::report_in`](crate::Error::report_in).
pub trait Wording {
    /// The verb for giving an option, such as `pass` or `set`.
    fn verb(&self) -> &str;
    /// The spelling of the option that [`Options::set`](crate::Options::set) knows as `name`.
    fn option(&self, name: &str) -> String;
    /// Tells a user who gave SPIR-V how to reach [`to_llvm`](crate::to_llvm).
    fn use_to_llvm(&self) -> &str;
    /// Tells a user who gave LLVM IR how to reach [`to_spirv`](crate::to_spirv).
    fn use_to_spirv(&self) -> &str;
    /// The name of [`check_enqueue`](crate::check_enqueue).
    fn check_enqueue(&self) -> &str;
    /// The name of [`spec_constants`](crate::spec_constants).
    fn spec_constants(&self) -> &str;
}

/// The ways out of an error, any one of which will do.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    remedies: Vec<Remedy>,
    advice: Option<String>,
    /// All of it, in words that suit any caller.
    pub neutral: String,
}

enum Phrase {
    /// An option with its value. Several share one verb.
    Setting(String),
    Clause(String),
}

impl Hint {
    pub fn new(remedies: &[Remedy], advice: Option<String>) -> Option<Self> {
        let clauses: Vec<String> = remedies.iter().map(Remedy::to_string).chain(advice.clone()).collect();
        (!clauses.is_empty()).then(|| Self {
            remedies: remedies.to_vec(),
            advice,
            neutral: clauses.join(", or "),
        })
    }

    pub fn in_words_of(&self, wording: &dyn Wording) -> String {
        let (mut settings, mut clauses) = (Vec::new(), Vec::new());
        for &remedy in &self.remedies {
            match phrase(remedy, wording) {
                Phrase::Setting(setting) => settings.push(setting),
                Phrase::Clause(clause) => clauses.push(clause),
            }
        }
        if !settings.is_empty() {
            clauses.insert(0, format!("{} {}", wording.verb(), settings.join(" or ")));
        }
        clauses.extend(self.advice.clone());
        clauses.join(", or ")
    }
}

fn phrase(remedy: Remedy, wording: &dyn Wording) -> Phrase {
    use Phrase::{Clause, Setting};
    let (verb, option) = (wording.verb(), |name| wording.option(name));
    match remedy {
        Remedy::AllowExtension(extension) => Setting(format!("{}=+{extension}", option("spirv-ext"))),
        Remedy::AllowExtensionFor(extension, case) => {
            Setting(format!("{}=+{extension} for {case}", option("spirv-ext")))
        }
        Remedy::AllowVersion(version) => Setting(format!("{}={version}", option("spirv-max-version"))),
        Remedy::AllowUnknownInstructions => Clause(format!(
            "to import it as a function, {verb} {} with the prefix `__spirv_`",
            option("spirv-allow-unknown-intrinsics")
        )),
        Remedy::AllowUnknownIntrinsics => {
            Clause(format!("to import it as a function, {verb} {}", option("spirv-allow-unknown-intrinsics")))
        }
        Remedy::GiveTriple => Setting(format!("{0}=spirv64 or {0}=spirv32", option("triple"))),
        Remedy::OmitTriple => {
            Clause(format!("leave {} out: it is for a module that has none", option("triple")))
        }
        Remedy::NumberAddressSpaces => Clause(format!(
            "if the front end numbers address spaces differently, {verb} {}",
            option("address-spaces")
        )),
        Remedy::LlvmAtLeast(release) => Setting(format!("{}={release} or later", option("llvm-version"))),
        Remedy::LlvmAtMost(release) => Setting(format!("{}={release} or earlier", option("llvm-version"))),
        Remedy::EarlierLlvm => Setting(format!("an earlier {}", option("llvm-version"))),
        Remedy::OpenCl20Environment => Setting(format!("{}=CL2.0", option("spirv-target-env"))),
        Remedy::SpirvFriendlyEnvironment => Setting(format!("{}=SPV-IR", option("spirv-target-env"))),
        Remedy::SpecialiseConstant => Clause(format!(
            "give it a value with {}, or leave out {}",
            option("spec-const"),
            option("keep-spec-const")
        )),
        Remedy::GiveSpecValue => Setting(format!(
            "{} for the constants that it depends on, or {} for their defaults",
            option("spec-const"),
            option("freeze-spec-const")
        )),
        Remedy::OnlyKernels => {
            Clause(format!("to leave out what no kernel reaches, {verb} {}", option("only-kernels")))
        }
        Remedy::TranslateToLlvm => Clause(wording.use_to_llvm().to_owned()),
        Remedy::TranslateToSpirv => Clause(wording.use_to_spirv().to_owned()),
        Remedy::CheckEnqueue => Clause(format!("{} names the operand", wording.check_enqueue())),
        Remedy::ListSpecConstants => {
            Clause(format!("{} lists the module's specialisation constants", wording.spec_constants()))
        }
    }
}

#[cfg(test)]
mod tests {
    use llspv_grammar::{Extension, Version};

    use super::*;

    struct Brackets;

    impl Wording for Brackets {
        fn verb(&self) -> &str {
            "choose"
        }
        fn option(&self, name: &str) -> String {
            format!("[{name}]")
        }
        fn use_to_llvm(&self) -> &str {
            "go back"
        }
        fn use_to_spirv(&self) -> &str {
            "go forward"
        }
        fn check_enqueue(&self) -> &str {
            "[check]"
        }
        fn spec_constants(&self) -> &str {
            "[list]"
        }
    }

    #[test]
    fn ways_out_are_alternatives_in_any_wording() {
        let remedies = [Remedy::AllowExtension(Extension::KhrFma), Remedy::AllowVersion(Version::V1_2)];
        let hint = Hint::new(&remedies, Some("do without".to_owned())).unwrap();
        assert_eq!(hint.neutral, "allow the extension SPV_KHR_fma, or allow SPIR-V 1.2, or do without");
        assert_eq!(
            hint.in_words_of(&Brackets),
            "choose [spirv-ext]=+SPV_KHR_fma or [spirv-max-version]=1.2, or do without"
        );
        assert!(Hint::new(&[], None).is_none());
    }
}
