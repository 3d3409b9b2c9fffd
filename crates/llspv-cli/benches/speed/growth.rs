//! What ten times as much of one thing costs, from text to SPIR-V, back to bitcode, and forward again.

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

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn kernel(instructions: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {{\n{instructions}ret void\n}}\n")
}

pub fn report() -> Result<()> {
    let steps: [&[&str]; 3] =
        [&["--triple=spirv64", "ll", "spv"], &["-r", "spv", "bc"], &["--triple=spirv64", "bc", "again"]];
    println!(
        "| Ten times the | From | Text to SPIR-V | Back to bitcode | Bitcode to SPIR-V |\n|---|--:|--:|--:|--:|"
    );
    let mut worst: f64 = 0.0;
    for (name, count, module) in DIMENSIONS {
        fs::write("few.ll", module(count))?;
        fs::write("many.ll", module(10 * count))?;
        print!("| {name} | {count} |");
        for step in steps {
            let command = |stem| {
                let mut command = llspv();
                command.args([
                    "--jobs=1",
                    step[0],
                    &format!("{stem}.{}", step[1]),
                    "-o",
                    &format!("{stem}.{}", step[2]),
                ]);
                vec![command]
            };
            let [few, many] = measure::interleaved([command("few"), command("many")], 11)?;
            let (time, memory) =
                (many.time.div_duration_f64(few.time), many.kibibytes as f64 / few.kibibytes as f64);
            print!(" {time:.1}, {memory:.1} |");
            worst = worst.max(time).max(memory);
        }
        println!();
    }
    println!(
        "\nEach cell has the ratio of times, then of peak memory. The worst is {worst:.1}; the goal is {MOST} at most."
    );
    Ok(())
}
