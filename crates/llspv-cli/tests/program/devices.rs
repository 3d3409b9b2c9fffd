//! Profile files, and SPIR-V that is refitted to a device or checked against one.

use crate::{Folder, text};

const PROFILE: &str = include_str!("../../../llspv-device/profiles/rusticl.toml");

/// Needs generic pointers and the scope of all devices, and has a specialisation constant and a named argument.
const DEMANDING: &str = r#"
target triple = "spir64"
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
define spir_kernel void @k(ptr addrspace(1) %count) {
  %step = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 1)
  %generic = addrspacecast ptr addrspace(1) %count to ptr addrspace(4)
  %old = atomicrmw add ptr addrspace(4) %generic, i32 %step seq_cst
  ret void
}"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("demanding.ll", DEMANDING);
    folder
}

#[test]
fn a_profile_file_is_the_same_as_its_name_however_it_is_saved() {
    let folder = folder();
    let expected = folder.run("demanding.ll --device=rusticl -o -");
    assert_ne!(expected, folder.run("demanding.ll -o -"));
    let saved =
        [("a.toml", PROFILE.to_owned()), ("b.txt", format!("\u{feff}{}", PROFILE.replace('\n', "\r\n")))];
    for (name, profile) in saved {
        folder.write(name, profile);
        assert_eq!(folder.run(&format!("demanding.ll --device={name} -o -")), expected, "{name}");
    }
}

#[test]
fn a_fault_in_a_profile_is_named() {
    let folder = folder();
    for (right, wrong, saying) in [
        ("format = 1", "format = 2\nnew-key = 1", "format 2"),
        ("\"Int8\"", "\"Int9\"", "in `capabilities`: llspv does not know \"Int9\""),
        ("workarounds", "work-arounds", "work-arounds"),
        ("\"sub-groups\"", "\"subgroups\"", "there are program-scope-variables"),
    ] {
        folder.write("device.toml", PROFILE.replace(right, wrong));
        folder.fails("demanding.ll --device=device.toml", 2, saying);
    }
    folder.fails("demanding.ll --device=rustcl", 2, "rusticl");
}

#[test]
fn explicit_options_win_over_the_profile() {
    let folder = folder();
    folder.write("wraps.ll", "define i32 @f(i32 %x) {\n%y = add nsw i32 %x, 1\nret i32 %y\n}");
    let translate =
        |more| text(folder.run(&format!("wraps.ll --triple=spirv64 -S -o - --device=rusticl{more}")));
    assert!(translate("").contains("NoSignedWrap"));
    assert!(!translate(" --spirv-max-version=1.0 --spirv-ext=-all").contains("NoSignedWrap"));
}

#[test]
fn a_refitted_module_passes_the_check_that_it_failed() {
    let folder = folder();
    folder.run("demanding.ll");
    folder.fails("--check --device=rusticl demanding.spv", 1, "generic pointers");
    folder.run("--device=rusticl demanding.spv -o fitted.spv");
    folder.run("--check --device=rusticl fitted.spv");
    let fitted = text(folder.run("--to-text -S fitted.spv -o -"));
    assert!(fitted.contains("SpecId 7") && fitted.contains("\"count\""), "{fitted}");
}

#[test]
fn what_only_the_layer_can_provide_says_so() {
    Folder::new().fails("kernel.ll --device=pocl", 1, "libllspv_layer.so");
}
