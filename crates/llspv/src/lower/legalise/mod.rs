//! Brings any verified module into the subset that the emitter takes, without changing what it computes.
//!
//! A few steps work on the whole module. Then each body is surveyed once, and gets only the passes that
//! it [`Needs`]. A pass may build anything that a later pass takes, so each stays small: an intrinsic
//! expands on `<5 x i24>` as it does on `i32`, and the passes for types never meet an intrinsic, a load
//! or a call. [`legal`] states the result.

mod address_spaces;
mod addresses;
mod aggregates;
mod aliases;
mod arithmetic_fences;
mod atomics;
mod bfloats;
mod bitcasts;
mod booleans;
mod calls;
mod constant_expressions;
mod context;
mod control;
mod correct_rounding;
mod exported_kernels;
mod floats;
mod freeze;
mod function_addresses;
mod globals;
mod handle_casts;
mod inline_functions;
mod intrinsics;
mod lane_indices;
mod legal;
mod lifetimes;
mod loads_and_stores;
mod long_instructions;
mod many_parameters;
mod memory_intrinsics;
mod named_intrinsics;
mod null_handles;
mod odd_integers;
mod placement;
mod private_atomics;
mod sampled_images;
mod selects;
mod signatures;
mod split;
mod stack;
mod stored_form;
mod structure;
mod traps;
mod type_facts;
mod unnamed_kernels;
mod unused_functions;
mod unused_globals;
mod vectors;
mod wide_arithmetic;
mod wide_integers;

use llspv_ir::{Block, Body, Builder, Edit, Inst, Module, Result};
use llspv_spirv::Target;

pub use address_spaces::is_legal as is_legal_space_cast;
use context::{Context, Rules, Shared};
use legal::Needs;
pub use type_facts::{is_native_length, is_native_width};

pub struct LegaliseOptions<'a> {
    pub target: Target,
    /// An unknown intrinsic whose name starts with one of these stays a call. The empty prefix allows all.
    pub allowed_intrinsics: &'a [String],
    /// Whether `llvm.fmuladd` becomes OpenCL's `mad`, rather than a multiplication and an addition.
    pub fmuladd_as_mad: bool,
    pub untyped_pointers: bool,
}

pub fn run(module: &mut Module, options: &LegaliseOptions) -> Result<()> {
    unused_functions::remove(module);
    unnamed_kernels::name(module);
    inline_functions::internalise(module, &options.target);
    globals::remove_special(module);
    globals::expose_externally_initialized(module);
    globals::import_shared(module);
    aliases::resolve(module)?;
    crate::called_kernels::separate(module, ["", ".body"])?;
    freeze::define_arguments(module)?;
    traps::run(module, &options.target)?;
    arithmetic_fences::run(module, &options.target)?;
    if options.target.allows(llspv_spirv::Extension::IntelFunctionPointers) {
        function_addresses::run(module)?;
    }
    null_handles::spell_out(module)?;
    let mut shared = Shared::new(module, options);
    let rules = Rules::new(&shared);
    placement::run(module, &rules)?;
    many_parameters::run(module, options.target)?;
    signatures::run(module, &rules)?;
    globals::lay_out(module, &rules)?;
    shared.ordinary = module.types.ids().map(|ty| rules.on(module).is_ordinary(ty)).collect();
    module.for_each_body_in_parallel(
        || Rules::new(&shared),
        |rules, module, id, body| rules.within_budget(module, id, body, legalise_body),
    )?;
    let rules = Rules::new(&shared);
    stored_form::forget_pointees(module, &rules);
    unused_globals::remove(module, &options.target);
    exported_kernels::run(module);
    if cfg!(debug_assertions) { legal::check(rules.on(module)) } else { Ok(()) }
}

enum Pass {
    /// Is shown each instruction that needs it.
    Each(fn(Context, &mut Builder, Inst) -> Result<Edit>),
    Whole(fn(Context, &mut Body) -> Result<()>),
}

