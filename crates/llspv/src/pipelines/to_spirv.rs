//! From LLVM IR, or from other SPIR-V, to SPIR-V.

use llspv_ir::pointees::{self, Assignment};
use llspv_ir::{Module, Result};
use llspv_passes::legalise::{bodies, floats, functions, handles, memory};
use llspv_passes::{Pass, Session, emulate, fit, profile, promotion, symbols};
use llspv_spirv::EmitOptions;

use super::TYPE_POINTERS;
use super::front::{self, Source};
use crate::{Output, ToSpirv};

pub const EMPTY_DEAD_BODIES: &str = "empty dead bodies";
pub const RECOGNISE: &str = "recognise";

pub const PASSES: &[&Pass] = &[
    &symbols::strip_debug::PASS,
    &promotion::PASS,
    &profile::contraction::PASS,
    &profile::explicit_simd::PASS,
    &profile::host_access::PASS,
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
    &symbols::only_kernels::PASS,
    &functions::undefined_arguments::PASS,
    &functions::traps::PASS,
    &floats::arithmetic_fences::PASS,
    &functions::function_addresses::PASS,
    &handles::nulls::PASS,
    &memory::placement::PASS,
    &fit::stored_nulls::PASS,
    &functions::many_parameters::PASS,
    &functions::signatures::PASS,
    &memory::globals::PASS,
    &bodies::PASS,
    &emulate::enqueue::PASS,
    &fit::work_group_functions::PASS,
    &fit::sub_group_types::PASS,
    &fit::printf::PASS,
    &fit::generic_pointers::PASS,
    &emulate::variables::PASS,
    &emulate::constructors::PASS,
    &emulate::WRITE_RECORD,
    &fit::program_scope_variables::PASS,
    &fit::initializer_addresses::PASS,
    &fit::local_addresses::PASS,
    &fit::volatile_variables::PASS,
    &fit::volatile_aggregates::PASS,
    &fit::unaligned_access::PASS,
    &fit::null_addresses::PASS,
    &fit::null_loads::PASS,
    &fit::private_memory::PASS,
    &fit::lane_addresses::PASS,
    &fit::punned_vectors::PASS,
    &fit::conversions::PASS,
    &fit::aggregate_signatures::PASS,
    &fit::irreducible_flow::PASS,
    &fit::conditional_barriers::PASS,
    &bodies::AGAIN,
    &fit::synchronisation::PASS,
    &fit::barrier_calls::PASS,
    &symbols::unused_globals::PASS,
    &fit::unmet::PASS,
    &symbols::unknown_instructions::PASS,
    &symbols::no_imports::PASS,
    &symbols::exported_kernels::PASS,
];

pub fn run(source: &Source, options: &ToSpirv) -> Result<Output> {
    let options = &front::options_for(std::slice::from_ref(source), options);
    let watch = options.inspection.watch(&options.timings);
    let roots = options
        .only_kernels
        .as_ref()
        .map(|kernels| |module: &_| symbols::dead_bodies::roots(module, kernels));
    let (mut module, profile) = source.read(options, roots.as_ref().map(|roots| roots as _), &watch)?;
    if let Some(kernels) = &options.only_kernels {
        watch.time(EMPTY_DEAD_BODIES, || {
            symbols::dead_bodies::empty(std::slice::from_mut(&mut module), kernels)
        });
    }
    let mut session = Session::new(profile, options.for_passes(), &watch);
    session.step(RECOGNISE, &mut module, |module| source.recognise(module, &options.for_recognition()))?;
    finish(module, session, options)
}

/// Takes a canonical module. Gives the binary form, or the IR as text if one pass is to run alone.
pub fn finish(mut module: Module, mut session: Session, options: &ToSpirv) -> Result<Output> {
    let watch = session.watch;
    session.run(PASSES, &mut module)?;
    if watch.only == Some(TYPE_POINTERS) {
        session.step(TYPE_POINTERS, &mut module, pointees::assign)?;
    }
    if let Some(text) = session.outcome_of_only_pass(&module)? {
        return Ok(text.into());
    }

    let pointees = watch.time("type signatures", || Assignment::begin(&mut module));
    let options = EmitOptions {
        profile: session.profile,
        is_version_stated: options.states_version(),
        debug_info: options.for_debug_info(),
    };
    watch.time("emit", || llspv_spirv::emit(module, &pointees, &options)).map(Output::of)
}
