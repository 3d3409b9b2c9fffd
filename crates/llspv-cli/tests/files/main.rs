//! Runs every file under `tests/cases` as its header says.
//!
//! A directive is a comment line (`;` or `//`) that starts with one of these words:
//!
//! | Directive | Meaning |
//! |---|---|
//! | `CLANG: clang-22 -O2` | Compile the file with this command first. Each such line is one test. A `.cl` file without any gets clang 14 and 22 at `-O0` and `-O2` |
//! | `RUN: FLAGS` | Run `llspv FLAGS` on the file; `FLAGS \| FLAGS` runs it again on the output. Without this line there is one run, with no flags |
//! | `CHECK: TEXT` | The last output, as text, has a line with this after the line of the previous `CHECK`. `*` stands for any text |
//! | `CHECK-NOT: TEXT` | It has no such line |
//! | `ERROR: TEXT` | llspv exits with status 1 and says this |
//! | `EXPECT: 0x1 0x2` | Run on the device, the kernel `test(in, out)` leaves these words at the start of `out` |
//! | `STDOUT: TEXT` | And it prints this line |
//!
//! Expectations belong to the `RUN` above them; those above every `RUN` belong to all. Each SPIR-V output
//! must pass `spirv-val` and `llspv --check`, and each LLVM output the verifier of `opt`.

mod directives;
mod run;

use std::path::{Path, PathBuf};
use std::{fs, io};

use libtest_mimic::Arguments;
use llspv_testing::{device, tools};

fn main() -> io::Result<()> {
    device::serve_if_asked();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut trials = Vec::new();
    for path in files_under(&root)? {
        let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
        for case in directives::cases(&path, &String::from_utf8_lossy(&fs::read(&path)?)) {
            let runner = case.clone();
            trials.push(tools::trial(format!("{name}{}", case.label()), case.needs(), move || {
                run::run(&runner)
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}
