//! Reads a test file's directives.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use llspv_testing::device::{Driver, Place};

const DEFAULT_COMPILERS: [&str; 4] = ["clang-14 -O0", "clang-14 -O2", "clang-22 -O0", "clang-22 -O2"];
const DIRECTIVES: [&str; 11] =
    ["CLANG", "RUN", "LINK", "CHECK", "CHECK-NOT", "ERROR", "EXPECT", "STDOUT", "GROUP", "ON", "REPEAT"];

/// What joins the two parts of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linker {
    SpirvLink,
    Driver,
    Llspv,
}

/// One test: a file, how to compile and translate it, and what must come of that.
#[derive(Clone, Default)]
pub struct Case {
    pub path: PathBuf,
    pub compiler: Option<String>,
    pub flags: String,
    pub linker: Option<Linker>,
    pub checks: Vec<String>,
    pub absent: Vec<String>,
    pub errors: Vec<String>,
    pub words: Vec<u32>,
    pub printed: Vec<String>,
    pub work_items: Option<Vec<usize>>,
    pub place: Option<Place>,
    /// Whether the file has a `REPEAT`, and must be [`expanded`] before it is translated.
    pub repeats: bool,
}

impl Case {
    pub fn label(&self) -> String {
        let linker = self.linker.map(|linker| match linker {
            Linker::SpirvLink => "with spirv-link",
            Linker::Driver => "linked",
            Linker::Llspv => "with --link",
        });
        let place = self.place.map(|place| format!("on {place}"));
        let group = self.work_items.as_ref().map(|sizes| format!("in a group of {sizes:?}"));
        let parts = [self.compiler.as_deref(), Some(&self.flags), linker, group.as_deref(), place.as_deref()];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).map(|part| format!(" {part}")).collect()
    }

    /// The flags of each run of llspv.
    pub fn stages(&self) -> impl Iterator<Item = Vec<&str>> {
        self.flags.split('|').map(|stage| stage.split_whitespace().collect())
    }

    /// The outside tools that the test uses.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        let compiler = self.compiler.as_ref().and_then(|command| command.split(' ').next());
        let verifiers = self.stages().take(self.stages().count() - usize::from(!self.errors.is_empty()));
        // A pass that runs alone gives our own IR as text, which no outside tool reads.
        let verifiers = verifiers.filter(|flags| !flags.iter().any(|flag| flag.starts_with("--run-pass=")));
        let verifiers = verifiers.map(|flags| if flags.contains(&"-r") { "opt-22" } else { "spirv-val" });
        compiler.into_iter().chain(verifiers).chain(self.place.map(|place| place.driver.name()))
    }
}

/// The flag that selects a source file's language, if it is a dialect of OpenCL.
pub fn opencl_standard(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()? {
        "cl" => Some("-cl-std=CL2.0"),
        "clcpp" => Some("-cl-std=clc++"),
        _ => None,
    }
}

/// A `RUN` with the directives that belong to it.
#[derive(Clone, Default)]
struct Run {
    case: Case,
    on: Option<Vec<Place>>,
}

impl Run {
    /// Where each of its tests runs. A run that launches no kernel is one test.
    fn places(&self) -> Result<Vec<Option<Place>>> {
        let case = &self.case;
        if case.words.is_empty() && case.printed.is_empty() || !case.errors.is_empty() {
            ensure!(case.linker != Some(Linker::Driver), "LINK: driver needs an EXPECT or a STDOUT");
            return Ok(vec![None]);
        }
        let ends_in_llvm = case.stages().last().is_some_and(|flags| flags.contains(&"-r"));
        let wanted = self.on.clone().unwrap_or_else(|| Driver::ALL.map(Place::from).into());
        let is_able = |&place: &Place| !ends_in_llvm || place == Driver::IntelCpu.into();
        let places: Vec<_> = wanted.into_iter().filter(is_able).map(Some).collect();
        ensure!(!places.is_empty(), "ON names no driver that can run the output of `{}`", case.flags);
        Ok(places)
    }
}

