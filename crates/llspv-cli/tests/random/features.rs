//! What a statement may use that some driver lacks.

use llspv_testing::device::Driver;

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Half,
    GenericPointers,
    /// A variable in global memory that has an initialiser.
    ProgramScopeVariables,
    PointersInInitialisers,
    IrreducibleLoops,
    /// Rusticl rounds such an address down, whatever alignment the access states.
    UnalignedLocalAccess,
    /// A parameter that holds no bits.
    EmptyParameters,
    /// Atomics with LLVM's default scope.
    CrossDeviceScope,
}

impl Feature {
    pub fn is_on(self, driver: Driver) -> bool {
        match driver {
            Driver::IntelCpu => true,
            // Its library has no functions on `half`.
            Driver::Pocl => !matches!(self, Self::Half | Self::PointersInInitialisers),
            Driver::Rusticl => self == Self::Half,
        }
    }

    /// The features that show in a statement's types.
    pub fn of_types_in(code: &str) -> impl Iterator<Item = Self> {
        let signs = [("half", Self::Half), ("addrspace(4)", Self::GenericPointers)];
        signs.into_iter().filter(|(sign, _)| code.contains(sign)).map(|(_, feature)| feature)
    }
}
