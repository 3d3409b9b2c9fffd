//! Options for the way from LLVM IR to SPIR-V.

use std::num::NonZeroUsize;

use super::{AddressSpaces, DebugInfoVersion, Extensions, SpirvFormat, SpirvVersion, Timings, Triple};

/// Options for [`to_spirv`](crate::to_spirv).
#[derive(Clone, Debug)]
#[must_use]
pub struct ToSpirv {
    pub(crate) format: SpirvFormat,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) timings: Timings,
    pub(crate) max_version: SpirvVersion,
    pub(crate) extensions: Extensions,
    pub(crate) triple: Option<Triple>,
    pub(crate) address_spaces: AddressSpaces,
    pub(crate) enqueue_operands_by_value: bool,
    pub(crate) unknown_intrinsics: Vec<String>,
    pub(crate) fmuladd_as_mad: bool,
    pub(crate) kernel_arg_types_as_strings: bool,
    pub(crate) debug_info_version: DebugInfoVersion,
    pub(crate) extra_debug_expressions: bool,
    pub(crate) preserve_aux_data: bool,
}

impl Default for ToSpirv {
    fn default() -> Self {
        Self {
            format: SpirvFormat::Binary,
            jobs: None,
            timings: Timings::default(),
            max_version: SpirvVersion::default(),
            extensions: Extensions::none(),
            triple: None,
            address_spaces: AddressSpaces::default(),
            enqueue_operands_by_value: false,
            unknown_intrinsics: Vec::new(),
            fmuladd_as_mad: true,
            kernel_arg_types_as_strings: false,
            debug_info_version: DebugInfoVersion::default(),
            extra_debug_expressions: false,
            preserve_aux_data: false,
        }
    }
}

impl ToSpirv {
    /// Binary output of any version, with no extension.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many threads to use, which never changes the output. By default, a large input gets one for
    /// each core and a small one starts none.
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Records in `timings` how long each stage takes.
    pub fn timings(self, timings: Timings) -> Self {
        Self { timings, ..self }
    }

    /// The form of the output.
    pub fn format(self, format: SpirvFormat) -> Self {
        Self { format, ..self }
    }

    /// The newest version that the output may have. It gets the lowest that it needs.
    pub fn max_version(self, max_version: SpirvVersion) -> Self {
        Self { max_version, ..self }
    }

    /// The extensions that the output may use.
    pub fn extensions(self, extensions: Extensions) -> Self {
        Self { extensions, ..self }
    }

    /// The triple of a module that has none.
    pub fn triple(self, triple: Triple) -> Self {
        Self { triple: Some(triple), ..self }
    }

    /// How the input numbers its address spaces.
    pub fn address_spaces(self, address_spaces: AddressSpaces) -> Self {
        Self { address_spaces, ..self }
    }

    /// Whether `OpEnqueueKernel` takes its ND Range and Local Size operands by value, as the specification
    /// says, in place of the pointers that drivers expect.
    pub fn enqueue_operands_by_value(self, enqueue_operands_by_value: bool) -> Self {
        Self { enqueue_operands_by_value, ..self }
    }

    /// Lets an unknown intrinsic whose name starts with `prefix` through, as an imported function.
    pub fn allow_unknown_intrinsics(mut self, prefix: &str) -> Self {
        self.unknown_intrinsics.push(prefix.to_owned());
        self
    }

    /// Whether `llvm.fmuladd` becomes OpenCL's `mad`, as it does by default, or a product and a sum.
    pub fn fmuladd_as_mad(self, fmuladd_as_mad: bool) -> Self {
        Self { fmuladd_as_mad, ..self }
    }

    /// Whether the source names of kernel argument types are kept, in strings that `llvm-spirv` also reads.
    pub fn kernel_arg_types_as_strings(self, kernel_arg_types_as_strings: bool) -> Self {
        Self { kernel_arg_types_as_strings, ..self }
    }

    /// The instruction set for debug information. A non-semantic one implies `SPV_KHR_non_semantic_info`.
    pub fn debug_info_version(self, debug_info_version: DebugInfoVersion) -> Self {
        Self { debug_info_version, ..self }
    }

    /// Whether debug expressions may use operations that no specification has, but `llvm-spirv` reads.
    pub fn extra_debug_expressions(self, extra_debug_expressions: bool) -> Self {
        Self { extra_debug_expressions, ..self }
    }

    /// Whether the attributes and metadata of functions and variables are kept, as `NonSemantic.AuxData`.
    /// This implies `SPV_KHR_non_semantic_info`.
    pub fn preserve_aux_data(self, preserve_aux_data: bool) -> Self {
        Self { preserve_aux_data, ..self }
    }
}
