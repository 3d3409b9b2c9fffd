//! Runs the passes that legalise one body, in the order of the lists below.
//!
//! Most bodies need few of them. So one walk over the instructions, the *survey*, collects the passes that any
//! instruction needs (`Needs`, in `legal.rs`), and only those run. What a pass adds is surveyed in turn.
//!
//! A pass may build anything that a later pass takes, so each stays small: an intrinsic expands on `<5 x i24>` as
//! it does on `i32`, and the passes for types never meet an intrinsic, a load or a call.
//!
//! ```text
//! %m = llvm.umax i24 %a, %b     %c = icmp ugt i24 %a, %b         ; after `intrinsics`, and `odd-integers`
//!                               %m = select %c, i24 %a, %b       ; then widens both to i32
//! ```

use std::ops::ControlFlow;

use llspv_ir::{Body, Builder, Edit, FuncId, Inst, Module, Result};

use super::context::{Context, Rules, Shared, Touched};
use super::floats::{self, correct_rounding};
use super::functions::calls;
use super::handles::{self, sampled_images};
use super::legal::{self, Needs};
use super::memory::{
    address_spaces, addresses, atomics, lifetimes, loads_and_stores, memory_intrinsics, private_atomics,
    stack, stored_form,
};
use super::types::{
    aggregates, bfloat_arithmetic, bfloat_values, bitcasts, booleans, lane_indices, odd_integers, split,
    vectors, wide_arithmetic, wide_integers,
};
use super::{
    constant_expressions, debug_values, freeze, intrinsics, long_instructions, named_intrinsics, selects,
    structure,
};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "bodies",
    needs: Invariants::all_of(&[
        Invariants::NO_TRAPS,
        Invariants::NO_FENCES,
        Invariants::LEGAL_SIGNATURES,
        Invariants::LEGAL_GLOBALS,
    ]),
    leaves: Invariants::LEGAL_BODIES,
    run,
};

/// For what the passes that fit a module to a device have built.
pub const AGAIN: Pass = Pass {
    name: "bodies-again",
    needs: Invariants::LEGAL_BODIES,
    leaves: Invariants::NONE,
    run: |module, session| if session.profile.is_for_device { run(module, session) } else { Ok(Changed::No) },
};

enum Rewrite {
    /// Is called on each instruction that needs the pass.
    Each(fn(Context, &mut Builder, Inst) -> Result<Edit>),
    /// Is called once, on the whole body.
    Whole(fn(Context, &mut Body) -> Result<()>),
}
use Rewrite::{Each, Whole};

