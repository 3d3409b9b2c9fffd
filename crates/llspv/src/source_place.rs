//! Finds the place in the original source that an error in a module with debug information is at.

use bstr::{BString, ByteSlice};
use llspv_grammar::{ExtInstSet, Instruction, Opcode, ShaderDebugInfo, instructions, split_string};
use llspv_ir::debug::{DebugNode, Field};
use llspv_ir::{Attachment, Error, Md, Metadata, Module};
use rustc_hash::FxHashMap;

/// How many of the calls that the code was inlined at are named.
const INLINED_CALLS: usize = 8;

fn show(file: &[u8], line: u64, column: u32) -> Option<String> {
    let column = if column == 0 { String::new() } else { format!(":{column}") };
    (line != 0 && !file.is_empty()).then(|| format!("{}:{line}{column}", file.as_bstr()))
}

fn file_of<'m>(module: &'m Module, node: &DebugNode) -> Option<&'m [u8]> {
    Some(&module.strings[module.debug_node(node.node(Field::File)?)?.string(Field::Filename)])
}

/// The place of the instruction and then of each call that it was inlined at, or else the place of the function
/// or variable. `module` is as it was read. In bitcode, a position counts only within its function.
pub fn in_llvm(module: &Module, error: &Error, is_bitcode: bool) -> Vec<String> {
    let blamed =
        module.live_functions().find(|&(id, _)| error.function().is_some_and(|blamed| blamed.0 == id));
    let is_here = |pos: llspv_ir::Pos| pos.offset().is_some() && pos == error.pos();
    let bodies = module.bodies().filter(|&(id, _)| !is_bitcode || blamed.is_some_and(|it| it.0 == id));
    let instruction =
        bodies.flat_map(|(_, body)| body.insts().rev().map(|inst| body[inst])).find(|it| is_here(it.pos));
    let location =
        |md: Option<Md>| if let Metadata::Location(it) = module.metadata[md?] { Some(it) } else { None };
    let chain =
        std::iter::successors(instruction.and_then(|it| location(it.location)), |it| location(it.inlined_at));
    let places: Vec<String> = chain
        .take(1 + INLINED_CALLS)
        .filter_map(|it| {
            show(file_of(module, module.debug_node(it.scope)?)?, it.line.into(), it.column.into())
        })
        .collect();
    if !places.is_empty() {
        return places;
    }
    let declared = |attachments: &[Attachment]| {
        let node = module.debug_node(module.attached(attachments, "dbg")?)?;
        let node = node.node(Field::Var).map_or(Some(node), |variable| module.debug_node(variable))?;
        show(file_of(module, node)?, node.int(Field::Line), 0)
    };
    let global = || module.live_globals().find(|it| is_here(it.1.pos)).map(|it| &it.1.attachments);
    blamed.map(|it| &it.1.attachments).or_else(global).and_then(|it| declared(it)).into_iter().collect()
}

/// The line that is in force at a word of a SPIR-V module.
pub fn in_spirv(words: &[u32], offset: usize) -> Option<String> {
    const SOURCE: u32 = ShaderDebugInfo::DebugSource as u32;
    const LINE: u32 = ShaderDebugInfo::DebugLine as u32;
    const NO_LINE: u32 = ShaderDebugInfo::DebugNoLine as u32;
    let (mut paths, mut numbers) = (FxHashMap::<u32, BString>::default(), FxHashMap::default());
    let (mut sources, mut sets, mut place) = (FxHashMap::default(), FxHashMap::default(), None);
    let earlier = instructions(words).map_while(Result::ok).take_while(|it| it.offset < offset);
    for Instruction { opcode, result, operands, .. } in earlier {
        let is_debug = || sets.get(&operands[0]) == Some(&Some(ExtInstSet::ShaderDebugInfo));
        match (opcode, operands) {
            (Opcode::String, _) => _ = paths.insert(result, split_string(operands)?.0.into_owned().into()),
            (Opcode::Constant, &[number]) => _ = numbers.insert(result, number),
            (Opcode::ExtInstImport, _) => {
                _ = sets.insert(result, ExtInstSet::from_name(&split_string(operands)?.0))
            }
            (Opcode::Line, &[file, line, column]) => place = Some((file, line, column)),
            (Opcode::ExtInst, &[_, SOURCE, file, ..]) if is_debug() => _ = sources.insert(result, file),
            (Opcode::ExtInst, &[_, LINE, source, line, _, column, ..]) if is_debug() => {
                let [line, column] = [line, column].map(|id| numbers.get(&id).copied().unwrap_or(0));
                place = Some((sources.get(&source).copied().unwrap_or(source), line, column));
            }
            (Opcode::ExtInst, &[_, NO_LINE]) if is_debug() => place = None,
            (Opcode::NoLine | Opcode::Label | Opcode::FunctionEnd, _) => place = None,
            _ => {}
        }
    }
    let (file, line, column) = place?;
    show(paths.get(&file)?, line.into(), column)
}
