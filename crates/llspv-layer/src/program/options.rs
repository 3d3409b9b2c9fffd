//! Build options. The layer reads a few, and leaves the rest to the driver.

use std::fmt::{self, Display};

/// Options that only ask for more, so that a linked program has each that any of its parts has.
const DEMANDS: [&str; 3] = ["-g", "-cl-kernel-arg-info", "-cl-fp32-correctly-rounded-divide-sqrt"];
/// Options that allow less exact results, so that a linked program has only those that all its parts have.
const LICENCES: [&str; 6] = [
    "-cl-denorms-are-zero",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options(Vec<String>);

impl From<&str> for Options {
    fn from(text: &str) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

impl Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}

impl Options {
    pub fn has(&self, option: &str) -> bool {
        self.0.iter().any(|word| word == option)
    }

    /// The options that build what a link with these options has joined.
    pub fn for_linked(&self, parts: &[&Options]) -> Self {
        let demands = DEMANDS.into_iter().filter(|it| self.has(it) || parts.iter().any(|part| part.has(it)));
        let licences =
            LICENCES.into_iter().filter(|it| self.has(it) || parts.iter().all(|part| part.has(it)));
        Self(demands.chain(licences).map(str::to_owned).collect())
    }

    /// A driver without device-side enqueue refuses OpenCL C 2.0, even for SPIR-V.
    pub fn without_opencl_2(&self) -> String {
        self.to_string().replace("-cl-std=CL2.0", "-cl-std=CL3.0")
    }
}
