//! What a statement may use that llspv cannot make up for on some device.

use llspv_testing::device::Driver;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Driver(Driver),
    /// Intel's GPU compiler, for which modules are only written.
    IntelGpu,
}

impl Target {
    /// Its profile.
    pub fn name(self) -> &'static str {
        match self {
            Self::Driver(driver) => driver.name(),
            Self::IntelGpu => "intel-gpu",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Half,
    Double,
    /// A variable in global memory that a kernel may write.
    ProgramScopeVariables,
    /// An atomic operation on 64 bits.
    WideAtomics,
}

impl Feature {
    pub fn is_on(self, target: Target) -> bool {
        match target {
            Target::Driver(Driver::IntelCpu) => true,
            Target::Driver(Driver::Pocl) => self != Self::Half,
            Target::Driver(Driver::Rusticl) => {
                !matches!(self, Self::ProgramScopeVariables | Self::WideAtomics)
            }
            Target::IntelGpu => self != Self::Double,
        }
    }

    /// The features that show in a statement's types.
    pub fn of_types_in(code: &str) -> impl Iterator<Item = Self> {
        let signs = [("half", Self::Half), ("double", Self::Double)];
        signs.into_iter().filter(|(sign, _)| code.contains(sign)).map(|(_, feature)| feature)
    }
}
