//! Options, set by the names and values of the command line, so that a new one changes no binary interface.

use std::error::Error;
use std::ffi::{CStr, CString, c_char};

use llspv::{Extensions, LlvmFormat, SpecValue, SpirvFormat, ToLlvm, ToSpirv};

/// Options for both directions.
#[derive(Clone)]
pub struct Options {
    pub(crate) to_spirv: ToSpirv,
    pub(crate) to_llvm: ToLlvm,
    /// What may be written, and what may be read.
    extensions: [Extensions; 2],
    complaint: CString,
}

impl Default for Options {
    fn default() -> Self {
        let extensions = [Extensions::none(), Extensions::all()];
        Self { to_spirv: ToSpirv::new(), to_llvm: ToLlvm::new(), extensions, complaint: CString::default() }
    }
}

impl Options {
    fn set(&mut self, name: &str, value: &str) -> Result<(), Box<dyn Error>> {
        let (forward, reverse) = (self.to_spirv.clone(), self.to_llvm.clone());
        (self.to_spirv, self.to_llvm) = match (name, value) {
            ("format", "binary") => {
                (forward.format(SpirvFormat::Binary), reverse.format(LlvmFormat::Bitcode))
            }
            ("format", "text") => (forward.format(SpirvFormat::Assembly), reverse.format(LlvmFormat::Text)),
            ("jobs", _) => (forward.jobs(value.parse()?), reverse.jobs(value.parse()?)),
            ("spirv-max-version", _) => {
                (forward.max_version(value.parse()?), reverse.max_version(value.parse()?))
            }
            ("spirv-ext", _) => {
                self.extensions = [self.extensions[0].with(value)?, self.extensions[1].with(value)?];
                (forward.extensions(self.extensions[0]), reverse.extensions(self.extensions[1]))
            }
            ("spirv-preserve-auxdata", _) => {
                (forward.preserve_aux_data(value.parse()?), reverse.preserve_aux_data(value.parse()?))
            }
            ("spirv-debug-info-version", _) => (forward.debug_info_version(value.parse()?), reverse),
            ("spirv-allow-extra-diexpressions", _) => {
                (forward.extra_debug_expressions(value.parse()?), reverse)
            }
            ("triple", _) => (forward.triple(value.parse()?), reverse),
            ("address-spaces", _) => (forward.address_spaces(value.parse()?), reverse),
            ("enqueue-operands", "pointer" | "spec") => {
                (forward.enqueue_operands_by_value(value == "spec"), reverse)
            }
            ("spirv-allow-unknown-intrinsics", _) => {
                (value.split(',').fold(forward, ToSpirv::allow_unknown_intrinsics), reverse)
            }
            ("spirv-replace-fmuladd-with-ocl-mad", _) => (forward.fmuladd_as_mad(value.parse()?), reverse),
            ("preserve-ocl-kernel-arg-type-metadata-through-string", _) => {
                (forward.kernel_arg_types_as_strings(value.parse()?), reverse)
            }
            ("llvm-version", _) => (forward, reverse.llvm_version(value.parse()?)),
            ("spirv-target-env", _) => (forward, reverse.environment(value.parse()?)),
            ("keep-spec-const", _) => (forward, reverse.keep_spec_constants(value.parse()?)),
            ("spirv-gen-kernel-arg-name-md", _) => (forward, reverse.kernel_arg_names(value.parse()?)),
            ("spirv-builtin-format", "function" | "global") => {
                (forward, reverse.builtin_variables_as_globals(value == "global"))
            }
            _ => return Err("there is no such option, or it has no such value".into()),
        };
        Ok(())
    }
}

/// New options, with the command line's defaults. The caller frees them.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_options_new() -> Box<Options> {
    Box::default()
}

/// Sets an option as `--NAME=VALUE` does on the command line; `format` is `binary` or `text`.
/// Gives NULL, or else a complaint that lasts until the options are next set or freed.
///
/// # Safety
/// `name` and `value` are strings that end in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_options_set(
    options: &mut Options,
    name: *const c_char,
    value: *const c_char,
) -> *const c_char {
    let [name, value] = [name, value].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let Err(fault) = options.set(&name, &value) else { return std::ptr::null() };
    options.complaint = CString::new(format!("{name}={value}: {fault}")).unwrap_or_default();
    options.complaint.as_ptr()
}

/// For `llspv_to_llvm`: gives the specialisation constant `id`, of `size` bytes, the low bytes of `bits`.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_options_specialize(options: &mut Options, id: u32, size: usize, bits: u64) {
    options.to_llvm = std::mem::take(&mut options.to_llvm).specialize(SpecValue::from_bits(id, size, bits));
}

/// Frees options. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_options_free(options: Option<Box<Options>>) {
    drop(options);
}
