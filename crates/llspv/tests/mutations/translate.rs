//! Takes any bytes through the public API, with options picked by a number. The fuzz targets share this.
//!
//! Each function panics if llspv blames itself, or if what it wrote does not verify when it is read back.

use fastrand::Rng;
use llspv::emulation::record::Record;
use llspv::{
    DebugInfoVersion, Device, Environment, Error, ErrorKind, Extensions, Input, LlvmFormat, SpecConstant,
    SpecValue, SpirvFormat, ToLlvm, ToSpirv,
};

use crate::damage::files;

/// Takes an input and the number that picks the options. Gives `None` if the input is refused.
pub type Translate = fn(&[u8], u64) -> Option<Vec<u8>>;

fn among<T: Copy, const N: usize>(rng: &mut Rng, values: [T; N]) -> T {
    values[rng.usize(..N)]
}

/// The output, unless the input was refused.
fn outcome<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        let report = error.report("input", false);
        assert!(error.kind() != ErrorKind::Bug && !error.message().is_empty(), "{report}");
    };
    result.inspect_err(check).ok()
}

/// LLVM IR may have no form for what the module holds, but the module must be sound.
fn verified_spirv(spirv: Vec<u8>) -> Vec<u8> {
    if let Err(error) = llspv::to_llvm(&spirv, &ToLlvm::new()) {
        let is_sound = matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit);
        assert!(is_sound, "{}", error.report("output", false));
    }
    spirv
}

fn verified_llvm(llvm: Vec<u8>) -> Vec<u8> {
    let read = if llspv_llvm::is_bitcode(&llvm) { llspv_llvm::read_bitcode } else { llspv_llvm::read_text };
    if let Err(error) = read(&llvm).and_then(|mut module| llspv_ir::verify(&mut module)) {
        panic!("in the output: {error}");
    }
    llvm
}

/// Whether the output may have operations in debug expressions that no specification has.
pub fn has_extra_expressions(choices: u64) -> bool {
    choices.is_multiple_of(4)
}

fn any_target(rng: &mut Rng, choices: u64) -> ToSpirv {
    use DebugInfoVersion::{Legacy, OpenCl100, Shader100, Shader200};
    use SpirvFormat::{Assembly, Binary, Spt};
    let extensions = among(rng, ["+all", "-all", "+all,+SPV_KHR_untyped_pointers"]);
    let mut options = ToSpirv::new()
        .extensions(Extensions::none().with(extensions).unwrap())
        .triple(among(rng, ["spir64", "spir"]).parse().unwrap())
        .debug_info_version(among(rng, [OpenCl100, Shader100, Shader200, Legacy]))
        .max_version(among(rng, ["1.6", "1.0", "1.6", "1.2", "1.4"]).parse().unwrap())
        .preserve_aux_data(rng.bool())
        .enqueue_operands_by_value(rng.bool())
        .extra_debug_expressions(has_extra_expressions(choices))
        .kernel_arg_types_as_strings(rng.bool())
        .fmuladd_as_mad(rng.bool())
        .format(among(rng, [Binary, Binary, Binary, Binary, Assembly, Spt]));
    if rng.bool() {
        options = options.allow_unknown_intrinsics("llvm.");
    }
    if rng.u32(..8) == 0 {
        options = options.address_spaces("generic=0,private=4".parse().unwrap());
    }
    options
}

fn built_in_device(rng: &mut Rng) -> Device {
    // Those of real drivers have the most passes.
    let names = Device::built_in_names().chain(["pocl", "pocl", "rusticl", "rusticl", "rusticl"]);
    rng.choice(Vec::from_iter(names)).unwrap().parse().unwrap()
}

/// Now and then, keeps only what the kernels need.
fn pruning(rng: &mut Rng, options: ToSpirv) -> ToSpirv {
    let options = options.strip_debug(rng.u32(..8) == 0).freeze_spec_constants(rng.u32(..4) == 0);
    match rng.u32(..8) {
        0 => options.only_all_kernels(),
        1 => options.only_kernels(["test"]),
        _ => options,
    }
}

