//! Asks `spirv-val` and LLVM's verifier about an output.

use std::fs;
use std::path::Path;

use llspv::{SpirvFormat, convert_spirv};
use llspv_testing::{tools, validator};

use crate::translate;

/// The complaint about an output that was made with these choices. The path is for a copy of it.
pub type Validate = fn(&[u8], u64, &Path) -> Option<String>;

pub fn spirv(output: &[u8], _choices: u64, file: &Path) -> Option<String> {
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
    fs::write(file, binary).unwrap();
    validator::complaints(file).unwrap().pop()
}

pub fn llvm(output: &[u8], choices: u64, file: &Path) -> Option<String> {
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
