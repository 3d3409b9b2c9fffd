//! From LLVM IR to SPIR-V.

use llspv_ir::pointees::{self, Assignment};
use llspv_ir::{Result, verify};
use llspv_passes::legalise::{bodies, floats, functions, handles, memory};
use llspv_passes::{Pass, Session, fit, profile, symbols};
use llspv_spirv::EmitOptions;

use super::{TYPE_POINTERS, machine};
use crate::{Output, ToSpirv, input};

pub const RECOGNISE: &str = "recognise";

pub const PASSES: &[&Pass] = &[
    &profile::explicit_simd::PASS,
    &profile::register_modes::PASS,
    &profile::cache_annotations::PASS,
    &profile::advice::PASS,
    &profile::block_addresses::PASS,
    &profile::enqueue_by_value::PASS,
    &profile::texel_signs::PASS,
    &profile::fallbacks::PASS,
    &profile::capabilities::PASS,
    &profile::last_resorts::PASS,
    &symbols::unused_functions::PASS,
    &symbols::unnamed_kernels::PASS,
    &symbols::inline_functions::PASS,
    &symbols::special_globals::PASS,
    &symbols::shared_variables::PASS,
    &symbols::aliases::PASS,
    &symbols::called_kernels::PASS,
    &functions::undefined_arguments::PASS,
    &functions::traps::PASS,
    &floats::arithmetic_fences::PASS,
    &functions::function_addresses::PASS,
    &handles::nulls::PASS,
    &memory::placement::PASS,
    &functions::many_parameters::PASS,
    &functions::signatures::PASS,
    &memory::globals::PASS,
    &bodies::PASS,
    &fit::work_group_functions::PASS,
    &fit::printf::PASS,
    &fit::synchronisation::PASS,
    &fit::generic_pointers::PASS,
    &fit::program_scope_variables::PASS,
    &fit::initializer_addresses::PASS,
    &fit::unaligned_access::PASS,
    &fit::conversions::PASS,
    &fit::aggregate_signatures::PASS,
    &fit::irreducible_flow::PASS,
    &bodies::AGAIN,
    &symbols::unused_globals::PASS,
    &fit::unmet::PASS,
    &symbols::exported_kernels::PASS,
];

/// Gives the binary form, or the IR as text if one pass is to run alone.
pub fn run(llvm: &[u8], options: &ToSpirv) -> Result<Output> {
    let watch = options.inspection.watch(&options.timings);
    let mut module = watch.time("read", || input::read_llvm(llvm))?;
    let profile = machine::settle(&mut module, options)?;
    watch.time("verify", || verify(&mut module))?;

    let mut session = Session::new(profile, options.for_passes(), &watch);
    session
        .step(RECOGNISE, &mut module, |module| llspv_opencl::recognise(module, &options.for_recognition()))?;
    session.run(PASSES, &mut module)?;
    if watch.only == Some(TYPE_POINTERS) {
        session.step(TYPE_POINTERS, &mut module, pointees::assign)?;
    }
    if let Some(text) = session.outcome_of_only_pass(&module)? {
        return Ok(text.into());
    }

    let pointees = watch.time("type signatures", || Assignment::begin(&mut module));
    let options = EmitOptions { profile: session.profile, debug_info: options.for_debug_info() };
    watch.time("emit", || llspv_spirv::emit(module, &pointees, &options)).map(Output::of)
}
