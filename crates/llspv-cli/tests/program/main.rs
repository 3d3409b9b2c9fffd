//! The program as a user meets it: its command line, its files and its exit status.

#![cfg(unix)]

mod devices;
mod outputs;

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_llspv");
const KERNEL: &str = include_str!("../../../../examples/squares.ll");
const SPIRV_MAGIC: &[u8] = b"\x03\x02\x23\x07";

/// A folder that holds `kernel.ll` and `bad.ll`, and in which the program runs.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("kernel.ll", KERNEL);
        folder.write("bad.ll", "define nonsense");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Standard output of a run that must succeed quietly.
    fn run(&self, line: &str) -> Vec<u8> {
        let output = self.command(PROGRAM, line).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
        output.stdout
    }

    fn fails(&self, line: &str, status: i32, saying: &str) {
        assert_fails(&self.command(PROGRAM, line).output().unwrap(), status, saying);
    }
}

fn assert_fails(output: &Output, status: i32, saying: &str) {
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && report.contains(saying), "{}: {report}", output.status);
    assert!(!report.contains('\u{1b}'), "colour went to a pipe");
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_output_is_named_after_the_input() {
    let folder = Folder::new();
    folder.run("kernel.ll");
    folder.run("-r kernel.spv");
    folder.run("-to-text kernel.spv");
    assert!(folder.read("kernel.spv").starts_with(SPIRV_MAGIC));
    assert!(folder.read("kernel.bc").starts_with(b"BC"));
    assert!(folder.read("kernel.spt").starts_with(b"119734787 "));
}

#[test]
fn options_may_be_spelled_as_llvm_spirv_allows() {
    let folder = Folder::new();
    let expected = folder.run("kernel.ll -o - --spirv-max-version=1.1 --spirv-ext=-all");
    for line in [
        "-o=- -spirv-max-version=1.1 -spirv-ext=+all,-all kernel.ll",
        "-spirv-max-version 1.1 -spirv-ext -all kernel.ll -o -",
        "--spirv-max-version=1.6 --spirv-max-version 1.1 --spirv-text=false -spirv-lower-const-expr -o - -- kernel.ll",
    ] {
        assert_eq!(folder.run(line), expected, "{line}");
    }
    let piped = folder
        .command(PROGRAM, "--spirv-max-version=1.1")
        .stdin(File::open(folder.path("kernel.ll")).unwrap())
        .output();
    assert_eq!(piped.unwrap().stdout, expected);
}

#[test]
fn a_fault_in_the_command_line_is_named() {
    let folder = Folder::new();
    folder.fails("kernel.ll -spirv-nothing", 2, "--spirv-nothing");
    folder.fails("kernel.ll -spirv-use-llvm-backend-target", 2, "links no LLVM");
    folder.fails("kernel.ll --fnvar-spec-enable", 2, "SPV_INTEL_function_variants");
    folder.fails("kernel.ll --spirv-ext=+SPV_KHR_nothing", 2, "SPV_KHR_nothing");
    folder.fails("kernel.ll --spirv-max-version=2.0", 2, "1.6");
    folder.fails("kernel.ll bad.ll", 2, "--out-dir");
    folder.fails("-r kernel.spv --only-kernels", 2, "first run `llspv --only-kernels`");
    folder.fails("--to-text kernel.spv --strip-debug", 2, "first run `llspv --strip-debug`");
    folder.fails("missing.ll", 1, "missing.ll");
}

#[test]
fn a_response_file_stands_for_its_words() {
    let folder = Folder::new();
    folder.write("my kernel.ll", KERNEL);
    folder.write("inner", "--spirv-max-version=1.1");
    folder.write("outer", "\u{feff}\"my kernel.ll\"\r\n@inner -o -\r\n");
    assert_eq!(folder.run("@outer"), folder.run("kernel.ll --spirv-max-version=1.1 -o -"));
    folder.write("loop", "@loop");
    folder.fails("@loop", 2, "does it name itself?");
    folder.write("open", "'kernel.ll");
    folder.fails("@open", 2, "does not end");
}

#[test]
fn a_links_name_says_which_llvm_it_is_for() {
    let folder = Folder::new();
    symlink(PROGRAM, folder.path("llvm-spirv-14")).unwrap();
    folder.run("kernel.ll");
    let through_link =
        |line| text(folder.command(folder.path("llvm-spirv-14"), line).output().unwrap().stdout);
    assert!(through_link("--version").contains("LLVM version 14"));
    assert!(through_link("-r -S kernel.spv -o -").contains("%opencl.queue_t*"));
    assert!(text(folder.run("-r -S kernel.spv -o -")).contains("(ptr "));
}

#[test]
fn files_as_people_save_them_give_the_same_output() {
    let folder = Folder::new();
    let saved = |clean: &str, comment: &[u8]| {
        [
            clean.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}{clean}").into(),
            clean.trim_end().into(),
            [clean.as_bytes(), comment].concat(),
        ]
    };
    let expected = folder.run("kernel.ll -o -");
    for variant in saved(KERNEL, b"; \xff\xfe caf\xe9\n") {
        folder.write("ядро.txt", variant);
        assert_eq!(folder.run("ядро.txt -o -"), expected);
    }
    for (form, comment) in [("-S", &b"; \xff\n"[..]), ("--spirv-text", b"\n\n")] {
        let clean = text(folder.run(&format!("kernel.ll {form} -o -")));
        folder.write("clean", &clean);
        for variant in saved(&clean, comment) {
            folder.write("variant", variant);
            assert_eq!(folder.run("--to-binary variant -o -"), folder.run("--to-binary clean -o -"));
        }
    }
}

