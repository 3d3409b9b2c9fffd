//! Each release's own `opt` verifies what the writers make for it, and sees one module in both formats.

mod common;

use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use llspv_testing::tools;

fn main() {
    let mut trials = Vec::new();
    for release in [14, 15, 16, 19, 22, 23] {
        let opt = format!("opt-{release}");
        // These three are installed with the other tools. The rest are used if they happen to be there.
        let skip = match release {
            14 | 15 | 22 => tools::reason_to_skip([opt.as_str()]),
            _ => tools::find(&opt).is_none().then(|| format!("needs {opt}")),
        };
        for (name, sample) in common::SAMPLES {
            let opt = opt.clone();
            let trial =
                Trial::test(format!("{name} for {release}"), move || check(name, sample, release, &opt));
            trials.push(trial.with_ignored_flag(skip.is_some()).with_kind(skip.clone().unwrap_or_default()));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn check(name: &str, sample: &str, release: u32, opt: &str) -> Result<(), Failed> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{release}"));
    let as_llvm_sees = |written: &[u8]| -> Result<String, Failed> {
        std::fs::write(&path, written)?;
        let printed = tools::run(tools::command(opt)?.args(["-passes=verify", "-S"]).arg(&path))?;
        // LLVM completes a layout in two ways, and lists predecessors in the order in which it read them.
        let lines = printed.lines().filter(|line| !line.starts_with("target datalayout"));
        Ok(lines.filter_map(|line| line.split("; preds").next()).collect::<Vec<_>>().join("\n"))
    };
    let from_text = as_llvm_sees(common::text(sample, release).as_bytes())?;
    common::assert_same_lines(&as_llvm_sees(&common::bitcode(sample, release))?, &from_text);
    // LLVM drops faulty debug information with only a warning.
    assert_eq!(from_text.contains("!DICompileUnit"), sample.contains("!DICompileUnit"));
    Ok(())
}
