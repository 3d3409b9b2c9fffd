//! Gives each block a kernel that the layer can launch.
//!
//! A literal may hold pointers into the root's buffers. A driver keeps a buffer on the device only for kernels that have it
//! as an argument, so each child takes them all. It may still move one between launches. So the root notes their addresses,
//! and a child that finds another runs nothing.

use std::mem::offset_of;

use llspv_grammar::{BuiltIn, Opcode};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{
    AddressSpace, BinaryOp, Body, Builder, CallingConvention, CastOp, Edit, Error, FuncId, IdMap, Inst,
    IntPredicate, Linkage, Module, Op, Result, RmwOp, Type, Value,
};

use super::events;
use super::queue::{Queue, load, store, update};
use crate::control::{at_start, if_then};
use crate::emulate::Kernels;
use crate::emulate::kernels::kind_of;
use crate::emulate::layout::{self, Delivery, Header};
use crate::emulate::record::{Parameter, Role};

/// Which operand is the block's function. The literal, its size and its alignment follow.
fn invoke_index(body: &Body, inst: Inst) -> Option<usize> {
    match body[inst].op {
        Op::Spirv(Opcode::EnqueueKernel) => Some(6),
        Op::Spirv(opcode) if body[inst].op.is_of_enqueue() && opcode.name().contains("GetKernel") => {
            body.operands(inst).len().checked_sub(4)
        }
        _ => None,
    }
}

/// Makes plain functions of the blocks, and puts the number of each where an instruction names it.
pub fn number_blocks(module: &mut Module, enqueuers: &[FuncId]) -> Result<Vec<FuncId>> {
    let (mut blocks, mut numbers) = (Vec::new(), IdMap::<FuncId, u32>::default());
    for &id in enqueuers {
        module.with_body(id, |module, body| {
            for inst in body.insts().collect::<Vec<_>>() {
                let Some(index) = invoke_index(body, inst) else { continue };
                let block = checked_block(module, body, inst, index).map_err(|it| it.at(body[inst].pos))?;
                let number = *numbers.slot(block).get_or_insert_with(|| {
                    blocks.push(block);
                    blocks.len() as u32 - 1
                });
                body.operands_mut(inst)[index] = module.i32(number).into();
            }
            Ok(())
        })?;
    }
    for &id in &blocks {
        let function = &mut module.functions[id];
        (function.convention, function.linkage) = (CallingConvention::Function, Linkage::Internal);
    }
    refuse_captured_images(module, &blocks)?;
    Ok(blocks)
}

fn checked_block(module: &Module, body: &Body, inst: Inst, index: usize) -> Result<FuncId> {
    let operands = body.operands(inst);
    let constant = |index: usize| operands.get(index)?.as_const();
    let is_block = |&id: &FuncId| {
        let Some((&literal, locals)) = module.signature(id).params.split_first() else { return false };
        let has_each_size =
            body[inst].op != Op::Spirv(Opcode::EnqueueKernel) || operands.len() == 10 + locals.len();
        !module.functions[id].is_declaration()
            && module.types.space(literal) == Some(AddressSpace::GENERIC)
            && locals.iter().all(|&ty| kind_of(module, ty) == Parameter::Local)
            && has_each_size
    };
    if constant(index + 3).and_then(|align| module.as_int(align)) > Some(layout::INBOX_ALIGN.into()) {
        return Err(Error::limit("the alignment of what a block captures", layout::INBOX_ALIGN));
    }
    constant(index).and_then(|it| module.as_function(module.strip_casts(it))).filter(is_block).ok_or_else(|| {
        Error::invalid("a block's function must be defined, and take its literal and one local pointer for each size")
    })
}

/// A child can have an image or a pipe only by capturing it, and a driver's handle is good for one launch.
fn refuse_captured_images(module: &Module, blocks: &[FuncId]) -> Result<()> {
    let is_memory = |ty| kind_of(module, ty) == Parameter::Memory;
    let users = module.functions_where(|body| body.any(|inst| is_memory(body[inst].ty)));
    let has_one = CallGraph::new(module).reaching(users);
    match blocks.iter().find(|&&id| has_one[id]) {
        Some(&id) => Err(module.blame(
            id,
            Error::unsupported(
                "this block captures an image or a pipe, which the layer cannot pass to a child",
            )
            .with_hint("pass the data in a buffer"),
        )),
        None => Ok(()),
    }
}

fn buffers(module: &Module, kernel: FuncId) -> Vec<Value> {
    let params = module.signature(kernel).params.iter().enumerate();
    params
        .filter(|&(_, &ty)| kind_of(module, ty) == Parameter::Buffer)
        .map(|it| Inst::new(it.0).into())
        .collect()
}

pub struct Children {
    kernels: Vec<FuncId>,
    /// The buffer parameters of each root that enqueues.
    buffers: IdMap<FuncId, Vec<Value>>,
    /// The most that any of them has.
    resident_count: usize,
}

