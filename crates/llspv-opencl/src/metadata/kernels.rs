//! Which functions are kernels, and their execution modes.

use llspv_grammar::ExecutionMode::{self, *};
use llspv_ir::{Attachment, CallingConvention, Error, FuncId, Literal, Md, Mode, Module, Result, Type};

use super::nodes::{literal_nodes, literals, word, words_node};
use crate::options::Environment;

/// The attachments whose integers are the operands of an execution mode.
const ATTRIBUTES: [(&str, ExecutionMode); 8] = [
    ("reqd_work_group_size", LocalSize),
    ("work_group_size_hint", LocalSizeHint),
    ("intel_reqd_sub_group_size", SubgroupSize),
    ("max_work_group_size", MaxWorkgroupSizeINTEL),
    ("max_global_work_dim", MaxWorkDimINTEL),
    ("no_global_work_offset", NoGlobalOffsetINTEL),
    ("num_simd_work_items", NumSIMDWorkitemsINTEL),
    ("scheduler_target_fmax_mhz", SchedulerTargetFmaxMhzINTEL),
];

/// The types that `VecTypeHint` numbers. The length is in the upper half of its word.
const HINTED_TYPES: [Type; 7] =
    [Type::I8, Type::I16, Type::I32, Type::I64, Type::HALF, Type::FLOAT, Type::DOUBLE];

fn function_in(module: &Module, item: Option<Md>) -> Option<FuncId> {
    module.as_function(module.strip_casts(module.md_constant(item?)?))
}

/// SPIR lists its kernels in `!opencl.kernels`, each with tuples that open with a name. Those become the
/// attachments that later front ends write.
pub(crate) fn mark_listed(module: &mut Module) {
    for node in module.named_md("opencl.kernels").unwrap_or_default().to_vec() {
        let Some(id) = function_in(module, module.md_item(node, 0)) else { continue };
        let attachment = |&item: &Md| {
            let (&name, rest) = module.md_items(item).split_first()?;
            Some(Attachment {
                kind: module.strings.intern(module.md_string(name?)?),
                node: module.new_md_tuple(rest.iter().flatten().copied()),
            })
        };
        let attachments: Vec<_> = module.md_items(node).iter().flatten().filter_map(attachment).collect();
        module.functions[id].convention = CallingConvention::Kernel;
        module.functions[id].attachments.extend(attachments);
    }
}

fn add_mode(module: &mut Module, id: FuncId, mode: Mode) {
    // The floating-point modes come once for each width.
    let is_same = |old: &Mode| {
        *old == mode || (old.kind == mode.kind && ATTRIBUTES.iter().any(|row| row.1 == mode.kind))
    };
    if !module.functions[id].modes.iter().any(is_same) {
        module.functions[id].modes.push(mode);
    }
}

/// `!spirv.ExecutionMode` has a tuple for each mode: the kernel, the mode and its operands.
pub(super) fn recognise_listed_modes(module: &mut Module) -> Result<()> {
    for node in module.named_md("spirv.ExecutionMode").unwrap_or_default().to_vec() {
        // An optimiser that removes a kernel leaves null in its entry.
        let Some(id) = function_in(module, module.md_item(node, 0)) else { continue };
        let kind = word(module, module.md_item(node, 1)).and_then(ExecutionMode::from_word);
        let kind = kind.ok_or_else(|| {
            module.blame(id, Error::unsupported("`!spirv.ExecutionMode` has an unknown mode"))
        })?;
        let operands = literals(module, kind.entry(), &module.md_items(node)[2..])
            .map_err(|error| module.blame(id, error))?;
        add_mode(module, id, Mode { kind, operands });
    }
    Ok(())
}

