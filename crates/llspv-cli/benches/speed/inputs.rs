//! Makes the inputs that both translators take, once, in the current folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use llspv_testing::tools;

/// Mesa's OpenCL C library.
const LIBCLC: &str = "libclc-15/usr/lib/clc/spirv64-mesa3d-.spv";
const DARKTABLE: &str = "darktable/usr/share/darktable/kernels/basic.cl";
/// The kernels for MD5.
const HASHCAT: &str = "hashcat-data/usr/share/hashcat/OpenCL/m00000_a0-optimized.cl";
/// What hashcat's host program defines for them.
const HASHCAT_MACROS: &str = "KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) __OPENCL_VERSION__=300 VENDOR_ID=8 DEVICE_TYPE=2 \
    LOCAL_MEM_TYPE=2 VECT_SIZE=1 KERN_TYPE=0 ATTACK_MODE=0 ATTACK_KERN=0 ATTACK_EXEC=11 \
    DGST_ELEM=4 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1";
/// The peer refuses what the vectorisers make.
const OPTIMISED: [&str; 3] = ["-O2", "-fno-vectorize", "-fno-slp-vectorize"];

fn run(program: &str, arguments: &[&str]) -> Result<()> {
    tools::run(tools::command(program)?.args(arguments)).map(drop)
}

pub fn make() -> Result<()> {
    if Path::new("hashcat.spv").exists() {
        return Ok(());
    }
    ensure!(tools::home().join(HASHCAT).exists(), "run scripts/install-tools --benchmark");
    let small = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/enqueue/generic_pointers.cl");
    let clang = ["--target=spir64", "-cl-std=CL2.0", "-O2", "-c", "-emit-llvm"];
    run("clang-14", &[&clang[..], &[small, "-o", "small.bc"]].concat())?;
    compile(DARKTABLE, &OPTIMISED, "", "darktable.bc")?;
    compile(DARKTABLE, &["-O0", "-g"], "", "darktable-debug.bc")?;
    compile(HASHCAT, &OPTIMISED, HASHCAT_MACROS, "hashcat.bc")?;

    run("llvm-spirv-15", &["-r", &tools::home().join(LIBCLC).to_string_lossy(), "-o", "libclc.bc"])?;
    run("llvm-dis-15", &["libclc.bc"])?;
    let text = fs::read_to_string("libclc.ll")?;
    let copies: Vec<String> = (0..10).map(|number| format!("copy{number}.ll")).collect();
    for copy in &copies {
        fs::write(copy, renamed(&text, copy))?;
    }
    run("llvm-link-15", &copies.iter().map(String::as_str).chain(["-o", "libclc10.bc"]).collect::<Vec<_>>())?;
    ["small.bc", "libclc.bc", "libclc10.bc"]
        .into_iter()
        .try_for_each(|input| run("llvm-spirv-15", &[input]))?;
    ["darktable.bc", "darktable-debug.bc", "hashcat.bc"]
        .into_iter()
        .try_for_each(|input| tools::run(crate::peer().arg(input)).map(drop))
}

fn compile(source: &str, flags: &[&str], macros: &str, output: &str) -> Result<()> {
    let source = tools::home().join(source);
    let folder = source.parent().unwrap_or(&source).display();
    let mut clang = tools::command("clang-22")?;
    clang.args(["--target=spir64", "-cl-std=CL1.2", "-w", "-c", "-emit-llvm", "-o", output]).args(flags);
    clang.args(macros.split_whitespace().map(|definition| format!("-D{definition}")));
    clang.args([format!("-I{folder}"), format!("-DINCLUDE_PATH={folder}")]).arg(&source);
    tools::run(&mut clang).map(drop)
}

/// `text` with `prefix` before the name of each function and global that it defines.
fn renamed(text: &str, prefix: &str) -> String {
    fn name_at(rest: &str) -> &str {
        rest.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).next().unwrap_or_default()
    }
    let definitions = text.lines().filter(|line| line.starts_with("define ") || line.starts_with('@'));
    let defined: HashSet<&str> =
        definitions.filter_map(|line| Some(name_at(line.split_once('@')?.1))).collect();
    let mut parts = text.split('@');
    let start = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(start, |all, part| all + "@" + if defined.contains(name_at(part)) { prefix } else { "" } + part)
}