/// The output must also meet the device's profile.
fn for_device(
    rng: &mut Rng,
    device: &Device,
    translate: impl FnOnce(&ToSpirv) -> Result<Vec<u8>, Error>,
) -> Option<Vec<u8>> {
    let options = ToSpirv::new().device(device.clone()).for_layer(rng.bool());
    let spirv = outcome(translate(&pruning(rng, options)))?;
    if let Err(error) = llspv::check_device(&spirv, device) {
        panic!("{}", error.report("output", false));
    }
    // The layer reads this next. A record that came with the input may be damaged.
    let _ = Record::of_module(&spirv);
    Some(spirv)
}

pub fn forward(llvm: &[u8], choices: u64) -> Option<Vec<u8>> {
    outcome(llspv::to_spirv(llvm, &any_target(&mut Rng::with_seed(choices), choices))).map(verified_spirv)
}

/// From SPIR-V to SPIR-V.
pub fn refit(spirv: &[u8], choices: u64) -> Option<Vec<u8>> {
    let rng = &mut Rng::with_seed(choices);
    if rng.u32(..8) == 0 {
        let options = pruning(rng, ToSpirv::new()).freeze_spec_constants(true);
        return outcome(llspv::to_spirv(spirv, &options)).map(verified_spirv);
    }
    let device = built_in_device(rng);
    for_device(rng, &device, |options| llspv::to_spirv(spirv, options))
}

/// Takes several [`files`].
pub fn link(input: &[u8], choices: u64) -> Option<Vec<u8>> {
    let rng = &mut Rng::with_seed(choices);
    let inputs = Vec::from_iter(files(input).into_iter().map(|bytes| Input { name: "input", bytes }));
    let link = |options: &ToSpirv| llspv::link(&inputs, options).map(Vec::from);
    if rng.u32(..4) == 0 {
        let device = built_in_device(rng);
        return for_device(rng, &device, link);
    }
    let options = any_target(rng, choices);
    outcome(link(&pruning(rng, options))).map(verified_spirv)
}

/// Takes two [`files`]: a profile, and a module to translate for it.
pub fn with_profile(input: &[u8], choices: u64) -> Option<Vec<u8>> {
    let files = files(input);
    let device = Device::from_profile(str::from_utf8(files[0]).ok()?).ok()?;
    assert_eq!(Device::from_profile(&device.to_string()).unwrap(), device);
    let module = files.get(1)?;
    for_device(&mut Rng::with_seed(choices), &device, |options| llspv::to_spirv(module, options))
}

/// The release that [`reverse`] writes for.
pub fn llvm_release(choices: u64) -> u32 {
    let rng = &mut Rng::with_seed(!choices);
    if rng.u32(..3) == 0 { 14 } else { rng.u32(15..=23) }
}

pub fn reverse(spirv: &[u8], choices: u64) -> Option<Vec<u8>> {
    use Environment::{OpenCl12, OpenCl20, Spir20, SpirvFriendly};
    let rng = &mut Rng::with_seed(choices);
    let mut options = ToLlvm::new()
        .llvm_version(llvm_release(choices).to_string().parse().unwrap())
        .environment(among(rng, [OpenCl20, OpenCl12, SpirvFriendly, Spir20]))
        .format(among(rng, [LlvmFormat::Bitcode, LlvmFormat::Text]))
        .preserve_aux_data(rng.bool())
        .keep_spec_constants(rng.bool())
        .builtin_variables_as_globals(rng.bool())
        .kernel_arg_names(rng.bool());
    if rng.u32(..16) == 0 {
        options = options.extensions(Extensions::none()).max_version("1.2".parse().unwrap());
    }
    if rng.u32(..4) == 0 {
        let constants = llspv::spec_constants(spirv).unwrap_or_default();
        let value =
            |it: SpecConstant| SpecValue::from_bits(it.id(), it.size(), among(rng, [0, 1, 70, u64::MAX]));
        options = constants.into_iter().map(value).fold(options, ToLlvm::specialize);
    }
    outcome(llspv::to_llvm(spirv, &options)).map(verified_llvm)
}

/// Everything else that reads SPIR-V.
pub fn inspect(spirv: &[u8]) {
    outcome(llspv::describe(spirv));
    outcome(llspv::spec_constants(spirv));
    if let Some(check) = outcome(llspv::check_enqueue(spirv)) {
        check.faults().iter().for_each(|fault| _ = outcome::<()>(Err(fault.clone())));
    }
    outcome(llspv::convert_spirv(spirv, SpirvFormat::Assembly));
    outcome(llspv::convert_spirv(spirv, SpirvFormat::Spt));
}
