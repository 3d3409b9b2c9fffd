//! Translates between LLVM IR and OpenCL-flavoured SPIR-V, without LLVM.
//!
//! Every function takes bytes and gives bytes or an [`Error`]. None keeps state, prints or exits, and all
//! may run on any number of threads at once. Inputs are recognised by their content.

#![deny(missing_docs)]

mod device;
mod diagnostic;
mod error;
mod hint;
mod input;
mod inspect;
mod link;
mod options;
mod output;
mod pipelines;
mod source_place;

pub use device::{Device, DeviceQueries};
pub use error::{Error, ErrorKind};
pub use hint::Wording;
pub use inspect::{Description, EnqueueCheck, check_device, check_enqueue, describe, spec_constants};
pub use link::{Input, link};
pub use llspv_spirv::{OperandForm, SpecConstant};
pub use options::*;
pub use output::Output;

/// What a module that was written [for the layer](ToSpirv::for_layer) expects of the host that runs it.
pub mod emulation {
    pub use llspv_passes::emulate::{layout, record};
}

use diagnostic::{explain, explain_words};
use llspv_ir::parallel::with_threads;

/// The size of the largest input. A larger one is an error.
pub const MAX_INPUT_BYTES: usize = llspv_ir::limits::INPUT_BYTES;

/// Translates LLVM text or bitcode, of any release, to SPIR-V. The input may be SPIR-V too, if the options name a
/// [device](ToSpirv::device), [choose kernels](ToSpirv::only_kernels) or [strip](ToSpirv::strip_debug) debug information.
///
/// ```
/// let text = r#"
///     target triple = "spir64"
///     define spir_kernel void @clear(ptr addrspace(1) %out) {
///       store i32 0, ptr addrspace(1) %out
///       ret void
///     }"#;
/// let spirv = llspv::to_spirv(text.as_bytes(), &llspv::ToSpirv::new().max_version("1.2".parse()?))?;
/// assert_eq!(spirv[..4], 0x0723_0203_u32.to_le_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_spirv(input: &[u8], options: &ToSpirv) -> Result<Vec<u8>, Error> {
    to_spirv_output(input, options).map(Vec::from)
}

/// As [`to_spirv`], for output that goes to a file or a stream. That takes a fifth less memory.
///
/// ```
/// let output = llspv::to_spirv_output(b"target triple = \"spir64\"", &llspv::ToSpirv::new())?;
/// let (size, mut sink) = (output.size(), Vec::new());
/// output.write_to(&mut sink)?;
/// assert_eq!(sink.len(), size);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_spirv_output(input: &[u8], options: &ToSpirv) -> Result<Output, Error> {
    let source = input::source(input, options.takes_spirv())?;
    let threads = input::threads_for(input.len(), options.jobs, &options.inspection);
    let binary = with_threads(threads, || pipelines::to_spirv::run(&source, options));
    in_format(binary.map_err(|error| explain(error, input))?, options)
}

fn in_format(binary: Output, options: &ToSpirv) -> Result<Output, Error> {
    if options.format == SpirvFormat::Binary || options.inspection.has_only_pass() {
        return Ok(binary);
    }
    let watch = options.inspection.watch(&options.timings);
    watch.time("write text", || convert_spirv(&Vec::from(binary), options.format)).map(Output::from)
}

/// Translates SPIR-V, in binary or as text, to LLVM IR.
///
/// ```
/// let spirv = r#"
///     OpCapability Addresses
///     OpCapability Kernel
///     OpMemoryModel Physical64 OpenCL
///     OpEntryPoint Kernel %idle "idle"
///     %void = OpTypeVoid
///     %signature = OpTypeFunction %void
///     %idle = OpFunction %void None %signature
///     %entry = OpLabel
///     OpReturn
///     OpFunctionEnd"#;
/// let options = llspv::ToLlvm::new().llvm_version("19".parse()?).format(llspv::LlvmFormat::Text);
/// let text = String::from_utf8(llspv::to_llvm(spirv.as_bytes(), &options)?)?;
/// assert!(text.contains("define spir_kernel void @idle()"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_llvm(spirv: &[u8], options: &ToLlvm) -> Result<Vec<u8>, Error> {
    let (words, threads) =
        (input::read_spirv(spirv)?, input::threads_for(spirv.len(), options.jobs, &options.inspection));
    with_threads(threads, || pipelines::to_llvm::run(&words, options)).map_err(|error| explain(error, spirv))
}

/// Rewrites SPIR-V in another of its forms.
pub fn convert_spirv(spirv: &[u8], format: SpirvFormat) -> Result<Vec<u8>, Error> {
    let words = input::read_spirv(spirv)?;
    match format {
        SpirvFormat::Binary => Ok(llspv_grammar::bytes_of(&words).into()),
        SpirvFormat::Assembly => llspv_grammar::to_spvasm(&words),
        SpirvFormat::Spt => llspv_grammar::to_spt(&words),
    }
    .map_err(|error| explain_words(error, spirv))
}
