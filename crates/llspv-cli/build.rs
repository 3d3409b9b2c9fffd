//! Links the C library into the program, where there is one to link. To load it at each start would add a sixth to the
//! time for one kernel.
//!
//! Cargo can ask for that only for a whole build, which the shared library could then not be part of. So the
//! linker is shown, in place of each shared library, a script that names the static one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const STAND_INS: [(&str, &str); 7] = [
    ("c", "libc.a libgcc.a libgcc_eh.a"),
    ("dl", "libdl.a"),
    ("gcc_s", "libgcc_eh.a"),
    ("m", "libm.a"),
    ("pthread", "libpthread.a"),
    ("rt", "librt.a"),
    ("util", "libutil.a"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let [host, target, out] = ["HOST", "TARGET", "OUT_DIR"].map(|name| env::var_os(name).unwrap_or_default());
    let is_native_glibc = host == target && cfg!(all(target_os = "linux", target_env = "gnu"));
    if cfg!(feature = "shared-libc")
        || !is_native_glibc
        || !["libc.a", "libgcc_eh.a", "rcrt1.o"].into_iter().all(linker_has)
    {
        return Ok(());
    }
    let out = PathBuf::from(out);
    for (shared, archives) in STAND_INS {
        fs::write(out.join(format!("lib{shared}.so")), format!("GROUP({archives})"))?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", out.display());
    println!("cargo::rustc-link-arg-bins=-static-pie");
    Ok(())
}

fn linker_has(file: &str) -> bool {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let answer = Command::new(linker).arg(format!("-print-file-name={file}")).output();
    answer.is_ok_and(|answer| Path::new(&*String::from_utf8_lossy(&answer.stdout)).is_absolute())
}
