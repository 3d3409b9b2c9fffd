//! What a module must declare for the things that it uses.

use llspv_grammar::{
    BuiltIn, Capability, Decoration, Extension, Extensions, LoopControl, Opcode, OperandKind, Profile,
    Requirements, Version,
};

fn requirements(max_version: Version, allowed: Extensions) -> Requirements {
    Requirements::new(Profile::new(max_version, allowed))
}

#[test]
fn an_allowed_extension_keeps_the_version_low() {
    let mut needs = requirements(Version::LATEST, Extensions::all());
    needs.enumerant(OperandKind::Decoration, Decoration::NoSignedWrap as u32).unwrap();
    assert_eq!(needs.min_version(), Version::V1_0);
    assert_eq!(needs.extensions().collect::<Vec<_>>(), [Extension::KhrNoIntegerWrapDecoration]);
}

#[test]
fn without_the_extension_the_version_rises() {
    let mut needs = requirements(Version::LATEST, Extensions::empty());
    needs.opcode(Opcode::SDot).unwrap();
    assert_eq!(needs.min_version(), Version::V1_6);
    assert_eq!(needs.capabilities().collect::<Vec<_>>(), [Capability::DotProduct]);
    assert_eq!(needs.extensions().count(), 0);
}

#[test]
fn a_refusal_names_both_ways_out_and_changes_nothing() {
    let mut needs = requirements(Version::V1_2, Extensions::empty());
    let unmet = needs.opcode(Opcode::SDot).unwrap_err();
    assert_eq!(unmet.to_string(), "OpSDot needs the extension SPV_KHR_integer_dot_product or SPIR-V 1.6");
    assert_eq!(
        (unmet.extension(), unmet.version()),
        (Some(Extension::KhrIntegerDotProduct), Some(Version::V1_6))
    );
    assert_eq!((needs.min_version(), needs.capabilities().count()), (Version::V1_0, 0));
}

#[test]
fn graphics_capabilities_and_extensions_are_never_chosen() {
    let mut needs = requirements(Version::LATEST, Extensions::all());
    needs.opcode(Opcode::BitReverse).unwrap();
    needs.enumerant(OperandKind::BuiltIn, BuiltIn::SubgroupEqMask as u32).unwrap();
    let expected = [Capability::GroupNonUniformBallot, Capability::BitInstructions];
    assert_eq!(needs.capabilities().collect::<Vec<_>>(), expected);
    assert_eq!(needs.extensions().collect::<Vec<_>>(), [Extension::KhrBitInstructions]);
    assert_eq!(needs.opcode(Opcode::Kill).unwrap_err().to_string(), "OpKill needs the Shader capability");
}

#[test]
fn each_bit_of_a_mask_counts() {
    let mut needs = requirements(Version::LATEST, Extensions::empty());
    needs
        .enumerant(OperandKind::LoopControl, (LoopControl::UNROLL | LoopControl::PARTIAL_COUNT).bits())
        .unwrap();
    assert_eq!(needs.min_version(), Version::V1_4);
}

#[test]
fn either_name_of_a_renamed_extension_serves() {
    for extension in [Extension::ExtArithmeticFence, Extension::IntelArithmeticFence] {
        let mut needs = requirements(Version::V1_0, Extensions::from_iter([extension]));
        needs.opcode(Opcode::ArithmeticFenceEXT).unwrap();
        assert_eq!(needs.extensions().collect::<Vec<_>>(), [extension]);
    }
}

#[test]
fn names_lead_back_to_their_values() {
    assert!(Opcode::all().all(|opcode| Opcode::from_name(opcode.name()) == Some(opcode)));
    assert!(Extension::all().all(|extension| Extension::from_name(extension.name()) == Some(extension)));
    assert_eq!(Opcode::from_name("SDotKHR"), Some(Opcode::SDot));
}

#[test]
fn a_forbidden_capability_is_refused_unless_it_is_only_implied() {
    let forbidden = [Capability::DeviceEnqueue].into_iter().collect();
    let mut needs = Requirements::new(Profile { forbidden, ..Profile::default() });
    needs.capability(Capability::SubgroupDispatch).unwrap();
    assert!(!needs.capabilities().any(|capability| capability == Capability::DeviceEnqueue));
    let refusal = needs.opcode(Opcode::EnqueueKernel).unwrap_err().to_string();
    assert_eq!(refusal, "OpEnqueueKernel needs the capability DeviceEnqueue, which the device lacks");
    assert!(
        llspv_grammar::Capabilities::known()
            .all(|it| forbidden.contains(it) == (it == Capability::DeviceEnqueue))
    );
}
