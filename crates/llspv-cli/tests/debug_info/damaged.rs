//! Debug information that is malformed, cyclic or very deep must still give valid output.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use llspv::LlvmFormat;

use crate::{Scratch, compile, forward, reverse, trial};

const ROUNDS: u64 = 20;
const CHANGES: usize = 12;
const CHAIN: usize = 5_000;

const OP_EXT_INST: u32 = 12;
const HEADER_WORDS: usize = 5;

pub fn trials(version: &'static str) -> Vec<Trial> {
    vec![
        trial(format!("damaged nodes to {version}"), &["clang-22", "spirv-val"], move |it| {
            damaged_nodes(it, version)
        }),
        trial(format!("damaged {version}"), &["clang-22", "opt-22"], move |it| damaged_operands(it, version)),
        trial(format!("long chains in {version}"), &[], move |_| long_chains(version)),
    ]
}

/// Knuth's linear congruential generator.
struct Random(u64);

impl Random {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        items[(self.0 >> 33) as usize % items.len()]
    }
}

fn sample(seed: u64) -> Result<String> {
    if seed == 0 {
        compile("kernel.cl", &["-O2"])
    } else {
        compile("classes.cl", &["-cl-std=clc++2021", "-O0"])
    }
}

/// Points references in debug nodes at other nodes.
fn damaged_nodes(scratch: &Scratch, version: &str) -> Result<()> {
    let samples = [sample(0)?, sample(1)?];
    for seed in 0..ROUNDS {
        let (mut random, text) = (Random(seed), &samples[seed as usize % 2]);
        let mut lines: Vec<Vec<&str>> =
            text.lines().map(|line| line.split_inclusive(['!', ',', ')', ' ']).collect()).collect();
        let is_node =
            |line: &[&str]| line.first() == Some(&"!") && line.iter().any(|word| word.starts_with("DI"));
        let is_reference =
            |line: &[&str], at: usize| line[at - 1] == "!" && line[at].starts_with(char::is_numeric);
        let mut places = Vec::new();
        for (row, line) in lines.iter().enumerate().filter(|(_, line)| is_node(line)) {
            places.extend((2..line.len()).filter(|&at| is_reference(line, at)).map(|at| (row, at)));
        }
        for _ in 0..CHANGES {
            let (row, at) = random.pick(&places);
            let end = lines[row][at].chars().last();
            let alike: Vec<&str> =
                places.iter().map(|it| lines[it.0][it.1]).filter(|it| it.chars().last() == end).collect();
            lines[row][at] = random.pick(&alike);
        }
        let text = lines.iter().map(|line| line.concat() + "\n").collect::<String>();
        forward(&text, version)
            .and_then(|spirv| scratch.validate(&spirv))
            .with_context(|| format!("seed {seed}"))?;
    }
    Ok(())
}

/// Replaces operands of debug instructions with those of others.
fn damaged_operands(scratch: &Scratch, version: &str) -> Result<()> {
    let samples = [forward(&sample(0)?, version)?, forward(&sample(1)?, version)?];
    for seed in 0..ROUNDS {
        let mut random = Random(seed);
        let mut words: Vec<u32> =
            samples[seed as usize % 2].as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (mut places, mut at) = (Vec::new(), HEADER_WORDS);
        while let Some(&first) = words.get(at) {
            let end = at + (first >> 16) as usize;
            places.extend((at + 5..end).filter(|_| first & 0xffff == OP_EXT_INST));
            at = end;
        }
        for _ in 0..CHANGES {
            let (to, from) = (random.pick(&places), random.pick(&places));
            words[to] = words[from];
        }
        let spirv: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let verified =
            reverse(&spirv, 22, LlvmFormat::Bitcode).and_then(|bitcode| scratch.verify(&bitcode, 22));
        verified.with_context(|| format!("seed {seed}"))?;
    }
    Ok(())
}

/// Chains of structs, pointers, blocks and inlined calls, each of which starts where it is first used.
fn long_chains(version: &str) -> Result<()> {
    let mut text = String::from(
        r#"target triple = "spir64"
        define spir_func void @f(ptr %p) !dbg !2 {
          #dbg_value(ptr %p, !DILocalVariable(name: "s", scope: !2, type: !10), !DIExpression(), !3)
          #dbg_value(ptr %p, !DILocalVariable(name: "p", scope: !2, type: !11), !DIExpression(), !3)
          store i8 0, ptr %p, !dbg !DILocation(line: 1, scope: !12)
          ret void, !dbg !13
        }
        !llvm.dbg.cu = !{!0}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
        !1 = !DIFile(filename: "deep.c", directory: "")
        !2 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocation(line: 1, scope: !2)
        "#,
    );
    for link in 1..=CHAIN {
        let (this, next) = (link, link % CHAIN + 1);
        let pointer = format!("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{next}0)");
        let member = format!("!DIDerivedType(tag: DW_TAG_member, name: \"m{this}\", baseType: {pointer})");
        writeln!(
            text,
            "!{this}0 = !DICompositeType(tag: DW_TAG_structure_type, name: \"s{this}\", elements: !{{{member}}})"
        )?;
        writeln!(text, "!{this}1 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{next}1)")?;
        writeln!(text, "!{this}2 = distinct !DILexicalBlock(scope: !{next}2)")?;
        writeln!(text, "!{this}3 = !DILocation(line: 1, scope: !2, inlinedAt: !{next}3)")?;
    }
    let spirv = forward(&text, version)?;
    reverse(&spirv, 22, LlvmFormat::Bitcode)?;
    let back = String::from_utf8(reverse(&spirv, 22, LlvmFormat::Text)?)?;
    ensure!(back.contains(&format!("name: \"m{CHAIN}\"")), "the last struct has lost its member");
    Ok(())
}
