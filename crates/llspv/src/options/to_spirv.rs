//! Options for the way from LLVM IR to SPIR-V.

use std::num::NonZeroUsize;

use derive_setters::Setters;
pub use llspv_passes::profile::contraction::Contraction;
use llspv_passes::symbols::only_kernels::KernelChoice;

use super::{
    AddressSpaces, DebugInfoVersion, Extensions, Inspection, SpecValue, SpirvFormat, SpirvVersion, Timings,
    Triple,
};
use crate::Device;

/// Options for [`to_spirv`](crate::to_spirv).
#[derive(Clone, Debug, Setters)]
#[setters(strip_option)]
#[must_use]
pub struct ToSpirv {
    /// The form of the output.
    pub(crate) format: SpirvFormat,
    /// How many threads to use, which never changes the output. By default, a large input gets one for
    /// each core and a small one starts none.
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Records in `timings` how long each stage takes.
    pub(crate) timings: Timings,
    /// What to show and check of the IR between passes.
    pub(crate) inspection: Inspection,
    /// The driver that is to run the output. What it lacks is made up for, or else is an error. It gives the defaults for
    /// the version, the extensions and the form of debug information.
    pub(crate) device: Option<Device>,
    /// Whether the output is a whole program for llspv's OpenCL layer to run. The layer provides device-side enqueue,
    /// variables that kernels write, and constructors, so these are lowered if the device lacks them.
    pub(crate) for_layer: bool,
    #[setters(skip)]
    pub(crate) only_kernels: Option<KernelChoice>,
    /// Whether debug information is removed.
    pub(crate) strip_debug: bool,
    #[setters(skip)]
    pub(crate) spec_values: Vec<SpecValue>,
    /// Whether the specialisation constants of SPIR-V input that get no [value](Self::specialize) become ordinary ones,
    /// with their defaults.
    pub(crate) freeze_spec_constants: bool,
    /// The newest version that the output may have. It gets the lowest that it needs.
    pub(crate) max_version: Option<SpirvVersion>,
    /// The extensions that the output may use.
    pub(crate) extensions: Extensions,
    /// The triple of a module that has none.
    pub(crate) triple: Option<Triple>,
    /// How the input numbers its address spaces.
    pub(crate) address_spaces: AddressSpaces,
    /// Whether `OpEnqueueKernel` takes its ND Range and Local Size operands by value, as the specification
    /// says, in place of the pointers that drivers expect.
    pub(crate) enqueue_operands_by_value: bool,
    #[setters(skip)]
    pub(crate) unknown_intrinsics: Vec<String>,
    /// Whether `llvm.fmuladd` becomes OpenCL's `mad`, as it does by default, or a product and a sum.
    pub(crate) fmuladd_as_mad: bool,
    /// Whether kernels may fuse a product and a sum.
    pub(crate) contraction: Contraction,
    /// Whether each variable that is only loaded and stored becomes values, as with LLVM's `mem2reg`.
    pub(crate) promote_variables: bool,
    /// Whether the source names of kernel argument types are kept, in strings that `llvm-spirv` also reads.
    pub(crate) kernel_arg_types_as_strings: bool,
    /// The instruction set for debug information. A non-semantic one implies `SPV_KHR_non_semantic_info`.
    pub(crate) debug_info_version: Option<DebugInfoVersion>,
    /// Whether debug expressions may use operations that no specification has, but `llvm-spirv` reads.
    pub(crate) extra_debug_expressions: bool,
    /// Whether the attributes and metadata of functions and variables are kept, as `NonSemantic.AuxData`.
    /// This implies `SPV_KHR_non_semantic_info`.
    pub(crate) preserve_aux_data: bool,
}

impl Default for ToSpirv {
    fn default() -> Self {
        Self {
            format: SpirvFormat::Binary,
            jobs: None,
            timings: Timings::default(),
            inspection: Inspection::default(),
            device: None,
            for_layer: false,
            only_kernels: None,
            strip_debug: false,
            spec_values: Vec::new(),
            freeze_spec_constants: false,
            max_version: None,
            extensions: Extensions::none(),
            triple: None,
            address_spaces: AddressSpaces::default(),
            enqueue_operands_by_value: false,
            unknown_intrinsics: Vec::new(),
            fmuladd_as_mad: true,
            contraction: Contraction::default(),
            promote_variables: false,
            kernel_arg_types_as_strings: false,
            debug_info_version: None,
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

    /// Makes the output a whole program. It keeps these kernels, what they reach, and the variables that the host may look
    /// up; an import that remains is an error. Names add to those of earlier calls, and with none every kernel is kept.
    pub fn only_kernels(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let choice = self.only_kernels.get_or_insert_default();
        names.into_iter().for_each(|name| choice.add(name.into()));
        self
    }

    /// As [`only_kernels`](Self::only_kernels), for every kernel.
    pub fn only_all_kernels(self) -> Self {
        self.only_kernels(Vec::<String>::new())
    }

    /// Makes a specialisation constant of SPIR-V input an ordinary one, with this value.
    pub fn specialize(mut self, value: SpecValue) -> Self {
        self.spec_values.push(value);
        self
    }

    /// Lets an unknown intrinsic or `__spirv_*` function whose name starts with `prefix` through, as an imported function.
    pub fn allow_unknown_intrinsics(mut self, prefix: &str) -> Self {
        self.unknown_intrinsics.push(prefix.to_owned());
        self
    }
}