#[test]
fn ordinary_mistakes_are_named() {
    let folder = Folder::new();
    folder.write("empty", "");
    folder.write("source", include_str!("../../../../examples/squares.cl"));
    folder.write(
        "wide",
        format!("\u{feff}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.run("kernel.ll");
    folder.run("-r kernel.spv");
    folder.fails("empty", 1, "empty");
    folder.fails("source", 1, "clang");
    folder.fails("wide", 1, "UTF-16");
    folder.fails("-r wide", 1, "UTF-16");
    folder.fails("kernel.spv -o out", 1, "pass -r");
    folder.fails("-r kernel.bc -o out", 1, "bitcode");
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("other.ll", KERNEL);
    folder.fails("kernel.ll bad.ll other.ll --out-dir=out", 1, "1 of 3 inputs failed");
    assert_eq!(folder.read("out/kernel.spv"), folder.run("kernel.ll -o -"));
    assert_eq!(folder.read("out/other.spv"), folder.read("out/kernel.spv"));
    assert!(!folder.path("out/bad.spv").exists());
}

#[test]
fn two_inputs_may_not_share_an_output() {
    let folder = Folder::new();
    folder.write("kernel.bc", KERNEL);
    folder.fails("kernel.ll kernel.bc --out-dir=out", 2, "would both be written to");
    assert!(!folder.path("out").exists());
}

#[test]
fn the_number_of_threads_never_changes_the_output() {
    let function = |i: usize| {
        let (bits, lanes) = (2 + i * 7 % 90, 2 + i % 5);
        format!(
            "define void @f{i}(ptr addrspace(1) %p) {{
               %wide = load i{bits}, ptr addrspace(1) %p
               %product = mul i{bits} %wide, 1
               store i{bits} %product, ptr addrspace(1) %p
               %lanes = load <{lanes} x float>, ptr addrspace(1) %p
               %root = call <{lanes} x float> @llvm.sqrt.v{lanes}f32(<{lanes} x float> %lanes)
               %at = getelementptr [{i} x i16], ptr addrspace(1) %p, i64 {i}
               store <{lanes} x float> %root, ptr addrspace(1) %at
               ret void
             }}\n"
        )
    };
    let declaration =
        |lanes| format!("declare <{lanes} x float> @llvm.sqrt.v{lanes}f32(<{lanes} x float>)\n");
    let folder = Folder::new();
    folder
        .write("many.ll", (1..400).map(function).chain((2..7).map(declaration)).collect::<String>() + KERNEL);
    folder.run("many.ll --jobs=1");
    folder.run("-r many.spv --jobs=1");
    for step in ["many.ll", "-r many.spv", "-r -S --llvm-version=14 many.spv", "many.bc"] {
        let [alone, others @ ..] = [1, 2, 3, 7].map(|jobs| folder.run(&format!("{step} -o - --jobs={jobs}")));
        assert!(others.iter().all(|output| *output == alone), "{step}");
    }
}

#[test]
fn the_program_describes_itself() {
    let folder = Folder::new();
    assert!(text(folder.run("-help")).contains("Examples:"));
    assert!(text(folder.run("--print-completions=bash")).contains("--spirv-max-version"));
    assert!(text(folder.run("--print-man-page")).contains(".TH llspv"));
    let timed = folder.command(PROGRAM, "kernel.ll --time-passes").output().unwrap();
    assert!(text(timed.stderr).contains("%  recognise"));
}

#[test]
fn passes_can_be_watched() {
    let folder = Folder::new();
    folder
        .write("sum.ll", "target triple = \"spir64\" define i1 @f(i1 %a) { %b = add i1 %a, %a  ret i1 %b }");
    assert!(text(folder.run("sum.ll --run-pass=booleans")).contains("%b = xor i1 %a, %a"));
    assert!(!folder.path("sum.spv").exists());

    let watched = folder.command(PROGRAM, "sum.ll -o - --print-after=all --verify-each").output().unwrap();
    assert_eq!(watched.stdout, folder.run("sum.ll -o -"));
    assert!(text(watched.stderr).contains("; After booleans"));
    folder.fails("sum.ll --print-after=nothing", 2, "booleans");
}

#[test]
fn the_manual_has_each_declared_option_under_its_heading() {
    let manual = include_str!("../../../../docs/command-line.md");
    for option in llspv::Options::declarations() {
        let (_, rest) = manual.split_once(&format!("# {}\n", option.heading)).expect(option.heading);
        let mut names = listed(rest.split("\n#").next().unwrap()).map(|row| row.0.split(['=', '[']).next());
        assert!(names.any(|name| name == Some(&format!("--{}", option.name))), "{}", option.name);
    }
}

/// The first cell of each row in the tables of a page.
fn listed(page: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"))
}

#[test]
fn the_manual_lists_every_option() {
    let name = |text: &str| text.split(['=', ' ', '[', '`']).next().unwrap().to_owned();
    let help = text(Folder::new().run("--help"));
    let options = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let mut ours: Vec<String> = options
        .map(|line| {
            name(line.rsplit(", ").find(|part| part.trim_start().starts_with('-')).unwrap().trim_start())
        })
        .collect();
    let mut manual: Vec<String> = listed(include_str!("../../../../docs/command-line.md"))
        .map(|row| name(row.0))
        .filter(|name| name.starts_with('-'))
        .collect();
    ours.sort();
    manual.sort();
    assert_eq!(manual, ours);
}
