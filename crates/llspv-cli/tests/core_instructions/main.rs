//! Walks the grammar: in the `CL` environments, each core instruction on each type that it allows must come back
//! as plain IR or as builtins that exist. `forms.txt` has the types. Clang's header must declare every builtin,
//! and PoCL must build all that it has the features for.

mod assembly;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Arguments;
use llspv_grammar::{Class, Opcode, Profile};
use llspv_testing::device::{self, Driver, Launch};
use llspv_testing::tools;

use assembly::Form;

const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");

/// The core instructions that `forms.txt` lacks, and why.
const ELSEWHERE: [(&str, &str); 6] = [
    ("Nop CopyLogical", "they become no call"),
    ("AtomicCompareExchangeWeak", "SPIR-V 1.4 lacks it, and it shares its builtins with the strong one"),
    (
        "Transpose MatrixTimesScalar VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix OuterProduct",
        "tests/cases/reverse/matrices.spvasm",
    ),
    (
        "EnqueueKernel BuildNDRange GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize \
         GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple GetKernelLocalSizeForSubgroupCount \
         GetKernelMaxNumSubgroups",
        "tests/cases/enqueue",
    ),
    ("ImageTexelPointer ImageFetch", "they need a storage class or an image that OpenCL does not have"),
    (
        "NamedBarrierInitialize MemoryNamedBarrier ConstantPipeStorage CreatePipeFromPipeStorage",
        "only OpenCL C++ has them, so they stay `__spirv_*` calls",
    ),
];

fn main() {
    device::serve_if_asked();
    let mut trials = vec![
        tools::trial("every core instruction has a form", [], every_instruction_has_a_form),
        tools::trial("PoCL builds them", ["spirv-as", "spirv-val", Driver::Pocl.name()], pocl_builds_them),
    ];
    for environment in ["CL1.2", "CL2.0"] {
        let needs = ["spirv-as", "spirv-val", "opt-22", "clang-22"];
        let name = format!("the header declares the builtins of {environment}");
        trials.push(tools::trial(name, needs, move || header_declares_them(environment)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn every_instruction_has_a_form() -> Result<()> {
    use Class::{
        Annotation, ConstantCreation, ControlFlow, Debug, Extension, Function, ModeSetting, TypeDeclaration,
    };
    let listed = ELSEWHERE.iter().flat_map(|(names, _why)| names.split(' '));
    let covered: BTreeSet<&str> = assembly::forms()?.iter().map(|form| form.opcode).chain(listed).collect();
    let gives_structure = |opcode: &Opcode| {
        [Annotation, ConstantCreation, ControlFlow, Debug, Extension, Function, ModeSetting, TypeDeclaration]
            .contains(&opcode.class())
    };
    // The default target has every version and no extension.
    let core =
        (0..=u16::MAX.into()).filter_map(Opcode::from_word).filter(|&it| Profile::default().supports(it));
    let core: Vec<_> = core.filter(|it| !gives_structure(it) && it.entry().version().is_some()).collect();
    ensure!(core.len() > 200, "only {} instructions were found", core.len());
    // SPIR-V 1.6 took these in from an extension, whose own test is in tests/cases/builtins.
    let is_integer_dot = |name: &str| name.contains("Dot") && name != "Dot";
    let missing: Vec<_> = core
        .iter()
        .map(|it| it.short_name())
        .filter(|name| !covered.contains(name) && !is_integer_dot(name))
        .collect();
    ensure!(missing.is_empty(), "forms.txt lacks {missing:?}");
    Ok(())
}

fn assemble<'a>(forms: impl Iterator<Item = &'a Form>, folder: &Path) -> Result<PathBuf> {
    let [text, binary] = ["all.spvasm", "all.spv"].map(|name| folder.join(name));
    fs::write(&text, assembly::module(forms)?)?;
    tools::run(
        tools::command("spirv-as")?.arg("--target-env").arg("spv1.4").arg(&text).arg("-o").arg(&binary),
    )?;
    tools::run(tools::command("spirv-val")?.arg(&binary))?;
    Ok(binary)
}

fn pocl_builds_them() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let module = assemble(assembly::forms()?.iter().filter(|form| form.is_on_pocl), folder.path())?;
    let words = Launch::new(&module, 1).run(Driver::Pocl, LLSPV)?.words;
    ensure!(words == [1], "the kernel wrote {words:?}");
    Ok(())
}

fn header_declares_them(environment: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let module = assemble(assembly::forms()?.iter(), folder.path())?;
    let [back, empty] = ["back.ll", "empty.cl"].map(|name| folder.path().join(name));
    tools::run(
        Command::new(LLSPV).args(["-r", "--spirv-target-env", environment]).arg(module).arg("-o").arg(&back),
    )?;
    tools::run(tools::command("opt-22")?.args(["-passes=verify", "-disable-output"]).arg(&back))?;

    fs::write(&empty, "")?;
    let mut clang = tools::command("clang-22")?;
    clang.args([
        "--target=spir64",
        "-cl-std=CL2.0",
        "-cl-no-stdinc",
        "-include",
        "opencl-c.h",
        "-fsyntax-only",
    ]);
    let tree = tools::run(clang.args(["-Xclang", "-ast-dump=json"]).arg(empty))?;
    let symbols =
        tree.lines().filter_map(|line| line.trim().strip_prefix("\"mangledName\": \"")?.split('"').next());
    let in_header: BTreeSet<&str> = symbols.collect();

    let text = fs::read_to_string(&back)?;
    let declarations =
        text.lines().filter_map(|line| line.strip_prefix("declare ")?.split(['@', '(']).find(is_symbol));
    let (mangled, plain): (Vec<_>, Vec<_>) = declarations.partition(|name| name.starts_with("_Z"));
    ensure!(mangled.len() > 500, "only {} builtins are called", mangled.len());
    // Clang itself knows the builtins for pipes and address spaces, and does not mangle them.
    let is_clangs = |name: &&str| name.contains("_pipe") || name.starts_with("__to_");
    let unknown = mangled.into_iter().filter(|name| !in_header.contains(name));
    let unknown: Vec<_> = unknown.chain(plain.into_iter().filter(|name| !is_clangs(name))).collect();
    ensure!(unknown.is_empty(), "the header does not declare these {}: {unknown:#?}", unknown.len());
    Ok(())
}

fn is_symbol(word: &&str) -> bool {
    word.starts_with('_')
}
