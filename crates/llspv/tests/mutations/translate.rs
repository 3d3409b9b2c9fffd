//! Takes any bytes through the public API, with options picked by a number. The fuzz targets share this.

use llspv::{
    DebugInfoVersion, Environment, Error, ErrorKind, Extensions, LlvmFormat, SpirvFormat, ToLlvm, ToSpirv,
};

/// The digits of a number, each in the base of the list that it picks from.
struct Choices(usize);

impl Choices {
    fn among<T: Copy, const N: usize>(&mut self, values: [T; N]) -> T {
        let value = values[self.0 % N];
        self.0 /= N;
        value
    }

    fn flag(&mut self) -> bool {
        self.among([false, true])
    }
}

/// The output, unless the input was refused. Panics if llspv blames itself.
fn outcome<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        let report = error.report("input", false);
        assert!(error.kind() != ErrorKind::Bug && !error.message().is_empty(), "{report}");
    };
    result.inspect_err(check).ok()
}

pub fn forward(llvm: &[u8], choices: usize) -> Option<Vec<u8>> {
    use DebugInfoVersion::{Legacy, OpenCl100, Shader100, Shader200};
    let mut pick = Choices(choices);
    let extensions = pick.among(["+all", "-all", "+all,+SPV_KHR_untyped_pointers"]);
    let options = ToSpirv::new()
        .extensions(Extensions::none().with(extensions).unwrap())
        .debug_info_version(pick.among([OpenCl100, Shader100, Shader200, Legacy]))
        .max_version(pick.among(["1.6", "1.0", "1.6", "1.2", "1.4"]).parse().unwrap())
        .preserve_aux_data(pick.flag())
        .enqueue_operands_by_value(pick.flag())
        .extra_debug_expressions(pick.flag())
        .kernel_arg_types_as_strings(pick.flag())
        .format(pick.among([SpirvFormat::Binary, SpirvFormat::Assembly, SpirvFormat::Spt]));
    let options = if pick.flag() { options.allow_unknown_intrinsics("llvm.") } else { options };
    outcome(llspv::to_spirv(llvm, &options))
}

pub fn reverse(spirv: &[u8], choices: usize) -> Option<Vec<u8>> {
    use Environment::{OpenCl12, OpenCl20, Spir20, SpirvFriendly};
    let mut pick = Choices(choices);
    let options = ToLlvm::new()
        .llvm_version(pick.among(["22", "14", "17"]).parse().unwrap())
        .environment(pick.among([OpenCl20, OpenCl12, SpirvFriendly, Spir20]))
        .format(pick.among([LlvmFormat::Bitcode, LlvmFormat::Text]))
        .preserve_aux_data(pick.flag())
        .keep_spec_constants(pick.flag())
        .builtin_variables_as_globals(pick.flag())
        .kernel_arg_names(pick.flag());
    outcome(llspv::to_llvm(spirv, &options))
}

/// Everything else that reads SPIR-V.
pub fn inspect(spirv: &[u8]) {
    outcome(llspv::describe(spirv));
    outcome(llspv::spec_constants(spirv));
    outcome(llspv::check_enqueue(spirv));
    outcome(llspv::convert_spirv(spirv, SpirvFormat::Assembly));
    outcome(llspv::convert_spirv(spirv, SpirvFormat::Spt));
}
