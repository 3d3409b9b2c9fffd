//! Options that are set by name, from text. The program and the C library take all theirs this way.

use std::num::NonZeroUsize;

use super::table::{FORMAT, TABLE};
use super::{LlvmFormat, LlvmVersion, ParseError, SpecValue, SpirvFormat, ToLlvm, ToSpirv};
use crate::Device;

/// Options for both directions, set by the names and values in the program's manual.
///
/// ```
/// let mut options = llspv::Options::new();
/// options.set("triple", "spirv32")?;
/// options.set("format", "text")?;
/// let text = llspv::to_spirv(b"@zero = addrspace(1) global i32 0", &options.to_spirv())?;
/// assert!(String::from_utf8(text)?.contains("Physical32"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) to_spirv: ToSpirv,
    pub(super) to_llvm: ToLlvm,
    // Three options choose the form of SPIR-V, and their order does not matter.
    pub(super) wants_text: bool,
    pub(super) wants_assembly: bool,
    pub(super) wants_spt: bool,
}

impl Options {
    /// The defaults of [`ToSpirv::new`] and [`ToLlvm::new`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Every option but `format`, which the program takes from the output's name instead.
    pub fn declarations() -> &'static [Declaration] {
        TABLE
    }

    /// Sets one of the [`declarations`](Self::declarations), or `format` to `binary` or `text`. A list adds to
    /// what was set before, and any other value replaces it. After an error nothing has changed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        let declaration = TABLE
            .iter()
            .chain([&FORMAT])
            .find(|option| option.name == name || option.alias == Some(name))
            .ok_or_else(|| ParseError("there is no such option".to_owned()))?;
        if let ValueKind::OneOf { words, .. } = declaration.value
            && !words.contains(&value)
        {
            return Err(ParseError(format!("expected {}", words.join(" or "))));
        }
        let mut changed = self.clone();
        match declaration.setter {
            Setter::Switch(set) => set(&mut changed, parse_switch(value)?),
            Setter::Text(set) => set(&mut changed, value)?,
        }
        *self = changed;
        Ok(())
    }

    /// As [`ToLlvm::specialize`] and [`ToSpirv::specialize`].
    pub fn specialize(&mut self, value: SpecValue) {
        self.to_spirv.spec_values.push(value);
        self.to_llvm.spec_values.push(value);
    }

    /// The options for [`to_spirv`](crate::to_spirv).
    pub fn to_spirv(&self) -> ToSpirv {
        self.to_spirv.clone().format(self.spirv_format())
    }

    /// The options for [`to_llvm`](crate::to_llvm).
    pub fn to_llvm(&self) -> ToLlvm {
        self.to_llvm.clone().format(self.llvm_format())
    }

    /// The form of SPIR-V that is asked for.
    pub fn spirv_format(&self) -> SpirvFormat {
        if self.wants_spt {
            SpirvFormat::Spt
        } else if self.wants_text || self.wants_assembly {
            SpirvFormat::Assembly
        } else {
            SpirvFormat::Binary
        }
    }

    /// The form of LLVM IR that is asked for.
    pub fn llvm_format(&self) -> LlvmFormat {
        if self.wants_text { LlvmFormat::Text } else { LlvmFormat::Bitcode }
    }

    /// The release of LLVM that output is for.
    pub fn llvm_version(&self) -> LlvmVersion {
        self.to_llvm.llvm_version
    }

    /// The device that output is for, if one was set.
    pub fn device(&self) -> Option<&Device> {
        self.to_spirv.device.as_ref()
    }

    /// As the option `device`, for a profile that is not in a file.
    pub fn set_device(&mut self, device: Device) {
        self.to_spirv.device = Some(device);
    }

    /// The number of threads, if one was set.
    pub fn jobs(&self) -> Option<NonZeroUsize> {
        self.to_spirv.jobs
    }
}

fn parse_switch(text: &str) -> Result<bool, ParseError> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err(ParseError("expected true or false".to_owned())),
    }
}

/// One option, with all that a program needs to offer it.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// Such as `spirv-max-version`.
    pub name: &'static str,
    /// Another name that it answers to.
    pub alias: Option<&'static str>,
    /// What it takes.
    pub value: ValueKind,
    /// The title of its group, such as `To LLVM IR`.
    pub heading: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    /// Whether short help should leave it out.
    pub is_rare: bool,
    setter: Setter,
}

/// What an option takes. A `placeholder` stands for the value in help, as `N` does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum ValueKind {
    /// `true` or `false`. The name alone means `true`.
    Switch,
    /// Text that the option parses.
    Required { placeholder: &'static str },
    /// The same, but the name alone means `implied`.
    Optional { placeholder: &'static str, implied: &'static str },
    /// One of a few `words`.
    OneOf { placeholder: &'static str, words: &'static [&'static str] },
}

type SetFromText = fn(&mut Options, &str) -> Result<(), ParseError>;

#[derive(Clone, Copy, Debug)]
enum Setter {
    Switch(fn(&mut Options, bool)),
    Text(SetFromText),
}

impl Declaration {
    pub(super) const fn switch(
        name: &'static str,
        heading: &'static str,
        help: &'static str,
        set: fn(&mut Options, bool),
    ) -> Self {
        let (value, setter) = (ValueKind::Switch, Setter::Switch(set));
        Self { name, alias: None, value, heading, help, is_rare: false, setter }
    }

    pub(super) const fn with_value(
        name: &'static str,
        value: ValueKind,
        heading: &'static str,
        help: &'static str,
        set: SetFromText,
    ) -> Self {
        Self { name, alias: None, value, heading, help, is_rare: false, setter: Setter::Text(set) }
    }

    pub(super) const fn also_named(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub(super) const fn rare(self) -> Self {
        Self { is_rare: true, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_options_have_one_name() {
        let names: Vec<&str> = TABLE
            .iter()
            .chain([&FORMAT])
            .flat_map(|option| option.alias.into_iter().chain([option.name]))
            .collect();
        assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
    }

    #[test]
    fn a_list_adds_up_and_a_refused_one_changes_nothing() {
        let mut options = Options::new();
        options.set("spec-const", "1:i8:1 ").unwrap();
        assert!(options.set("spec-const", "2:i8:2 3:i8:300").is_err());
        options.set("spec-const", "4:i8:4").unwrap();
        assert_eq!(options.to_llvm().spec_values, [1, 4].map(|id| SpecValue::from_bits(id, 1, id.into())));
    }

    #[test]
    fn spt_wins_over_other_text_in_any_order() {
        let mut options = Options::new();
        options.set("spirv-text", "TRUE").unwrap();
        options.set("format", "text").unwrap();
        assert_eq!(options.spirv_format(), SpirvFormat::Spt);
        options.set("spirv-text", "0").unwrap();
        assert_eq!(options.spirv_format(), SpirvFormat::Assembly);
        assert!(options.set("format", "spt").is_err());
    }
}
