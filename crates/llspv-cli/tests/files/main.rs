//! Runs every file under `tests/cases` as its header says.
//!
//! A directive is a comment line (`;` or `//`) that starts with one of these words:
//!
//! | Directive | Meaning |
//! |---|---|
//! | `CLANG: clang-22 -O2` | Compile the file with this command first. Each such line is one test. A `.cl` or `.clcpp` file without any gets clang 14 and 22 at `-O0` and `-O2` |
//! | `RUN: FLAGS` | Run `llspv FLAGS` on the file; `FLAGS \| FLAGS` runs it again on the output. Without this line there is one run, with no flags |
//! | `LINK: spirv-link` | Compile and translate the file twice, with `-DPART=1` and `-DPART=2`, and join the outputs with `spirv-link`. `LINK: driver` leaves that to `clLinkProgram`. With `LINK: llspv` the last run links the parts, and any earlier ones translate part 2 alone. A file that is not compiled is both parts |
//! | `CHECK: TEXT` | The last output, as text, has a line with this after the line of the previous `CHECK`. `*` stands for any text |
//! | `CHECK-NOT: TEXT` | It has no such line |
//! | `ERROR: TEXT` | llspv exits with status 1 and says this |
//! | `EXPECT: 0x1 0x2` | The kernel `test(in, out)` or `test(in, out, image)` leaves these words at the start of `out`; see [`device::Launch`]. Each driver is one test. Only `intel-cpu` runs bitcode |
//! | `STDOUT: TEXT` | And it prints this line |
//! | `GROUP: 10 3` | It runs as one work-group of this size, in one to three dimensions, rather than as one work-item |
//! | `ON: intel-cpu pocl (WHY)` | Run it on these of `intel-cpu`, `pocl` and `rusticl` only, since the others lack a feature or have a fault. `pocl+layer` is that driver behind our OpenCL layer |
//! | `REPEAT: 300 i32 %a{n},` | Stands for so many lines of the input, in which `{n}` counts from 0 |
//!
//! All but `CLANG` and `REPEAT` belong to the `RUN` above them; those above every `RUN` belong to all. Any other word in capitals
//! before a colon is an error. Each SPIR-V output must pass `spirv-val` and `llspv --check`, and each LLVM output
//! the verifier of `opt`. A test that fails keeps its files, and says where.
//!
//! `cases/passes/NAME.*` tests one pass with `RUN: --run-pass=NAME`, and its `CHECK`s read our own IR. Every pass
//! must have such a file.

mod directives;
mod passes;
mod run;

use std::path::{Path, PathBuf};
use std::{fs, io};

use libtest_mimic::{Arguments, Trial};
use llspv_testing::{device, tools};

use directives::Case;

fn main() -> io::Result<()> {
    device::serve_if_asked();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let (mut trials, mut all_cases) = (Vec::new(), Vec::new());
    for path in files_under(&root)? {
        let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
        match directives::cases(&path, &String::from_utf8_lossy(&fs::read(&path)?)) {
            Ok(cases) => {
                trials.extend(cases.iter().map(|case| trial(&name, case)));
                all_cases.extend(cases);
            }
            Err(error) => trials.push(tools::trial(name, [], || Err(error))),
        }
    }
    trials.extend(passes::trials(&root.join("passes"), all_cases));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn trial(file_name: &str, case: &Case) -> Trial {
    let owned = case.clone();
    let test = move || tools::in_scratch_folder(|scratch| run::run(&owned, scratch));
    tools::trial(format!("{file_name}{}", case.label()), case.needs(), test)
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