/// A name, what makes a body need the pass, and the pass. Each relies on those before it in the list.
type BodyPass = (&'static str, Needs, Rewrite);

/// For a pass that every body gets, and that finds out for itself whether there is work.
const ALWAYS: Needs = Needs::empty();

const FIRST: &[BodyPass] = &[("structure", ALWAYS, Whole(structure::lower))];

const ON_DEMAND: &[BodyPass] = &[
    ("debug-values", Needs::DEBUG_VALUES, Each(debug_values::lower)),
    ("constant-expressions", Needs::CONSTANT_EXPRESSIONS, Whole(constant_expressions::run)),
    ("named-intrinsics", Needs::NAMED_INTRINSICS, Whole(named_intrinsics::run)),
    // A named intrinsic may become an `alloca`.
    ("stack", Needs::STACK.union(Needs::NAMED_INTRINSICS), Whole(stack::run)),
    ("freeze", Needs::FREEZE, Whole(freeze::run)),
    ("lifetimes", Needs::LIFETIMES, Whole(lifetimes::run)),
    ("intrinsics", Needs::INTRINSICS, Each(intrinsics::lower)),
    ("memory-intrinsics", Needs::MEMORY_INTRINSICS, Each(memory_intrinsics::lower)),
    ("atomics", Needs::ATOMICS, Each(atomics::lower)),
    ("floats", Needs::FLOATS, Each(floats::instructions::lower)),
    ("bfloat-arithmetic", Needs::BFLOAT_ARITHMETIC, Each(bfloat_arithmetic::lower)),
    ("calls", Needs::CALLS, Each(calls::lower)),
    ("handle-casts", Needs::HANDLE_CASTS, Each(handles::casts::lower)),
    ("loads-and-stores", Needs::LOADS_AND_STORES, Each(loads_and_stores::lower)),
    ("bitcasts", Needs::BITCASTS, Each(bitcasts::lower)),
    ("aggregates", Needs::AGGREGATES, Whole(split::run::<aggregates::Members>)),
    ("vectors", Needs::VECTORS, Whole(split::run::<vectors::Lanes>)),
    ("bfloat-values", Needs::BFLOAT_VALUES, Whole(split::run::<bfloat_values::Bits>)),
    ("addresses", Needs::ADDRESSES, Each(addresses::lower)),
    ("lane-indices", Needs::LANE_INDICES, Each(lane_indices::lower)),
    ("wide-arithmetic", Needs::WIDE_ARITHMETIC, Each(wide_arithmetic::lower)),
    ("odd-integers", Needs::ODD_INTEGERS, Whole(split::run::<odd_integers::Promoted>)),
    ("wide-integers", Needs::WIDE_INTEGERS, Whole(split::run::<wide_integers::Limbs>)),
    ("booleans", Needs::BOOLEANS, Each(booleans::lower)),
    ("selects", Needs::SELECTS, Each(selects::lower)),
    ("address-spaces", Needs::ADDRESS_SPACES, Each(address_spaces::lower)),
    ("long-instructions", Needs::LONG_INSTRUCTIONS, Whole(long_instructions::run)),
];

const LAST: &[BodyPass] = &[
    ("private-atomics", ALWAYS, Whole(private_atomics::run)),
    ("correct-rounding", ALWAYS, Whole(correct_rounding::run)),
    ("sampled-images", ALWAYS, Whole(sampled_images::join_where_used)),
];

/// How often a body is surveyed. A pass may fold an operand to a constant that makes an instruction need an earlier
/// pass, as when the length of a `memcpy` turns out to be zero. That is rare, and takes one more round.
const ROUNDS: usize = 3;

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FIRST.iter().chain(ON_DEMAND).chain(LAST).map(|pass| pass.0)
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let mut shared = Shared::new(module, session);
    let rules = Rules::new(&shared);
    let cx = rules.on(module);
    (shared.ordinary, shared.had_plain_constants) = (
        module.types.ids().map(|ty| cx.is_ordinary(ty)).collect(),
        (0..module.constant_count()).all(|index| cx.constant_needs(index.into()).is_empty()),
    );
    module.for_each_body_in_parallel(
        || Rules::new(&shared),
        |rules, module, id, body| rules.within_budget(module, id, body, |cx, body| legalise(cx, id, body)),
    )?;
    let rules = Rules::new(&shared);
    stored_form::forget_pointees(module, &rules);
    if shared.watch.verifies() && shared.watch.only.is_none() {
        legal::check(rules.on(module))?;
    }
    Ok(Changed::Yes)
}

fn legalise(cx: Context, id: FuncId, body: &mut Body) -> Result<()> {
    if run_passes(cx, id, body, FIRST, ALWAYS)?.is_continue() && meet_needs(cx, id, body)?.is_continue() {
        let _ = run_passes(cx, id, body, LAST, ALWAYS)?;
    }
    Ok(())
}

fn meet_needs(cx: Context, id: FuncId, body: &mut Body) -> Result<ControlFlow<()>> {
    for round in 0..ROUNDS {
        let has_plain_constants = round == 0 && cx.rules.shared.had_plain_constants;
        let mut needs = if has_plain_constants { cx.survey_operations(body) } else { cx.survey(body) };
        if round == 0 && stack::has_late_alloca(body) {
            needs |= Needs::STACK;
        }
        if needs.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        match run_passes(cx, id, body, ON_DEMAND, needs)? {
            ControlFlow::Continue(Legal::Unknown) => {}
            outcome => return Ok(outcome.map_continue(drop)),
        }
    }
    legal::check_body(cx, body).map(ControlFlow::Continue)
}

/// Whether a body is known to be legal without another survey.
enum Legal {
    Yes,
    Unknown,
}

/// Breaks after the pass that is to run alone, if there is one.
fn run_passes(
    cx: Context,
    id: FuncId,
    body: &mut Body,
    passes: &[BodyPass],
    mut needs: Needs,
) -> Result<ControlFlow<(), Legal>> {
    let (watch, mut legal) = (cx.rules.shared.watch, Legal::Yes);
    for &(name, need, ref rewrite) in passes {
        if need == ALWAYS || needs.intersects(need) {
            let first_new = body.inst_count();
            let touched = match rewrite {
                Each(lower) => cx.lower_each(body, need, *lower)?,
                Whole(run) => run(cx, body).map(|()| Touched::Any)?,
            };
            let of_new = cx.survey_since(body, first_new);
            if touched == Touched::Any || !of_new.is_empty() {
                legal = Legal::Unknown;
            }
            needs |= of_new;
            let changed = Changed::from(need != ALWAYS || body.inst_count() > first_new);
            watch.after_body_pass(name, cx.module, id, body, changed)?;
        }
        if watch.only == Some(name) {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(legal))
}
