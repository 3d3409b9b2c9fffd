//! What ten times as much of one thing costs, from text to SPIR-V, back to bitcode and forward again, and to fit to a device.

use std::fs;

use anyhow::Result;

use crate::{llspv, measure};

/// The most that ten times the input may cost.
const MOST: f64 = 12.0;

/// Each dimension: its name, how many of it the smaller module has, and a module with `n` of it.
type Dimension = (&'static str, usize, fn(usize) -> String);

const DIMENSIONS: [Dimension; 13] = [
    ("functions", 10_000, |n| {
        each(n, |i| format!("define i32 @f{i}(i32 %x) {{\n%y = mul i32 %x, %x\nret i32 %y\n}}\n"))
    }),
    ("blocks in one function", 10_000, |n| {
        let block = |i| {
            format!(
                "b{i}:\n%c{i} = load volatile i1, ptr %flag\nbr i1 %c{i}, label %b{}, label %b{}\n",
                i + 1,
                i / 2
            )
        };
        kernel(&format!("%flag = alloca i1\nbr label %b0\n{}b{n}:\n", each(n, block)))
    }),
    ("instructions in one block", 30_000, |n| {
        kernel(&format!(
            "%v0 = load i32, ptr addrspace(1) %p\n{}",
            each(n, |i| format!("%v{} = xor i32 %v{i}, %v{}\n", i + 1, i / 2))
        ))
    }),
    ("phi arms", 3_000, |n| {
        let blocks = each(n, |i| format!("b{i}:\nbr i1 %c, label %end, label %b{}\n", i + 1));
        let arms = each(n, |i| format!(", [ {i}, %b{i} ]"));
        kernel(&format!(
            "%c = icmp eq i32 %x, 0\nbr label %b0\n{blocks}b{n}:\nbr label %end\nend:\n%v = phi i32 [ 0, %b{n} ]{arms}\n"
        ))
    }),
    ("switch arms", 10_000, |n| {
        let (arms, blocks) =
            (each(n, |i| format!("i32 {i}, label %b{i}\n")), each(n, |i| format!("b{i}:\nbr label %end\n")));
        kernel(&format!("switch i32 %x, label %end [\n{arms}]\n{blocks}end:\n"))
    }),
    ("types", 10_000, |n| {
        each(n, |i| format!("%t{i} = type {{ [{} x i8], ptr }}\n", i + 1))
            + &kernel(&each(n, |i| format!("%v{i} = alloca %t{i}\n")))
    }),
    ("struct members", 6_000, |n| {
        let store = |i| {
            format!(
                "%m{i} = getelementptr %s, ptr addrspace(1) %p, i32 0, i32 {i}\nstore i32 %x, ptr addrspace(1) %m{i}\n"
            )
        };
        format!("%s = type {{ i32{} }}\n", ", i32".repeat(n)) + &kernel(&each(n, store))
    }),
    ("constants", 20_000, |n| {
        kernel(&each(n, |i| format!("store volatile i64 {}, ptr addrspace(1) %p\n", i * 7919)))
    }),
    ("globals", 6_000, |n| {
        let chain = each(n, |i| format!("@g{i} = addrspace(1) global ptr addrspace(1) @g{}\n", i + 1));
        format!("{chain}@g{n} = addrspace(1) global i32 0\n")
            + &kernel("%v = load ptr addrspace(1), ptr addrspace(1) @g0\n")
    }),
    ("metadata nodes", 30_000, |n| {
        format!(
            "!chain = !{{!0}}\n{}!{n} = !{{}}\n",
            each(n, |i| format!("!{i} = !{{!{}, !\"s{i}\"}}\n", i + 1))
        ) + &kernel("")
    }),
    ("call depth", 10_000, |n| {
        let link = |i| {
            format!(
                "define void @f{i}(ptr addrspace(1) %p) {{\ncall void @f{}(ptr addrspace(1) %p)\nret void\n}}\n",
                i + 1
            )
        };
        let last = format!(
            "define void @f{n}(ptr addrspace(1) %p) {{\nstore i32 0, ptr addrspace(1) %p\nret void\n}}\n"
        );
        each(n, link) + &last + &kernel("call void @f0(ptr addrspace(1) %p)\n")
    }),
    ("chains of pointer casts", 10_000, |n| {
        let step = |i| {
            format!(
                "%g{i} = addrspacecast ptr addrspace(1) %p{i} to ptr addrspace(4)\nstore i{} 0, ptr addrspace(4) %g{i}\n\
                 %p{} = addrspacecast ptr addrspace(4) %g{i} to ptr addrspace(1)\n",
                8 << (i % 4),
                i + 1
            )
        };
        kernel(&format!("%p0 = getelementptr i8, ptr addrspace(1) %p, i32 %x\n{}", each(n, step)))
    }),
    ("enqueue sites", 2_000, |n| {
        let site = |i| {
            format!(
                "%l{i} = alloca <{{ i32, i32, i32 }}>\nstore i32 12, ptr %l{i}\n%g{i} = addrspacecast ptr %l{i} to ptr addrspace(4)\n\
                 call i32 @__enqueue_kernel_basic(target(\"spirv.Queue\") %queue, i32 1, ptr %range, \
                 ptr addrspace(4) addrspacecast (ptr @k_block_invoke_{i}_kernel to ptr addrspace(4)), ptr addrspace(4) %g{i})\n"
            )
        };
        let start = "%range = alloca { i32, [9 x i64] }\n%queue = call target(\"spirv.Queue\") @_Z17get_default_queuev()\n";
        each(n, |i| {
            format!(
                "define spir_kernel void @k_block_invoke_{i}_kernel(ptr addrspace(4) %l) {{\nret void\n}}\n"
            )
        }) + "declare target(\"spirv.Queue\") @_Z17get_default_queuev()\n"
            + "declare i32 @__enqueue_kernel_basic(target(\"spirv.Queue\"), i32, ptr, ptr addrspace(4), ptr addrspace(4))\n"
            + &kernel(&(start.to_owned() + &each(n, site)))
    }),
];

/// Modules whose generic pointers must be inferred, cloned for or tagged, and whose flow is irreducible.
const TO_FIT: [Dimension; 3] = [
    ("call depth", 3_000, |n| {
        let link = |i| {
            let next = i + 1;
            format!(
                "define internal void @f{i}({GENERIC} %p) {{\ncall void @f{next}({GENERIC} %p)\nret void\n}}\n"
            )
        };
        let calls =
            ["global", "private", "either"].map(|pointer| format!("call void @f0({GENERIC} %{pointer})\n"));
        each(n, link) + &storing_function(&format!("f{n}")) + &kernel_with_generic_pointers(&calls.concat())
    }),
    ("callers of one function", 3_000, |n| {
        let caller = |i| {
            format!("define internal void @c{i}({GENERIC} %p) {{\ncall void @f({GENERIC} %p)\nret void\n}}\n")
        };
        let call = |i| format!("call void @c{i}({GENERIC} %{})\n", ["global", "private", "either"][i % 3]);
        each(n, caller) + &storing_function("f") + &kernel_with_generic_pointers(&each(n, call))
    }),
    ("blocks in one function", 3_000, |n| {
        let block = |i| {
            let (next, back) = (i + 1, i / 2);
            format!(
                "b{i}:\n%v{i} = load volatile i32, {GENERIC} %either\n%c{i} = icmp eq i32 %v{i}, 0\n\
                 br i1 %c{i}, label %b{next}, label %b{back}\n"
            )
        };
        let middle = n / 2;
        kernel_with_generic_pointers(&format!(
            "br i1 %c, label %b0, label %b{middle}\n{}b{n}:\n",
            each(n, block)
        ))
    }),
];

const GENERIC: &str = "ptr addrspace(4)";

fn storing_function(name: &str) -> String {
    format!("define internal void @{name}({GENERIC} %p) {{\nstore i32 0, {GENERIC} %p\nret void\n}}\n")
}

fn kernel_with_generic_pointers(instructions: &str) -> String {
    kernel(&format!(
        "%own = alloca i32\n%private = addrspacecast ptr %own to {GENERIC}\n\
         %global = addrspacecast ptr addrspace(1) %p to {GENERIC}\n%c = icmp eq i32 %x, 0\n\
         %either = select i1 %c, {GENERIC} %global, {GENERIC} %private\n{instructions}"
    ))
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn kernel(instructions: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {{\n{instructions}ret void\n}}\n")
}

/// A column: its heading, the program's flags, and the suffixes of the input and the output.
struct Step(&'static str, &'static [&'static str], &'static str, &'static str);

pub fn report() -> Result<()> {
    let both_ways = [
        Step("Text to SPIR-V", &["--triple=spirv64"], "ll", "spv"),
        Step("Back to bitcode", &["-r"], "spv", "bc"),
        Step("Bitcode to SPIR-V", &["--triple=spirv64"], "bc", "again"),
    ];
    let fitting =
        [Step("Text to SPIR-V for `rusticl`", &["--triple=spirv64", "--device=rusticl"], "ll", "spv")];
    let worst = table(&DIMENSIONS, &both_ways)?.max(table(&TO_FIT, &fitting)?);
    println!(
        "Each cell has the ratio of times, then of peak memory. The worst is {worst:.1}; the goal is {MOST} at most."
    );
    Ok(())
}

/// Gives the worst ratio.
fn table(dimensions: &[Dimension], steps: &[Step]) -> Result<f64> {
    let headings: String = steps.iter().map(|Step(heading, ..)| format!(" {heading} |")).collect();
    println!("| Ten times the | From |{headings}\n|---|--:|{}", "--:|".repeat(steps.len()));
    let mut worst: f64 = 0.0;
    for (name, count, module) in dimensions {
        fs::write("few.ll", module(*count))?;
        fs::write("many.ll", module(10 * count))?;
        print!("| {name} | {count} |");
        for Step(_, flags, from, to) in steps {
            let command = |stem| {
                let mut command = llspv();
                command.arg("--jobs=1").args(*flags);
                command.args([&format!("{stem}.{from}"), "-o", &format!("{stem}.{to}")]);
                command
            };
            let [few, many] = measure::interleaved([command("few"), command("many")], 11)?;
            let (time, memory) =
                (many.time.div_duration_f64(few.time), many.kibibytes as f64 / few.kibibytes as f64);
            print!(" {time:.1}, {memory:.1} |");
            worst = worst.max(time).max(memory);
        }
        println!();
    }
    println!();
    Ok(worst)
}
