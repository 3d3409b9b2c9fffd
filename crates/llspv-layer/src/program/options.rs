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
const ONLY_FOR_LINKING: [&str; 3] = ["-create-library", "-enable-link-options", "-cl-no-signed-zeroes"];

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

    /// These, with what the options of the parts add, for a build of them all.
    pub fn for_linked(&self, parts: &[&Options]) -> Self {
        let words = || parts.iter().flat_map(|part| &part.0).map(String::as_str);
        // The newest language decides whether work-groups may be uneven.
        let language = words().filter(|word| word.starts_with("-cl-std=")).max();
        let demands = DEMANDS.into_iter().filter(|it| parts.iter().any(|part| part.has(it)));
        let licences = LICENCES.into_iter().filter(|it| parts.iter().all(|part| part.has(it)));
        let added = language.into_iter().chain(demands).chain(licences).filter(|it| !self.has(it));
        let own = self.0.iter().map(String::as_str).filter(|word| !ONLY_FOR_LINKING.contains(word));
        Self(added.chain(own).map(str::to_owned).collect())
    }

    /// A driver without device-side enqueue refuses OpenCL C 2.0, even for SPIR-V.
    pub fn without_opencl_2(&self) -> String {
        self.to_string().replace("-cl-std=CL2.0", "-cl-std=CL3.0")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_relaxes_only_what_all_its_parts_do() {
        let parts =
            ["-cl-std=CL1.2 -g -cl-mad-enable -cl-finite-math-only", "-cl-std=CL2.0 -cl-mad-enable -w"];
        let [first, second] = parts.map(Options::from);
        let linked = Options::from("-create-library -cl-denorms-are-zero").for_linked(&[&first, &second]);
        assert_eq!(linked, "-cl-std=CL2.0 -g -cl-mad-enable -cl-denorms-are-zero".into());
    }
}
