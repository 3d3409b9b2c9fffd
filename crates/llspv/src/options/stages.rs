//! The options as each stage takes them.

use llspv_grammar::{Extensions, Profile, Version};
use llspv_opencl::{BuiltinFormat, RecogniseOptions, SpellOptions};
use llspv_passes::PassOptions;
use llspv_spirv::{DebugForm, DebugOptions, Destination, LiftOptions};

use super::{Environment, ToLlvm, ToSpirv};

impl ToSpirv {
    /// The device's profile, or what SPIR-V allows, changed by the options that were given outright.
    pub(crate) fn profile(&self) -> Profile {
        let mut profile = self.device.as_ref().map_or_else(Profile::default, |device| device.0.profile);
        profile.max_version = self.max_version.map_or(profile.max_version, |given| given.0);
        self.extensions.apply_to(&mut profile);
        profile
    }

    /// Whether the consumer is known to take the newest version that the profile has.
    pub(crate) fn states_version(&self) -> bool {
        self.max_version.is_some() || self.device.is_some()
    }

    /// `None` if the output is to have no debug information.
    pub(crate) fn debug_info(&self) -> Option<DebugForm> {
        let by_default =
            self.device.as_ref().map_or(Some(DebugForm::default()), |device| device.0.debug_info);
        self.debug_info_version.map(DebugForm::from).or(by_default).filter(|_| !self.strip_debug)
    }

    /// Whether there is anything to do to an input that is SPIR-V already.
    pub(crate) fn takes_spirv(&self) -> bool {
        self.device.is_some() || self.only_kernels.is_some() || self.strip_debug || self.freeze_spec_constants
    }

    /// The version and the extensions are limits on the output, and the input may have any.
    pub(crate) fn for_lifting(&self) -> LiftOptions {
        LiftOptions {
            profile: Profile::new(Version::LATEST, Extensions::all()),
            spec_values: self.spec_values.iter().map(|value| value.0).collect(),
            keep_spec_constants: !self.freeze_spec_constants,
            destination: Destination::Spirv,
            preserve_aux_data: self.preserve_aux_data,
        }
    }

    pub(crate) fn for_recognition(&self) -> RecogniseOptions {
        RecogniseOptions {
            preserve_kernel_arg_types: self.kernel_arg_types_as_strings,
            keep_constructor_lists: false,
        }
    }

    pub(crate) fn for_passes(&self) -> PassOptions {
        PassOptions {
            allowed_intrinsics: self.unknown_intrinsics.clone(),
            fmuladd_as_mad: self.fmuladd_as_mad,
            contraction: self.contraction,
            promote_variables: self.promote_variables,
            code_address_space: false,
            only_kernels: self.only_kernels.clone(),
            strip_debug: self.debug_info().is_none(),
            for_layer: self.for_layer,
            enqueue_operands_by_value: self.enqueue_operands_by_value,
        }
    }

    pub(crate) fn for_debug_info(&self) -> DebugOptions {
        DebugOptions {
            version: self.debug_info().unwrap_or_default(),
            extra_operations: self.extra_debug_expressions,
            aux_data: self.preserve_aux_data,
        }
    }
}

impl ToLlvm {
    pub(crate) fn for_passes(&self) -> PassOptions {
        PassOptions { code_address_space: self.code_address_space, ..PassOptions::default() }
    }

    pub(crate) fn for_lifting(&self) -> LiftOptions {
        LiftOptions {
            profile: Profile::new(self.max_version.0, self.extensions.allowed),
            spec_values: self.spec_values.iter().map(|value| value.0).collect(),
            keep_spec_constants: self.keep_spec_constants,
            destination: Destination::Llvm { release: self.llvm_version.0 },
            preserve_aux_data: self.preserve_aux_data,
        }
    }

    pub(crate) fn for_spelling(&self) -> SpellOptions {
        SpellOptions {
            environment: match self.environment {
                Environment::OpenCl12 => llspv_opencl::Environment::OpenCl12,
                Environment::OpenCl20 => llspv_opencl::Environment::OpenCl20,
                Environment::SpirvFriendly => llspv_opencl::Environment::SpirvFriendly,
                Environment::Spir20 => llspv_opencl::Environment::Spir20,
            },
            llvm_release: self.llvm_version.0,
            builtin_format: if self.builtin_variables_as_globals {
                BuiltinFormat::Global
            } else {
                BuiltinFormat::Function
            },
            kernel_arg_names: self.kernel_arg_names,
        }
    }
}