pub fn cases(path: &Path, text: &str) -> Result<Vec<Case>> {
    let mut shared = Run { case: Case { path: path.to_owned(), ..Case::default() }, on: None };
    let (mut runs, mut compilers) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let Some((name, value)) = directive(line)? else { continue };
        let Run { case, on } = runs.last_mut().unwrap_or(&mut shared);
        match name {
            "CLANG" => compilers.push(Some(value.to_owned())),
            "RUN" => runs.push(Run {
                case: Case { flags: value.to_owned(), ..shared.case.clone() },
                ..shared.clone()
            }),
            "LINK" => case.linker = Some(parse_linker(value)?),
            "CHECK" => case.checks.push(value.to_owned()),
            "CHECK-NOT" => case.absent.push(value.to_owned()),
            "ERROR" => case.errors.push(value.to_owned()),
            "EXPECT" => {
                case.words.extend(value.split_whitespace().map(parse_word).collect::<Result<Vec<_>>>()?)
            }
            "STDOUT" => case.printed.push(value.to_owned()),
            "GROUP" => {
                case.work_items = Some(value.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
            }
            "ON" => *on = Some(parse_places(value)?),
            "REPEAT" => {
                shared.case.repeats = true;
                runs.iter_mut().for_each(|run| run.case.repeats = true);
            }
            _ => bail!("`{name}` is none of the directives {DIRECTIVES:?}"),
        }
    }
    if runs.is_empty() {
        runs.push(shared);
    }
    if compilers.is_empty() {
        compilers = match opencl_standard(path) {
            Some(_) => DEFAULT_COMPILERS.map(|command| Some(command.to_owned())).into(),
            None => vec![None],
        };
    }
    let mut cases = Vec::new();
    for compiler in &compilers {
        for run in &runs {
            let on = |place| Case { compiler: compiler.clone(), place, ..run.case.clone() };
            cases.extend(run.places()?.into_iter().map(on));
        }
    }
    let has_on = runs.iter().any(|run| run.on.is_some());
    ensure!(!has_on || cases.iter().any(|case| case.place.is_some()), "ON needs an EXPECT or a STDOUT");
    Ok(cases)
}

/// The text of a file, with each `REPEAT` replaced by the lines that it stands for.
pub fn expanded(text: &str) -> Result<String> {
    let mut lines = Vec::new();
    for line in text.lines() {
        if let Some(("REPEAT", value)) = directive(line)? {
            let (count, pattern) = value.split_once(' ').context("REPEAT needs a count and a line")?;
            lines.extend((0..count.parse::<u32>()?).map(|n| pattern.replace("{n}", &n.to_string())));
        } else {
            lines.push(line.to_owned());
        }
    }
    Ok(lines.join("\n"))
}

/// The name and the value in a comment that is meant as a directive, be it spelled right or not.
fn directive(line: &str) -> Result<Option<(&str, &str)>> {
    let line = line.trim_start();
    if !line.starts_with(';') && !line.starts_with("//") {
        return Ok(None);
    }
    let comment = line.trim_start_matches([';', '/']).trim_start();
    let end =
        comment.find(|c: char| !c.is_ascii_alphabetic() && c != '-' && c != '_').unwrap_or(comment.len());
    let (name, rest) = comment.split_at(end);
    let Some(value) = rest.trim_start().strip_prefix(':') else {
        ensure!(!DIRECTIVES.contains(&name), "`{name}` lacks its colon");
        return Ok(None);
    };
    let capitals = name.to_ascii_uppercase();
    let is_meant = name.len() > 1 && name == capitals || DIRECTIVES.contains(&capitals.as_str());
    Ok(is_meant.then_some((name, value.trim())))
}

fn parse_word(word: &str) -> Result<u32> {
    let parsed =
        word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| u32::from_str_radix(digits, 16));
    parsed.with_context(|| format!("EXPECT: {word}"))
}

fn parse_linker(name: &str) -> Result<Linker> {
    match name {
        "spirv-link" => Ok(Linker::SpirvLink),
        "driver" => Ok(Linker::Driver),
        "llspv" => Ok(Linker::Llspv),
        _ => bail!("LINK is `spirv-link`, `driver` or `llspv`, not `{name}`"),
    }
}

fn parse_places(value: &str) -> Result<Vec<Place>> {
    let names = value.split_once('(').map_or(value, |(names, _reason)| names);
    names.split_whitespace().map(str::parse).collect()
}