pub(super) fn recognise_modes(module: &mut Module, id: FuncId) -> Result<()> {
    for Attachment { kind: name, node } in module.functions[id].attachments.clone() {
        let name = &module.strings[name];
        let malformed = || Error::invalid(format_args!("`!{name}` is malformed"));
        let mode = if let Some(&(_, kind)) = ATTRIBUTES.iter().find(|row| name == row.0) {
            let words: Option<Vec<u32>> =
                module.md_items(node).iter().map(|&item| word(module, item)).collect();
            let mut words = words.ok_or_else(malformed)?;
            // SYCL leaves out the dimensions that a kernel does not have.
            words.resize(kind.entry().parameters().len(), 1);
            Mode::new(kind, &words)
        } else if name == "vec_type_hint" {
            Mode::new(VecTypeHint, &[hint_word(module, node).ok_or_else(malformed)?])
        } else if name == "RegisterAllocMode"
            && let Some(item) = module.md_item(node, 0)
        {
            register_mode(module, item)
        } else {
            continue;
        };
        add_mode(module, id, mode);
    }
    Ok(())
}

fn hint_word(module: &Module, node: Md) -> Option<u32> {
    let ty = module.constant(module.md_constant(module.md_item(node, 0)?)?).ty;
    let element = HINTED_TYPES.iter().position(|&element| element == module.types.scalar(ty))?;
    Some(module.types.lanes(ty).unwrap_or(0) << 16 | element as u32)
}

/// `!RegisterAllocMode` holds a number of registers, a tuple with a constant for that number, or `AutoINTEL`.
fn register_mode(module: &Module, item: Md) -> Mode {
    let constant = module.md_item(item, 0).and_then(|inner| module.md_constant(inner));
    match (word(module, Some(item)), constant) {
        (Some(count), _) => Mode::new(MaximumRegistersINTEL, &[count]),
        (_, Some(count)) => {
            Mode { kind: MaximumRegistersIdINTEL, operands: [Literal::Constant(count)].into_iter().collect() }
        }
        _ => Mode::new(NamedMaximumRegistersINTEL, &[0]),
    }
}

pub(super) fn spell(module: &mut Module, kernels: &[FuncId], environment: Environment) {
    let mut listed = Vec::new();
    for &id in kernels {
        for mode in std::mem::take(&mut module.functions[id].modes) {
            if let Some(attachment) = attribute(module, &mode) {
                module.functions[id].attachments.push(attachment);
            } else {
                let kernel = module.new_md_constant(module.functions[id].address());
                listed.push(module.new_md_tuple([kernel].into_iter().chain(literal_nodes(
                    module,
                    mode.kind as u32,
                    &mode.operands,
                ))));
            }
        }
    }
    if !listed.is_empty() {
        module.add_named_md("spirv.ExecutionMode", listed);
    }
    if environment == Environment::Spir20 {
        module.add_named_md("opencl.kernels", kernels.iter().map(|&id| spir_entry(module, id)).collect());
    }
}

fn attribute(module: &Module, mode: &Mode) -> Option<Attachment> {
    let mut words = mode
        .operands
        .iter()
        .filter_map(|operand| if let Literal::Word(word) = *operand { Some(word) } else { None });
    if mode.kind != VecTypeHint {
        let name = ATTRIBUTES.iter().find(|row| row.1 == mode.kind)?.0;
        return Some(module.new_attachment(name, words_node(module, words)));
    }
    let word = words.next()?;
    let element = *HINTED_TYPES.get(word as usize & 0xffff)?;
    let ty = if matches!(word >> 16, 2..=16) { module.types.vector(element, word >> 16) } else { element };
    let items = [module.undef(ty), module.i32(1)].map(|constant| module.new_md_constant(constant));
    Some(module.new_attachment("vec_type_hint", module.new_md_tuple(items)))
}

fn spir_entry(module: &Module, id: FuncId) -> Md {
    let function = &module.functions[id];
    let lists =
        function.attachments.iter().filter(|attachment| &module.strings[attachment.kind] != "dbg").map(
            |attachment| {
                let name = module.new_md_string(&module.strings[attachment.kind]);
                module.new_md_tuple(
                    [name].into_iter().chain(module.md_items(attachment.node).iter().flatten().copied()),
                )
            },
        );
    module.new_md_tuple([module.new_md_constant(function.address())].into_iter().chain(lists))
}