/// Adds a kernel for each block, as the first of the record. Until they are [connected](Children::connect), each only
/// calls its block with no literal.
pub fn define(
    module: &mut Module,
    kernels: &mut Kernels,
    blocks: &[FuncId],
    roots: &[FuncId],
) -> Result<Children> {
    let buffers: IdMap<FuncId, Vec<Value>> = roots.iter().map(|&id| (id, buffers(module, id))).collect();
    let resident_count = buffers.iter().map(|(_, list)| list.len()).max().unwrap_or(0);
    if resident_count > layout::MAX_RESIDENTS as usize {
        return Err(Error::limit("the number of buffers of a kernel that enqueues", layout::MAX_RESIDENTS));
    }
    let mut callees: Vec<(FuncId, Role)> = blocks.iter().map(|&id| (id, Role::Child)).collect();
    if module
        .bodies()
        .any(|(_, body)| body.any(|it| body[it].op == Op::Spirv(Opcode::CaptureEventProfilingInfo)))
    {
        callees.push((define_delivery(module), Role::Delivery));
    }
    let mut children = Children { kernels: Vec::new(), buffers, resident_count };
    for (block, role) in callees {
        let (literal, mut params) =
            (module.signature(block).params[0], module.signature(block).params[1..].to_vec());
        let local_count = params.len();
        params.resize(local_count + resident_count, module.types.pointer_to(Type::I8, AddressSpace::GLOBAL));
        let id = kernels.define(module, role, &params, |b, values| {
            b.pos = b.module.functions[block].pos;
            b.call(block, &[&[b.null(literal)], &values[..local_count]].concat());
        });
        module.functions[id].modes = std::mem::take(&mut module.functions[block].modes);
        let entry = kernels.entry(module, id);
        entry.enqueues = true;
        entry.parameters[local_count..].fill(Parameter::Resident);
        children.kernels.push(id);
    }
    Ok(children)
}

/// The block whose literal is a [`Delivery`].
fn define_delivery(module: &mut Module) -> FuncId {
    let params = [module.types.pointer(AddressSpace::GLOBAL)];
    module.define_function(module.strings.intern("deliver_times"), &params, |b, delivery| {
        let address = load(b, Type::I64, delivery[0], offset_of!(Delivery, address));
        let place = b.cast(CastOp::IntToPtr, address, params[0]);
        events::copy_times(b, place, delivery[0], offset_of!(Delivery, times));
        None
    })
}

impl Children {
    pub fn kernels(&self) -> Vec<FuncId> {
        self.kernels.clone()
    }

    /// Takes a module whose kernels have their hidden parameters.
    pub fn connect(&self, module: &mut Module) -> Result<()> {
        for (id, buffers) in self.buffers.iter().filter(|_| self.resident_count > 0) {
            module.with_body(id, |module, body| self.note_addresses(module, body, buffers))?;
        }
        self.kernels.iter().try_for_each(|&id| module.with_body(id, |module, body| self.guard(module, body)))
    }

    /// The first work-item of each launch does it.
    fn note_addresses(&self, module: &Module, body: &mut Body, buffers: &[Value]) -> Result<()> {
        let queue = Queue::of(body);
        at_start(module, body, |b| {
            let is_first = is_first_work_item(b);
            if_then(b, is_first, [], |b| {
                for index in 0..self.resident_count {
                    let address =
                        buffers.get(index).map(|&buffer| b.cast(CastOp::PtrToInt, buffer, Type::I64));
                    store(b, queue.buffer, resident(index), address.unwrap_or(b.null(Type::I64)));
                }
                []
            });
        })
    }

    fn guard(&self, module: &Module, body: &mut Body) -> Result<()> {
        let queue = Queue::of(body);
        let first_resident = queue.buffer.as_inst().map_or(0, Inst::index) - self.resident_count;
        body.rewrite(module, |b, inst| {
            let Some(block) = b.body.callee(module, inst) else { return Ok(Edit::Keep) };
            let mut has_moved = module.bool(false).into();
            for index in 0..self.resident_count {
                let now = b.cast(CastOp::PtrToInt, Inst::new(first_resident + index).into(), Type::I64);
                let before = load(b, Type::I64, queue.buffer, resident(index));
                let differs = b.icmp(IntPredicate::Ne, now, before);
                has_moved = b.binary(BinaryOp::Or, has_moved, differs);
            }
            let (moved, stayed) = (b.body.add_block(), b.body.add_block());
            b.branch(has_moved, moved, stayed);
            b.start_block(moved);
            let header = queue.header(b);
            update(b, RmwOp::Xchg, header, offset_of!(Header, has_moved), b.i32(1));
            b.ret(None);
            b.start_block(stayed);
            let (literal, mut arguments) = (queue.at(b, queue.command), b.operands(inst));
            arguments[1] = b.move_to_space(literal, b.space_of(arguments[1]));
            b.call(block, &arguments[1..]);
            Ok(Edit::Remove)
        })
    }
}

fn resident(index: usize) -> usize {
    layout::RESIDENTS as usize + index * size_of::<u64>()
}

fn is_first_work_item(b: &mut Builder) -> Value {
    let ty = b.module.types.vector(b.module.size_type(), 3);
    let [groups, items] =
        [BuiltIn::WorkgroupId, BuiltIn::LocalInvocationId].map(|it| b.push(Op::BuiltIn(it), ty, &[]));
    let ids = b.binary(BinaryOp::Or, groups, items);
    let [x, y, z] = [0, 1, 2].map(|lane| b.extract(ids, lane));
    let bits = [y, z].into_iter().fold(x, |bits, id| b.binary(BinaryOp::Or, bits, id));
    b.icmp_int(IntPredicate::Eq, bits, 0)
}
