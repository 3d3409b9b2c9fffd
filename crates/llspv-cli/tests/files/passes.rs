//! Checks that every pass has a file test, and tests the options that watch passes.

use std::path::Path;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use llspv::PassName;
use llspv_testing::tools;

use crate::directives::Case;
use crate::run::llspv;

/// `folder` holds the file tests of passes. `cases` are all the file tests that there are.
pub fn trials(folder: &Path, mut cases: Vec<Case>) -> Vec<Trial> {
    cases.retain(|case| case.path.starts_with(folder));
    let on_files = |name: &str, test: fn(&Path) -> Result<()>| {
        let folder = folder.to_owned();
        tools::trial(format!("passes: {name}"), [], move || test(&folder))
    };
    vec![
        tools::trial("passes: each has a file test".to_owned(), [], move || each_pass_has_a_test(&cases)),
        on_files("--print-after=NAME prints after that pass alone", prints_after_one),
        on_files("--print-after=all prints after each pass, in order", prints_after_all),
        on_files("--verify-each changes no output", verifying_changes_nothing),
    ]
}

fn each_pass_has_a_test(cases: &[Case]) -> Result<()> {
    let has_test = |name: &String| {
        let flag = format!("--run-pass={name}");
        let is_named = |case: &&Case| case.path.file_stem() == Some(name.as_ref());
        cases.iter().filter(is_named).any(|case| case.stages().flatten().any(|given| given == flag))
    };
    let untested: Vec<_> = PassName::all().map(|name| name.to_string()).filter(|it| !has_test(it)).collect();
    ensure!(
        untested.is_empty(),
        "these passes have no cases/passes/NAME.* with `RUN: --run-pass=NAME`: {untested:?}"
    );
    Ok(())
}

/// The output of a translation, and what it wrote to standard error.
fn translate(file: &Path, flags: &[&str]) -> Result<(Vec<u8>, String)> {
    let result = llspv().args(flags).arg(file).args(["-o", "-"]).output()?;
    let printed = String::from_utf8(result.stderr)?;
    ensure!(result.status.success() && !result.stdout.is_empty(), "{flags:?}: {}\n{printed}", result.status);
    Ok((result.stdout, printed))
}

fn headings(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.strip_prefix("; After ")).collect()
}

fn prints_after_one(folder: &Path) -> Result<()> {
    let file = folder.join("booleans.ll");
    let (output, printed) = translate(&file, &["--print-after=booleans"])?;
    ensure!(
        headings(&printed) == ["booleans"] && printed.contains("xor i1 %a, %b"),
        "it printed:\n{printed}"
    );
    ensure!(translate(&file, &[])? == (output, String::new()), "printing changed the output");

    let (_, earlier) = translate(&file, &["--print-after=recognise"])?;
    ensure!(
        headings(&earlier) == ["recognise"] && earlier.contains("add i1 %a, %b"),
        "it printed:\n{earlier}"
    );
    Ok(())
}

fn prints_after_all(folder: &Path) -> Result<()> {
    let (forward, backward) = (["recognise", "aliases", "booleans", "bodies"], ["lift", "volatile", "spell"]);
    for (file, direction, expected) in
        [("booleans.ll", &[][..], &forward[..]), ("volatile.spvasm", &["-r"], &backward)]
    {
        let file = folder.join(file);
        let (output, printed) = translate(&file, &[direction, &["--print-after=all"]].concat())?;
        let (seen, mut names) = (headings(&printed), PassName::all());
        ensure!(expected.iter().all(|name| seen.contains(name)), "it printed after {seen:?} only");
        ensure!(
            seen.iter().all(|&seen| names.any(|name| name.to_string() == seen)),
            "out of order: {seen:?}"
        );
        // A pass on bodies runs only if a body needs it.
        ensure!(!seen.contains(&"vectors"), "it printed after a pass that did not run");
        ensure!(output == translate(&file, direction)?.0, "printing changed the output");
    }
    Ok(())
}

fn verifying_changes_nothing(folder: &Path) -> Result<()> {
    for (file, direction) in
        [("bodies.ll", &[][..]), ("traps.ll", &[]), ("placement.ll", &[]), ("volatile.spvasm", &["-r"])]
    {
        let verified = translate(&folder.join(file), &[direction, &["--verify-each"]].concat())?;
        ensure!(verified == translate(&folder.join(file), direction)?, "{file} is translated differently");
    }
    Ok(())
}
