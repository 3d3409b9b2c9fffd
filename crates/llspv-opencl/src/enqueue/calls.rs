//! The functions that front ends call to enqueue or query a block, and the order of their arguments.

use llspv_grammar::Opcode;
use llspv_ir::{Body, Error, FuncId, Module, Result, Value};
use rustc_hash::FxHashMap;

use crate::mangle::plain_name;

/// Each query: its instruction, and its name in OpenCL C. Clang calls `__NAME_impl`.
pub const QUERIES: [(Opcode, &str); 4] = [
    (Opcode::GetKernelWorkGroupSize, "get_kernel_work_group_size"),
    (Opcode::GetKernelPreferredWorkGroupSizeMultiple, "get_kernel_preferred_work_group_size_multiple"),
    (Opcode::GetKernelNDrangeMaxSubGroupSize, "get_kernel_max_sub_group_size_for_ndrange"),
    (Opcode::GetKernelNDrangeSubGroupCount, "get_kernel_sub_group_count_for_ndrange"),
];

pub fn takes_range(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::GetKernelNDrangeMaxSubGroupSize | Opcode::GetKernelNDrangeSubGroupCount)
}

/// The name of one of clang's four enqueue calls.
pub fn clang_name(has_events: bool, has_sizes: bool) -> &'static str {
    match (has_events, has_sizes) {
        (false, false) => "__enqueue_kernel_basic",
        (true, false) => "__enqueue_kernel_basic_events",
        (false, true) => "__enqueue_kernel_varargs",
        (true, true) => "__enqueue_kernel_events_varargs",
    }
}

pub type Callees = FxHashMap<FuncId, Callee>;

/// The part that a declared function plays in device-side enqueue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    /// It takes a block, and becomes this instruction.
    Site(Opcode, Generation),
    /// SPIR 2.0's `spir_block_bind(invoke, size, alignment, context)`.
    Bind,
    InvokeOfBlock,
    ContextOfBlock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    /// The mangled OpenCL C function, on a block from `spir_block_bind`.
    Spir2,
    Clang {
        has_events: bool,
        has_sizes: bool,
    },
    /// `__spirv_EnqueueKernel` and the like, with the instruction's operands.
    Spirv,
}

impl Callee {
    pub fn named(symbol: &[u8]) -> Option<Self> {
        let name = str::from_utf8(plain_name(symbol)?).ok()?;
        let query = |name| QUERIES.iter().find(|query| query.1 == name).map(|query| query.0);
        let clang = |has_events, has_sizes| Generation::Clang { has_events, has_sizes };
        Some(match name {
            "spir_block_bind" => Self::Bind,
            "spir_get_block_invoke" => Self::InvokeOfBlock,
            "spir_get_block_context" => Self::ContextOfBlock,
            "enqueue_kernel" if symbol != name.as_bytes() => {
                Self::Site(Opcode::EnqueueKernel, Generation::Spir2)
            }
            _ if name.starts_with("__enqueue_kernel_") => {
                // Old releases of clang wrote `vaargs`.
                let (has_events, has_sizes) = (name.contains("_events"), name.ends_with("args"));
                (name.replace("vaargs", "varargs") == clang_name(has_events, has_sizes))
                    .then_some(Self::Site(Opcode::EnqueueKernel, clang(has_events, has_sizes)))?
            }
            "__get_kernel_preferred_work_group_multiple_impl" => {
                Self::Site(QUERIES[1].0, clang(false, false))
            }
            _ if name.starts_with("__get_kernel_") => {
                Self::Site(query(name[2..].strip_suffix("_impl")?)?, clang(false, false))
            }
            _ if name.starts_with("__spirv_EnqueueKernel") || name.starts_with("__spirv_GetKernel") => {
                Self::Site(Opcode::from_name(name["__spirv_".len()..].split('_').next()?)?, Generation::Spirv)
            }
            _ => Self::Site(query(name).filter(|_| symbol != name.as_bytes())?, Generation::Spir2),
        })
    }
}

/// The arguments of one call, by their meaning.
pub struct Arguments<'a> {
    /// The queue and the flags of an enqueue, or the sub-group count of `OpGetKernelLocalSizeForSubgroupCount`.
    pub leading: &'a [Value],
    pub range: Option<Value>,
    /// The count of events to wait for, their list, and where the new event goes.
    pub events: Option<[Value; 3]>,
    /// Absent in SPIR 2.0, and before clang 6, where the block is all there is.
    pub kernel: Option<Value>,
    pub block: Value,
    pub local_sizes: LocalSizes<'a>,
}

#[derive(Clone, Copy)]
pub enum LocalSizes<'a> {
    /// Each size, or the address of each.
    Each(&'a [Value]),
    /// An array of `size_t`, with an element for each local pointer that the block takes.
    Array(Value),
}

impl<'a> Arguments<'a> {
    /// `None` if they are too few or too many.
    fn sort(
        opcode: Opcode,
        generation: Generation,
        mut values: &'a [Value],
        is_pointer: impl Fn(Value) -> bool,
    ) -> Option<Self> {
        let is_enqueue = opcode == Opcode::EnqueueKernel;
        let leading =
            if is_enqueue { 2 } else { usize::from(opcode == Opcode::GetKernelLocalSizeForSubgroupCount) };
        let leading = values.split_off(..leading)?;
        let range = if is_enqueue || takes_range(opcode) { Some(*values.split_off_first()?) } else { None };
        let has_events = match generation {
            Generation::Spir2 => !is_pointer(*values.first()?),
            Generation::Clang { has_events, .. } => has_events,
            Generation::Spirv => is_enqueue,
        };
        let events = if has_events { Some(values.split_off(..3)?.try_into().ok()?) } else { None };
        let has_kernel =
            generation != Generation::Spir2 && values.get(1).is_some_and(|&next| is_pointer(next));
        let kernel = if has_kernel { Some(*values.split_off_first()?) } else { None };
        let block = *values.split_off_first()?;
        let local_sizes = match (generation, values) {
            (Generation::Clang { has_sizes: true, .. }, &[_count, array]) if is_pointer(array) => {
                LocalSizes::Array(array)
            }
            (Generation::Clang { has_sizes: true, .. }, [_count, sizes @ ..]) => LocalSizes::Each(sizes),
            (Generation::Spirv, [_size, _alignment, sizes @ ..]) => LocalSizes::Each(sizes),
            (Generation::Spir2, sizes) | (Generation::Clang { has_sizes: false, .. }, sizes @ []) => {
                LocalSizes::Each(sizes)
            }
            _ => return None,
        };
        Some(Self { leading, range, events, kernel, block, local_sizes })
    }
}

pub fn sort_operands<'a>(
    module: &Module,
    body: &Body,
    operands: &'a [Value],
    opcode: Opcode,
    generation: Generation,
) -> Result<Arguments<'a>> {
    let is_pointer = |value| module.types.is_pointer(body.type_of(module, value));
    let arguments = Arguments::sort(opcode, generation, operands, is_pointer);
    arguments.filter(|arguments| is_pointer(arguments.block)).ok_or_else(|| ill_formed(opcode))
}

pub fn ill_formed(opcode: Opcode) -> Error {
    Error::invalid(format_args!("these are not the operands that {opcode} takes"))
}
