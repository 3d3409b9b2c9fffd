//! Calls the `__spirv_*` function of each instruction with seeded random types. Whatever they are, the result
//! must be valid SPIR-V or an error. `LLSPV_TRIES` sets how many calls each instruction gets.

use std::collections::BTreeSet;
use std::{env, fs};

use anyhow::{Result, ensure};
use fastrand::Rng;
use libtest_mimic::Arguments;
use llspv::{ErrorKind, Extensions, ToSpirv};
use llspv_spirv::{Category, Extension, Opcode, OperandKind, Quantifier, Target, Version};
use llspv_testing::tools;

const TYPES: [&str; 25] = [
    "i1",
    "i8",
    "i16",
    "i64",
    "float",
    "double",
    "<2 x i1>",
    "<4 x i8>",
    "<2 x i32>",
    "<4 x i32>",
    "<2 x float>",
    "<4 x float>",
    "{ i32, i32 }",
    "ptr",
    "ptr addrspace(1)",
    "ptr addrspace(2)",
    "ptr addrspace(3)",
    "ptr addrspace(4)",
    r#"target("spirv.Event")"#,
    r#"target("spirv.DeviceEvent")"#,
    r#"target("spirv.Sampler")"#,
    r#"target("spirv.Pipe", 0)"#,
    r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)"#,
    r#"target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2)"#,
    r#"target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)"#,
];

/// A module with one call. It draws on few types, so that many calls come near to fitting.
fn random_call(opcode: Opcode, random: &mut Rng) -> String {
    let [first, second, third] = [(); 3].map(|()| TYPES[random.usize(..TYPES.len())]);
    let few = [first, first, first, second, second, third, "i32", "i32"];
    let (mut params, mut arguments) = (Vec::new(), Vec::new());
    for operand in opcode.operands() {
        let count = match operand.quantifier {
            Quantifier::One => 1,
            Quantifier::Optional => random.usize(..2),
            Quantifier::Any => random.usize(..3),
        };
        for _ in 0..count {
            let is_word = operand.kind != OperandKind::IdRef && random.u8(..10) > 0;
            let ty = if is_word { "i32" } else { few[random.usize(..few.len())] };
            let is_constant = ty == "i32" && (operand.kind.category() != Category::Id || random.bool());
            let value = if is_constant { random.u8(..8).to_string() } else { format!("%{}", params.len()) };
            arguments.push(format!("{ty} {value}"));
            params.push(ty);
        }
    }
    let result = if opcode.has_result() { few[random.usize(..few.len())] } else { "void" };
    let (name, params, arguments) = (opcode.short_name(), params.join(", "), arguments.join(", "));
    format!(
        "target triple = \"spir64\"
        declare {result} @__spirv_{name}({params})
        define void @user({params}) {{
          call {result} @__spirv_{name}({arguments})
          ret void
        }}"
    )
}

fn valid_or_refused() -> Result<()> {
    let tries = env::var("LLSPV_TRIES").map_or(Ok(60), |tries| tries.parse())?;
    let allowed = Extension::all().filter(|extension| extension.is_implemented()).collect();
    let target = Target::new(Version::LATEST, allowed);
    let options = ToSpirv::new().extensions(Extensions::none().with("+all")?);
    let (folder, mut random) = (tempfile::tempdir()?, Rng::with_seed(1));
    let mut lowered = BTreeSet::new();
    for opcode in Opcode::all().filter(|&opcode| target.supports(opcode)) {
        for number in 0..tries {
            let text = random_call(opcode, &mut random);
            match llspv::to_spirv(text.as_bytes(), &options) {
                Err(error) => ensure!(error.kind() != ErrorKind::Bug, "{error}\n{text}"),
                // The function is still an import.
                Ok(spirv) if spirv.windows(8).any(|bytes| bytes == b"__spirv_") => {}
                Ok(spirv) => {
                    lowered.insert(opcode);
                    fs::write(folder.path().join(format!("{opcode}-{number}.spv")), spirv)?;
                }
            }
        }
    }
    ensure!(lowered.len() > 100, "only {} instructions were lowered", lowered.len());
    tools::run(tools::command("spirv-val")?.arg(folder.path())).map(drop)
}

fn main() {
    let trial = tools::trial("any types give valid SPIR-V or an error", ["spirv-val"], valid_or_refused);
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit();
}
