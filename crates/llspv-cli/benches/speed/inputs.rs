//! Makes the inputs that both translators take, once, in the current folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use llspv_testing::tools;

use crate::PEER;

/// Mesa's OpenCL C library, from Debian's `libclc-15`.
const LIBCLC: &str = "libclc/usr/lib/clc/spirv64-mesa3d-.spv";
const DEBUG_KERNELS: usize = 1500;

fn run(program: &str, arguments: &[&str]) -> Result<()> {
    tools::run(tools::command(program)?.args(arguments)).map(drop)
}

pub fn make() -> Result<()> {
    if Path::new("libclc10.spv").exists() {
        return Ok(());
    }
    let small = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/enqueue/generic_pointers.cl");
    let clang = ["--target=spir64", "-cl-std=CL2.0", "-O2", "-c", "-emit-llvm"];
    run("clang-14", &[&clang[..], &[small, "-o", "small.bc"]].concat())?;
    fs::write("debug.cl", (0..DEBUG_KERNELS).map(debug_kernel).collect::<String>())?;
    run(
        "clang-14",
        &[&clang[..], &["-g", "-fno-vectorize", "-fno-slp-vectorize", "debug.cl", "-o", "debug.bc"]].concat(),
    )?;

    run(PEER, &["-r", &tools::home().join(LIBCLC).to_string_lossy(), "-o", "libclc.bc"])?;
    run("llvm-dis-15", &["libclc.bc"])?;
    let text = fs::read_to_string("libclc.ll")?;
    let copies: Vec<String> = (0..10).map(|number| format!("copy{number}.ll")).collect();
    for copy in &copies {
        fs::write(copy, renamed(&text, copy))?;
    }
    run("llvm-link-15", &copies.iter().map(String::as_str).chain(["-o", "libclc10.bc"]).collect::<Vec<_>>())?;
    ["small.bc", "libclc.bc", "libclc10.bc"].into_iter().try_for_each(|input| run(PEER, &[input]))
}

/// `text` with `prefix` before the name of each function and global that it defines.
fn renamed(text: &str, prefix: &str) -> String {
    fn name_at(rest: &str) -> &str {
        rest.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).next().unwrap_or_default()
    }
    let definitions = text.lines().filter(|line| line.starts_with("define ") || line.starts_with('@'));
    let defined: HashSet<&str> =
        definitions.filter_map(|line| Some(name_at(line.split_once('@')?.1))).collect();
    let mut parts = text.split('@');
    let start = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(start, |all, part| all + "@" + if defined.contains(name_at(part)) { prefix } else { "" } + part)
}

/// A kernel with its own types, variables and an inlined call, so that its debug information is its own too.
fn debug_kernel(n: usize) -> String {
    format!(
        "typedef struct {{ float4 position; float mass; int age[{ages}]; }} body{n};
        static float pull{n}(global const body{n} *a, global const body{n} *b) {{
          float4 between = a->position - b->position;
          float square = dot(between, between) + {n}.5f;
          return a->mass * b->mass * rsqrt(square);
        }}
        kernel void step{n}(global body{n} *bodies, global float *force, int count) {{
          size_t own = get_global_id(0);
          float sum = 0;
          for (int other = 0; other < count; other++) {{
            if (other == own || bodies[other].age[0] > {n}) continue;
            sum += pull{n}(bodies + own, bodies + other);
          }}
          force[own] = sum;
        }}\n",
        ages = n % 7 + 1
    )
}
