//! Takes any bytes through the public API, with options picked by a number. The fuzz targets share this.

use fastrand::Rng;
use llspv::{
    DebugInfoVersion, Environment, Error, ErrorKind, Extensions, LlvmFormat, SpecConstant, SpecValue,
    SpirvFormat, ToLlvm, ToSpirv,
};

fn among<T: Copy, const N: usize>(rng: &mut Rng, values: [T; N]) -> T {
    values[rng.usize(..N)]
}

/// The output, unless the input was refused. Panics if llspv blames itself.
fn outcome<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        let report = error.report("input", false);
        assert!(error.kind() != ErrorKind::Bug && !error.message().is_empty(), "{report}");
    };
    result.inspect_err(check).ok()
}

pub fn forward(llvm: &[u8], choices: u64) -> Option<Vec<u8>> {
    use DebugInfoVersion::{Legacy, OpenCl100, Shader100, Shader200};
    use SpirvFormat::{Assembly, Binary, Spt};
    let rng = &mut Rng::with_seed(choices);
    let extensions = among(rng, ["+all", "-all", "+all,+SPV_KHR_untyped_pointers"]);
    let mut options = ToSpirv::new()
        .extensions(Extensions::none().with(extensions).unwrap())
        .triple(among(rng, ["spir64", "spir"]).parse().unwrap())
        .debug_info_version(among(rng, [OpenCl100, Shader100, Shader200, Legacy]))
        .max_version(among(rng, ["1.6", "1.0", "1.6", "1.2", "1.4"]).parse().unwrap())
        .preserve_aux_data(rng.bool())
        .enqueue_operands_by_value(rng.bool())
        .extra_debug_expressions(rng.bool())
        .kernel_arg_types_as_strings(rng.bool())
        .fmuladd_as_mad(rng.bool())
        .format(among(rng, [Binary, Binary, Binary, Binary, Assembly, Spt]));
    if rng.bool() {
        options = options.allow_unknown_intrinsics("llvm.");
    }
    if rng.u32(..8) == 0 {
        options = options.address_spaces("generic=0,private=4".parse().unwrap());
    }
    outcome(llspv::to_spirv(llvm, &options))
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
    outcome(llspv::to_llvm(spirv, &options))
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
