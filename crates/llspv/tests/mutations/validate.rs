//! Asks `spirv-val` and LLVM's verifier about an output.

use std::fs;
use std::path::Path;

use llspv::{SpirvFormat, convert_spirv};
use llspv_testing::{tools, validator};

use crate::damage::files;
use crate::translate;

/// The complaint about the output that was made of an input with these choices. The path is for a copy of it.
pub type Validate = fn(&[u8], &[u8], u64, &Path) -> Option<String>;

pub fn spirv(input: &[u8], output: &[u8], choices: u64, file: &Path) -> Option<String> {
    let binary = match convert_spirv(output, SpirvFormat::Binary) {
        Ok(binary) => binary,
        Err(error) => return Some(error.report("output", false)),
    };
    let is_unknown = |name: &String| validator::UNKNOWN_EXTENSIONS.contains(&name.as_str());
    if tools::reason_to_skip(["spirv-val"]).is_some()
        || llspv::describe(&binary).unwrap().extensions.iter().any(is_unknown)
    {
        return None;
    }
    let complaint_about = |binary: &[u8]| {
        fs::write(file, binary).unwrap();
        validator::complaints(file).unwrap().pop()
    };
    let complaint = complaint_about(&binary)?;
    let was_asked_for =
        translate::has_extra_expressions(choices) && complaint.contains("debug operation operand");
    // An instruction of SPIR-V input that needs no change is passed on with whatever operands it has.
    let mut modules = files(input).into_iter().filter_map(|it| convert_spirv(it, SpirvFormat::Binary).ok());
    if was_asked_for || modules.any(|module| complaint_about(&module).is_some()) {
        return None;
    }
    fs::write(file, binary).unwrap();
    Some(complaint)
}

pub fn llvm(_input: &[u8], output: &[u8], choices: u64, file: &Path) -> Option<String> {
    let verifier = match translate::llvm_release(choices) {
        14 => "opt-14",
        15 => "opt-15",
        16..=22 => "opt-22",
        // Debian 12 has no later release.
        _ => return None,
    };
    if tools::reason_to_skip([verifier]).is_some() {
        return None;
    }
    fs::write(file, output).unwrap();
    let result = tools::command(verifier)
        .unwrap()
        .args(["-passes=verify", "-disable-output"])
        .arg(file)
        .output()
        .unwrap();
    (!result.status.success()).then(|| String::from_utf8_lossy(&result.stderr).into_owned())
}
