//! Lowers device-side enqueue to a [queue in a buffer](super::layout), from which the layer launches the children.
//!
//! ```text
//! define kernel @k(%out) {                      define kernel @k(%out, %queue, %command, %whole_range) {
//!   OpEnqueueKernel …, @block, %literal           reserve room in %queue, and write { 0, %command, range, literal }
//!
//! define kernel @block(ptr generic %literal)    define void @block(ptr generic %literal)
//!                                               define kernel @__llspv_child_0(%out, %queue, %command, %whole_range) {
//!                                                 if %out has not moved: call @block(%queue + %command)
//! ```
//!
//! OpenCL lets a child start as late as when its parent has ended, whatever its flags, so they are not kept. Queues and
//! events become numbers of the type `size_t`.

mod children;
mod commands;
mod events;
mod queries;
mod queue;
mod ranges;

use llspv_grammar::{Capability, Opcode};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{Builder, Edit, Error, FuncId, Inst, Module, Op, Result, Type, TypeKind};

use super::hidden::{self, Hidden};
use super::record::Parameter;
use crate::{Changed, Invariants, Pass, Session};
use queue::Queue;

pub const PASS: Pass =
    Pass { name: "emulate-enqueue", needs: Invariants::LEGAL_BODIES, leaves: Invariants::EMULATED, run };

const HIDDEN: [Hidden; 3] = [
    Hidden { kind: Parameter::Queue, name: "queue" },
    Hidden { kind: Parameter::Command, name: "command" },
    Hidden { kind: Parameter::WholeRange, name: "whole_range" },
];

fn is_handle(module: &Module, ty: Type) -> bool {
    let TypeKind::Target(handle) = &module.types[ty] else { return false };
    ["spirv.Queue", "spirv.DeviceEvent"].iter().any(|&name| module.strings[handle.name] == name)
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.options.for_layer || !session.profile.forbidden.contains(Capability::DeviceEnqueue) {
        return Ok(Changed::No);
    }
    module.spirv.capabilities.retain(|&capability| capability != Capability::DeviceEnqueue);
    let enqueuers = module.functions_where(|body| body.any(|inst| body[inst].op.is_of_enqueue()));
    let takes_queue = |id| module.signature(id).params.iter().any(|&ty| is_handle(module, ty));
    let has_handles = module.types.ids().any(|ty| is_handle(module, ty));
    if enqueuers.is_empty() && !has_handles {
        return Ok(Changed::No);
    }
    if !enqueuers.is_empty() || module.bodies().any(|(id, _)| takes_queue(id)) {
        lower(module, session, enqueuers)?;
    } else {
        make_handles_numbers(module);
    }
    Ok(Changed::Yes)
}

fn make_handles_numbers(module: &mut Module) {
    module.map_types(|module, ty| is_handle(module, ty).then(|| module.size_type()));
}

fn lower(module: &mut Module, session: &mut Session, enqueuers: Vec<FuncId>) -> Result<()> {
    let kernels = &mut session.kernels;
    let blocks = children::number_blocks(module, &enqueuers)?;
    let enqueues = CallGraph::new(module).reaching(enqueuers.iter().copied());
    let roots: Vec<_> =
        module.bodies().map(|(id, _)| id).filter(|&id| module.functions[id].is_kernel()).collect();
    let enqueuing_roots: Vec<_> = roots.iter().copied().filter(|&id| enqueues[id]).collect();
    let children = children::define(module, kernels, &blocks, &enqueuing_roots)?;
    for id in roots {
        kernels.entry(module, id).enqueues = enqueues[id];
    }
    make_handles_numbers(module);

    let asks_of_range = module.functions_where(|body| body.any(|it| ranges::differs_in_a_piece(body[it].op)));
    let users = [enqueuers, asks_of_range, children.kernels()].concat();
    let purpose = "uses device-side enqueue, or asks about its range in a module that does";
    for id in hidden::add(module, kernels, users, &HIDDEN, purpose)? {
        module.with_body(id, |module, body| {
            let queue = Queue::of(body);
            body.rewrite(module, |b, inst| lower_instruction(b, queue, inst))
        })?;
    }
    children.connect(module)
}

fn lower_instruction(b: &mut Builder, queue: Queue, inst: Inst) -> Result<Edit> {
    let (op, ty) = (b.body[inst].op, b.body[inst].ty);
    let opcode = match op {
        Op::BuiltIn(variable) if ranges::differs_in_a_piece(op) => {
            return Ok(Edit::Replace(ranges::of_whole_range(b, queue, variable, ty)));
        }
        Op::Spirv(opcode) if op.is_of_enqueue() => opcode,
        _ => return Ok(Edit::Keep),
    };
    let malformed = || Error::invalid(format_args!("`{}` has operands that it does not take", opcode.name()));
    let result = match (opcode, &b.operands(inst)[..]) {
        (Opcode::EnqueueKernel, operands) => commands::enqueue_kernel(b, queue, operands),
        (Opcode::EnqueueMarker, &[target, count, list, event]) => {
            Some(commands::enqueue_marker(b, queue, target, [count, list, event]))
        }
        (Opcode::BuildNDRange, &[global, local, offset]) => ranges::build(b, ty, [offset, global, local]),
        (Opcode::GetDefaultQueue, []) => Some(queue.default_queue(b)),
        (Opcode::CreateUserEvent, []) => Some(events::create_user_event(b, queue)),
        (Opcode::IsValidEvent, &[event]) => Some(events::is_valid(b, queue, event)),
        (Opcode::RetainEvent, &[event]) => return Ok(events::retain(b, queue, event)),
        (Opcode::ReleaseEvent, &[event]) => return Ok(events::release(b, queue, event)),
        (Opcode::SetUserEventStatus, &[event, status]) => {
            return Ok(events::set_status(b, queue, event, status));
        }
        (Opcode::CaptureEventProfilingInfo, &[event, _, place]) => {
            return Ok(events::capture(b, queue, event, place));
        }
        (_, operands) => queries::answer(b, queue, opcode, operands, ty),
    };
    Ok(Edit::Replace(result.filter(|&value| b.type_of(value) == ty).ok_or_else(malformed)?))
}
