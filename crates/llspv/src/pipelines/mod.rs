//! The steps of each translation, in order.

pub mod front;
pub mod link;
mod machine;
pub mod to_llvm;
pub mod to_spirv;

/// The name of every step and pass, in the order that they run.
pub fn names() -> impl Iterator<Item = &'static str> {
    let of = |passes: &'static [&llspv_passes::Pass]| passes.iter().flat_map(|pass| pass.names());
    let forward = [to_spirv::RECOGNISE, link::LINK].into_iter().chain(of(to_spirv::PASSES));
    forward.chain([to_llvm::LIFT]).chain(of(to_llvm::PASSES)).chain([to_llvm::SPELL, TYPE_POINTERS])
}

/// Gives every pointer a pointee. On the way to SPIR-V it is part of emitting, unless it is asked for by name.
const TYPE_POINTERS: &str = "type-pointers";

#[test]
fn each_pass_comes_after_those_that_it_needs() {
    for passes in [to_spirv::PASSES, to_llvm::PASSES] {
        assert_eq!(llspv_passes::first_out_of_order(passes).map(|pass| pass.name), None);
    }
    let reversed: Vec<_> = to_spirv::PASSES.iter().rev().copied().collect();
    assert!(llspv_passes::first_out_of_order(&reversed).is_some());
}

#[test]
fn no_two_passes_have_one_name() {
    assert_eq!(names().collect::<std::collections::HashSet<_>>().len(), names().count());
}