const PASSES: &[(Needs, Pass)] = &[
    (Needs::DEBUG_VALUES, Pass::Each(constant_expressions::simplify_debug_values)),
    (Needs::CONSTANT_EXPRESSIONS, Pass::Whole(constant_expressions::run)),
    (Needs::NAMED_INTRINSICS, Pass::Whole(named_intrinsics::run)),
    // A named intrinsic may become an `alloca`.
    (Needs::STACK.union(Needs::NAMED_INTRINSICS), Pass::Whole(stack::run)),
    (Needs::FREEZE, Pass::Whole(freeze::run)),
    (Needs::LIFETIMES, Pass::Whole(lifetimes::run)),
    (Needs::INTRINSICS, Pass::Each(intrinsics::lower)),
    (Needs::MEMORY_INTRINSICS, Pass::Each(memory_intrinsics::lower)),
    (Needs::ATOMICS, Pass::Each(atomics::lower)),
    (Needs::FLOATS, Pass::Each(floats::lower)),
    (Needs::BFLOAT_ARITHMETIC, Pass::Each(bfloats::compute_in_float)),
    (Needs::CALLS, Pass::Each(calls::lower)),
    (Needs::HANDLE_CASTS, Pass::Each(handle_casts::lower)),
    (Needs::LOADS_AND_STORES, Pass::Each(loads_and_stores::lower)),
    (Needs::BITCASTS, Pass::Each(bitcasts::lower)),
    (Needs::AGGREGATES, Pass::Whole(split::run::<aggregates::Members>)),
    (Needs::VECTORS, Pass::Whole(split::run::<vectors::Lanes>)),
    (Needs::BFLOAT_VALUES, Pass::Whole(split::run::<bfloats::Bits>)),
    (Needs::ADDRESSES, Pass::Each(addresses::lower)),
    (Needs::LANE_INDICES, Pass::Each(lane_indices::lower)),
    (Needs::WIDE_ARITHMETIC, Pass::Each(wide_arithmetic::lower)),
    (Needs::ODD_INTEGERS, Pass::Whole(split::run::<odd_integers::Promoted>)),
    (Needs::WIDE_INTEGERS, Pass::Whole(split::run::<wide_integers::Limbs>)),
    (Needs::BOOLEANS, Pass::Each(booleans::lower)),
    (Needs::SELECTS, Pass::Each(selects::lower)),
    (Needs::ADDRESS_SPACES, Pass::Each(address_spaces::lower)),
    (Needs::LONG_INSTRUCTIONS, Pass::Whole(long_instructions::run)),
];

/// A pass may leave a constant where an earlier one would have minded it, such as the length of a copy. That
/// is rare, and takes one more round.
const ROUNDS: usize = 3;

fn legalise_body(cx: Context, body: &mut Body) -> Result<()> {
    structure::run(body);
    let target = &cx.rules.shared.options.target;
    meet_needs(cx, body)?;
    private_atomics::run(cx.module, body)?;
    correct_rounding::run(cx.module, target, body);
    if cx.rules.shared.has_sampled_images { sampled_images::join_where_used(cx.module, body) } else { Ok(()) }
}

fn meet_needs(cx: Context, body: &mut Body) -> Result<()> {
    let mut of_blocks = if stack::has_late_alloca(body) { Needs::STACK } else { Needs::empty() };
    for _ in 0..ROUNDS {
        let of_block = |&block: &Block| cx.survey(body, body.blocks[block].iter().copied());
        let needs = body.layout.iter().map(of_block).collect::<Needs>()
            | std::mem::replace(&mut of_blocks, Needs::empty());
        if needs.is_empty() {
            return Ok(());
        }
        run_passes(cx, body, needs)?;
    }
    legal::check_body(cx, body)
}

fn run_passes(cx: Context, body: &mut Body, mut needs: Needs) -> Result<()> {
    for (need, pass) in PASSES {
        if !needs.intersects(*need) {
            continue;
        }
        let first_new = body.inst_count();
        match pass {
            Pass::Each(lower) => cx.lower_each(body, *need, *lower)?,
            Pass::Whole(run) => run(cx, body)?,
        }
        needs |= cx.survey(body, (first_new..body.inst_count()).map(Inst::new));
    }
    Ok(())
}
