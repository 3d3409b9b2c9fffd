//! Walks SPIR-V's grammar, and asks for each thing that LLVM IR can name with seeded random types and operands.
//! Whatever they are, the result must be valid SPIR-V or an error. `LLSPV_EFFORT` multiplies the modules that each gets.

mod calls;
mod metadata;
mod types;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use anyhow::{Result, ensure};
use fastrand::Rng;
use libtest_mimic::Arguments;
use llspv::{ErrorKind, Extensions, ToSpirv};
use llspv_grammar::{Extension, Profile, Version};
use llspv_testing::{tools, validator};

/// One thing to ask for, with a maker of modules that do.
struct Subject {
    name: String,
    make: Box<dyn Fn(&mut Rng) -> String>,
}

impl Subject {
    fn new(name: impl ToString, make: impl Fn(&mut Rng) -> String + 'static) -> Self {
        Self { name: name.to_string(), make: Box::new(make) }
    }
}

/// All that llspv implements.
fn widest_target() -> Profile {
    let allowed = Extension::all().filter(|extension| extension.is_implemented()).collect();
    Profile::new(Version::LATEST, allowed)
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// Each subject gets `tries` modules. `least` of the subjects must be translated at least once, or the test would be one of refusals.
fn valid_or_refused(subjects: Vec<Subject>, tries: u64, least: usize, folder: &Path) -> Result<()> {
    let tries = tries * env::var("LLSPV_EFFORT").map_or(Ok(1), |factor| factor.parse())?;
    let (mut translated, mut faults) = (BTreeSet::new(), Vec::new());
    for Subject { name, make } in &subjects {
        for number in 0..tries {
            let random = &mut Rng::with_seed(
                name.bytes().fold(number, |seed: u64, byte| seed.wrapping_mul(131) ^ u64::from(byte)),
            );
            let text = format!("target triple = \"spir64\"\n{}", make(random));
            let extensions = pick(random, &["+all", "+all", "+all,+SPV_KHR_untyped_pointers", "-all"]);
            let extensions = format!("{extensions},-{}", validator::UNKNOWN_EXTENSIONS.join(",-"));
            let options = ToSpirv::new().extensions(Extensions::none().with(&extensions)?);
            let path = folder.join(format!("{name}-{number}.ll"));
            match llspv::to_spirv(text.as_bytes(), &options) {
                Err(error) if error.kind() == ErrorKind::Bug => faults.push(format!("{path:?}: {error}")),
                Err(_) => continue,
                Ok(spirv) => {
                    translated.insert(name);
                    fs::write(path.with_extension("spv"), spirv)?;
                }
            }
            fs::write(path, format!("; --spirv-ext={extensions}\n{text}"))?;
        }
    }
    faults.extend(validator::complaints(folder)?);
    ensure!(faults.is_empty(), "\n{}", faults.join("\n"));
    ensure!(translated.len() >= least, "only {} of {} were translated", translated.len(), subjects.len());
    Ok(())
}

fn main() {
    let kinds = [
        ("instructions", calls::instructions as fn() -> Vec<Subject>, 60, 80),
        ("OpenCL.std", calls::library, 60, 70),
        ("built-in variables", calls::variables, 6, 15),
        ("decorations", metadata::decorations, 80, 20),
        ("execution modes", metadata::modes, 30, 10),
        ("types", types::uses, 100, 15),
    ];
    let trials = kinds.map(|(name, subjects, tries, least)| {
        let test =
            move || tools::in_scratch_folder(|folder| valid_or_refused(subjects(), tries, least, folder));
        tools::trial(name, ["spirv-val"], test)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}
