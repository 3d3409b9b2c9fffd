//! Real compiler drivers, with llspv standing in as their `llvm-spirv`.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, ensure};
use libtest_mimic::Arguments;
use llspv_testing::device::{self, Driver, Launch};
use llspv_testing::tools;

const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");
const HIP: &str = "-nogpulib -nogpuinc --offload-device-only --no-gpu-bundle-output";

#[derive(Clone)]
struct Client {
    compiler: &'static str,
    flags: String,
    /// The suffix of the `reverse_squares` source to compile.
    language: &'static str,
    /// AMD's flavour is for AMD's runtime alone.
    is_runnable: bool,
}

fn main() {
    device::serve_if_asked();
    let client = |compiler, flags: &str, language| Client {
        compiler,
        flags: flags.to_owned(),
        language,
        is_runnable: true,
    };
    let clients = [
        client("clang-15", "--target=spirv64 -O2 -g", "cl"),
        client("clang-19", "--target=spirv64 -O2 -g", "cl"),
        client("clang-19", "--target=spirv64 -O0 -g", "clcpp"),
        client("clang-19", "--target=spirv64 -O2", "clcpp"),
        client("clang-22", &format!("--offload=spirv64 {HIP} -O2"), "hip"),
        client("clang-22", &format!("--offload=spirv64 {HIP} -O0"), "hip"),
        Client {
            is_runnable: false,
            ..client("clang-22", &format!("--offload-arch=amdgcnspirv {HIP} -O2 -g"), "hip")
        },
    ];
    let trial = |client: Client| {
        let name = format!("{} {} {}", client.language, client.compiler, client.flags);
        tools::trial(name, [client.compiler, "spirv-val", Driver::IntelCpu.name()], move || check(&client))
    };
    libtest_mimic::run(&Arguments::from_args(), clients.map(trial).into()).exit()
}

fn check(client: &Client) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (called, module) = (folder.path().join("called"), folder.path().join("kernel.spv"));
    // Clang prefers a translator with its own release in the name.
    for name in
        ["llvm-spirv".to_owned(), client.compiler.replace("clang", "llvm-spirv"), "amd-llvm-spirv".to_owned()]
    {
        let stand_in = folder.path().join(name);
        fs::write(
            &stand_in,
            format!(
                "#!/bin/sh\ntouch '{}'\nexec '{LLSPV}' --spirv-max-version=1.4 \"$@\"\n",
                called.display()
            ),
        )?;
        tools::run(tools::command("chmod")?.arg("+x").arg(stand_in))?;
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/clients/reverse_squares")
        .with_extension(client.language);
    let path = env::join_paths(
        [folder.path().to_owned()]
            .into_iter()
            .chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())),
    )?;
    let mut compiler = tools::command(client.compiler)?;
    compiler.env("PATH", path).arg("-B").arg(folder.path()).args(client.flags.split(' '));
    tools::run(compiler.arg("-c").arg(source).arg("-o").arg(&module))?;
    ensure!(called.exists(), "the compiler did not call llspv");
    tools::run(tools::command("spirv-val")?.arg(&module))?;
    if client.is_runnable {
        let words =
            Launch { work_items: vec![8], ..Launch::new(&module, 8) }.run(Driver::IntelCpu, LLSPV)?.words;
        ensure!(words == [49, 36, 25, 16, 9, 4, 1, 0], "the kernel wrote {words:?}");
    }
    Ok(())
}
