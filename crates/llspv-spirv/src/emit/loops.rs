//! `!llvm.loop` hints, which SPIR-V puts in a loop's header.
//!
//! `OpLoopMerge` names a block where the loop ends. A loop that ends at neither its header nor its latch
//! gets `OpLoopControlINTEL` if that is allowed. Without it, the hints of a loop that never ends are left out.

use llspv_grammar::{LoopControl, Opcode, OperandKind, Profile};
use llspv_ir::analysis::Loops;
use llspv_ir::{Block, Body, Md, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::FunctionWriter;
use super::word::{Word, Words};

/// The hints of each loop, by its header.
#[derive(Default)]
pub struct LoopHints(FxHashMap<Block, Loop>);

struct Loop {
    latch: Block,
    exit: Option<Block>,
    /// The mask and its parameters.
    control: Words,
}

impl LoopHints {
    pub fn find(module: &Module, body: &Body, profile: &Profile) -> Self {
        let mut hints = Self::default();
        if !body.has_attachments() {
            return hints;
        }
        let mut loops = None;
        let mut exits = FxHashSet::default();
        for &latch in &body.layout {
            let node = body
                .terminator(latch)
                .and_then(|branch| module.attached(body.attachments(branch), "llvm.loop"));
            let Some(control) = node.and_then(|node| loop_control(module, node, profile)) else { continue };
            let loops = loops.get_or_insert_with(|| Loops::new(body));
            if let Some(header) = loops.header_of(latch) {
                hints.0.entry(header).or_insert_with(|| {
                    let is_unstructured =
                        [header, latch].iter().all(|&block| body.successors(block).count() == 1)
                            && profile.supports(Opcode::LoopControlINTEL);
                    let exit = if is_unstructured { None } else { loops.exit(header, latch) };
                    // No two loops may name the same block.
                    let exit = exit.filter(|&exit| exits.insert(exit));
                    Loop { latch, exit, control }
                });
            }
        }
        hints
    }

    /// Writes the instruction that goes just before the branch at the end of `block`, if it is a header.
    #[inline]
    pub fn write(&self, block: Block, writer: &mut FunctionWriter) {
        let Some(Loop { latch, exit, control }) = self.0.get(&block) else { return };
        match *exit {
            Some(exit) => writer.code.start(Opcode::LoopMerge, &[writer.word(exit), writer.word(*latch)]),
            None if writer.options.profile.supports(Opcode::LoopControlINTEL) => {
                writer.code.start(Opcode::LoopControlINTEL, &[])
            }
            None => return,
        }
        control.iter().for_each(|&word| writer.code.push(word));
        writer.code.close();
    }
}

fn loop_control(module: &Module, node: Md, profile: &Profile) -> Option<Words> {
    let permits = |control: LoopControl| profile.supports_enumerant(OperandKind::LoopControl, control.bits());
    let mut mask = LoopControl::empty();
    let (mut length, mut count) = (None, None);
    for &hint in module.md_items(node).iter().flatten() {
        let Some(name) = module.md_item(hint, 0).and_then(|name| module.md_string(name)) else { continue };
        let value = module.md_item(hint, 1).and_then(|value| u32::try_from(module.md_int(value)?).ok());
        match (&**name, value) {
            (b"llvm.loop.unroll.disable", _) | (b"llvm.loop.unroll.count", Some(1)) => {
                mask |= LoopControl::DONT_UNROLL
            }
            (b"llvm.loop.unroll.enable" | b"llvm.loop.unroll.full", _) => mask |= LoopControl::UNROLL,
            (b"llvm.loop.unroll.count", Some(_)) if permits(LoopControl::PARTIAL_COUNT) => count = value,
            (b"llvm.loop.unroll.count", Some(_)) => mask |= LoopControl::UNROLL,
            (b"llvm.loop.ivdep.enable", _) if permits(LoopControl::DEPENDENCY_INFINITE) => {
                mask |= LoopControl::DEPENDENCY_INFINITE
            }
            (b"llvm.loop.ivdep.safelen", _) if permits(LoopControl::DEPENDENCY_LENGTH) => length = value,
            _ => {}
        }
    }
    if mask.contains(LoopControl::DONT_UNROLL) {
        (mask, count) = (mask - LoopControl::UNROLL, None);
    }
    mask.set(LoopControl::DEPENDENCY_LENGTH, length.is_some());
    mask.set(LoopControl::PARTIAL_COUNT, count.is_some());
    let parameters = length.into_iter().chain(count).map(Word::Raw);
    (!mask.is_empty()).then(|| {
        [Word::Enumerant(OperandKind::LoopControl, mask.bits())].into_iter().chain(parameters).collect()
    })
}
