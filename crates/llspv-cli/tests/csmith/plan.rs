//! All that a seed chooses, beside the program.

use std::fmt::{self, Display};
use std::iter;

use fastrand::Rng;
use llspv_testing::device::Driver;

const LEVELS: [&str; 6] = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"];

/// The extensions that change what is written for a program with only integers and pointers.
const EXTENSIONS: [&str; 15] = [
    "SPV_EXT_long_vector",
    "SPV_EXT_optnone",
    "SPV_INTEL_arbitrary_precision_integers",
    "SPV_INTEL_int4",
    "SPV_INTEL_long_composites",
    "SPV_INTEL_masked_gather_scatter",
    "SPV_INTEL_memory_access_aliasing",
    "SPV_INTEL_unstructured_loop_controls",
    "SPV_INTEL_variable_length_array",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_poison_freeze",
    "SPV_KHR_untyped_pointers",
];

const DEBUG_FORMS: [&str; 3] = ["ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"];
const PROFILES_WITH_VARIABLES: [&str; 5] = ["intel-cpu", "intel-gpu", "pocl", "opencl2.0", "opencl2.2"];
const OTHER_PROFILES: [&str; 4] = ["rusticl", "opencl1.2", "opencl3.0", "opencl3.1"];

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    /// Its pointers have no address space.
    C,
    /// Its pointers are private.
    OpenCl12,
    /// Its pointers are generic.
    OpenCl20,
}

/// Where the program's global variables are.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    ProgramScope,
    /// In one struct, as are the next.
    Private,
    Local,
}

pub struct Plan {
    pub seed: u64,
    /// Of LLVM.
    pub release: u32,
    pub language: Language,
    pub storage: Storage,
    /// Whether the checksum takes in each result of arithmetic. Otherwise most are dead, and the optimiser has more to do.
    pub is_traced: bool,
    level: &'static str,
    /// The number of lanes that the vectorisers are forced to use.
    lanes: Option<u32>,
    has_debug_info: bool,
}

impl Plan {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (language, storage) = pick(
            rng,
            &[
                (Language::C, Storage::ProgramScope),
                (Language::C, Storage::Private),
                (Language::OpenCl12, Storage::Private),
                (Language::OpenCl20, Storage::ProgramScope),
                (Language::OpenCl20, Storage::ProgramScope),
                (Language::OpenCl20, Storage::Private),
                (Language::OpenCl20, Storage::Local),
            ],
        );
        let level = pick(rng, &LEVELS);
        Self {
            seed,
            release: pick(rng, &[22, 23]),
            language,
            storage,
            is_traced: rng.bool(),
            level,
            lanes: (level != "-O0" && rng.bool()).then(|| pick(rng, &[2, 4, 8, 16, 32])),
            has_debug_info: rng.u8(..3) == 0,
        }
    }

    /// A generator for one use, so that no choice depends on which routes run.
    pub fn choices(&self, purpose: &str) -> Rng {
        Rng::with_seed(
            purpose.bytes().fold(self.seed, |seed, byte| Rng::with_seed(seed ^ u64::from(byte)).u64(..)),
        )
    }

    /// Those for each program to try in turn.
    pub fn csmith_options(&self) -> impl Iterator<Item = String> {
        let mut rng = self.choices("csmith");
        iter::repeat_with(move || Self::next_csmith_options(&mut rng))
    }

    fn next_csmith_options(rng: &mut Rng) -> String {
        let mut options = format!(
            "--seed {} --max-funcs {} --max-block-depth {} --max-expr-complexity {} --max-array-dim {} \
             --max-array-len-per-dim {}",
            rng.u32(..),
            rng.u8(2..=5),
            rng.u8(2..=3),
            rng.u8(3..=8),
            rng.u8(1..=2),
            rng.u8(4..=12),
        );
        // Each of these keeps the optimiser from something, so a program is more varied without some of them.
        for feature in
            ["--no-volatiles", "--no-pointers", "--no-unions", "--no-packed-struct", "--inline-function"]
        {
            if rng.u8(..4) == 0 {
                options += &format!(" {feature}");
            }
        }
        if rng.u8(..3) == 0 {
            options += " --builtins --builtin-function-prob 10";
        }
        options
    }

    pub fn clang_options(&self) -> String {
        let language = match self.language {
            Language::C => "-x c",
            Language::OpenCl12 => "-x cl -cl-std=CL1.2 -cl-no-stdinc",
            Language::OpenCl20 => "-x cl -cl-std=CL2.0 -cl-no-stdinc",
        };
        let vectorisers = self.lanes.map(|lanes| {
            format!(
                " -fvectorize -fslp-vectorize -mllvm -force-vector-width={lanes} -mllvm -vectorizer-min-trip-count=2 \
                 -mllvm -slp-threshold=-100 -mllvm -slp-min-reg-size=16 -mllvm -slp-max-reg-size={}",
                lanes * 64
            )
        });
        let debug_info = if self.has_debug_info { " -g" } else { "" };
        format!("{language} {}{debug_info}{}", self.level, vectorisers.unwrap_or_default())
    }

    /// For a module that only llspv reads: any version, and any extensions or any profile.
    pub fn any_options(&self, rng: &mut Rng) -> String {
        let version = format!("--spirv-max-version=1.{}", rng.u8(0..=6));
        match rng.u8(..6) {
            0 => version,
            1 => format!("{version} --spirv-ext=+all"),
            2 | 3 => {
                let chosen: String =
                    EXTENSIONS.iter().filter(|_| rng.bool()).map(|it| format!(",+{it}")).collect();
                let form = pick(rng, &DEBUG_FORMS);
                format!("{version} --spirv-ext=-all{chosen} --spirv-debug-info-version={form}")
            }
            _ if self.storage == Storage::ProgramScope || rng.bool() => {
                format!("--device={}", pick(rng, &PROFILES_WITH_VARIABLES))
            }
            _ => format!("--device={}", pick(rng, &OTHER_PROFILES)),
        }
    }

    /// For a module that the driver must run.
    pub fn options_for(&self, driver: Driver, rng: &mut Rng) -> String {
        let newest = if driver == Driver::Rusticl { 6 } else { 4 };
        let version = format!("--spirv-max-version=1.{}", rng.u8(0..=newest));
        let own = format!("--device={}", driver.name());
        // Only Intel's runtime needs none of its workarounds here.
        match (rng.u8(..6), driver) {
            (0, Driver::IntelCpu) => version,
            (1, Driver::IntelCpu) if self.storage == Storage::ProgramScope => "--device=opencl2.0".to_owned(),
            (1, Driver::IntelCpu) => "--device=opencl1.2".to_owned(),
            (0 | 2, _) => format!("{own} {version} --spirv-ext=-all"),
            (1 | 3, _) => format!("{own} {version}"),
            _ => own,
        }
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let language = match self.language {
            Language::C => "C",
            Language::OpenCl12 => "CL1.2",
            Language::OpenCl20 => "CL2.0",
        };
        let storage = match self.storage {
            Storage::ProgramScope => "program-scope",
            Storage::Private => "private",
            Storage::Local => "local",
        };
        write!(f, "seed {}: clang-{} {language} {storage} {}", self.seed, self.release, self.level)?;
        let traits = [
            (self.has_debug_info, " -g"),
            (self.lanes.is_some(), " vectorised"),
            (self.is_traced, " traced"),
        ];
        traits.iter().filter(|(is_so, _)| *is_so).try_for_each(|(_, word)| f.write_str(word))
    }
}
