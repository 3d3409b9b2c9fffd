//! Reads a test file's directives.

use std::path::{Path, PathBuf};

const DEFAULT_COMPILERS: [&str; 4] = ["clang-14 -O0", "clang-14 -O2", "clang-22 -O0", "clang-22 -O2"];

/// One test: a file, how to compile and translate it, and what must come of that.
#[derive(Clone, Default)]
pub struct Case {
    pub path: PathBuf,
    pub compiler: Option<String>,
    pub flags: String,
    pub checks: Vec<String>,
    pub absent: Vec<String>,
    pub errors: Vec<String>,
    pub words: Vec<u32>,
    pub printed: Vec<String>,
}

impl Case {
    pub fn label(&self) -> String {
        self.compiler
            .iter()
            .chain([&self.flags])
            .filter(|part| !part.is_empty())
            .map(|part| format!(" {part}"))
            .collect()
    }

    /// The flags of each run of llspv.
    pub fn stages(&self) -> impl Iterator<Item = Vec<&str>> {
        self.flags.split('|').map(|stage| stage.split_whitespace().collect())
    }

    pub fn runs_on_device(&self) -> bool {
        !self.words.is_empty() || !self.printed.is_empty()
    }

    /// The outside tools that the test uses.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        let compiler = self.compiler.as_ref().and_then(|command| command.split(' ').next());
        let verifiers = self.stages().take(self.stages().count() - usize::from(!self.errors.is_empty()));
        let verifiers = verifiers.map(|flags| if flags.contains(&"-r") { "opt-22" } else { "spirv-val" });
        compiler.into_iter().chain(verifiers).chain(self.runs_on_device().then_some("device"))
    }
}

pub fn cases(path: &Path, text: &str) -> Vec<Case> {
    let mut shared = Case { path: path.to_owned(), ..Case::default() };
    let (mut runs, mut compilers) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let comment = line.trim_start().strip_prefix(';').or(line.trim_start().strip_prefix("//"));
        let Some((directive, value)) = comment.and_then(|comment| comment.split_once(':')) else { continue };
        let value = value.trim().to_owned();
        let case = runs.last_mut().unwrap_or(&mut shared);
        match directive.trim() {
            "CLANG" => compilers.push(Some(value)),
            "RUN" => runs.push(Case { flags: value, ..shared.clone() }),
            "CHECK" => case.checks.push(value),
            "CHECK-NOT" => case.absent.push(value),
            "ERROR" => case.errors.push(value),
            "STDOUT" => case.printed.push(value),
            "EXPECT" => case.words.extend(value.split_whitespace().map(|word| parse_word(path, word))),
            _ => {}
        }
    }
    if runs.is_empty() {
        runs.push(shared);
    }
    if compilers.is_empty() {
        let is_source = path.extension().is_some_and(|suffix| suffix == "cl");
        compilers = if is_source {
            DEFAULT_COMPILERS.map(|command| Some(command.to_owned())).into()
        } else {
            vec![None]
        };
    }
    let with_runs = |compiler: &Option<String>| {
        runs.iter().map(|run| Case { compiler: compiler.clone(), ..run.clone() }).collect::<Vec<_>>()
    };
    compilers.iter().flat_map(with_runs).collect()
}

fn parse_word(path: &Path, word: &str) -> u32 {
    let parsed =
        word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| u32::from_str_radix(digits, 16));
    parsed.unwrap_or_else(|error| panic!("{}: EXPECT: {word}: {error}", path.display()))
}
