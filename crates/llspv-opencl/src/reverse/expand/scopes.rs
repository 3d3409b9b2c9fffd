//! Makes each execution scope one that a builtin's name can state: the work-group or the sub-group.
//!
//! ```text
//! OpControlBarrier %scope, …      br (%scope == Subgroup), %small, %large
//!                                 small: OpControlBarrier Subgroup, …
//!                                 large: OpControlBarrier Workgroup, …
//! ```

use llspv_grammar::{Class, Opcode, OperandKind, Scope};
use llspv_ir::{Body, Builder, Edit, Inst, IntPredicate, Module, Op, Type};

/// Whether the instruction has an execution scope that is not a constant, or is a barrier for one work-item.
pub(super) fn is_unusual(module: &Module, body: &Body, inst: Inst) -> bool {
    let (Op::Spirv(opcode), &[scope, ..]) = (body[inst].op, body.operands(inst)) else { return false };
    let has_scope = opcode.operands().first().is_some_and(|first| first.kind == OperandKind::IdScope)
        && !matches!(opcode, Opcode::MemoryBarrier | Opcode::ReadClockKHR)
        && module.types.is_int(body.type_of(module, scope));
    has_scope
        && match scope.as_const().and_then(|scope| module.as_int(scope)) {
            Some(scope) => opcode == Opcode::ControlBarrier && scope == Scope::Invocation as u64,
            None => true,
        }
}

pub(super) fn settle(b: &mut Builder, inst: Inst) -> Edit {
    let (Op::Spirv(opcode), true) = (b.body[inst].op, is_unusual(b.module, b.body, inst)) else {
        return Edit::Keep;
    };
    let (ty, mut operands) = (b.body[inst].ty, b.operands(inst));
    let scope = operands[0];
    if b.as_int(scope).is_some() {
        // There is nobody to wait for, but memory is still ordered.
        return Edit::replace_or_remove(ty, b.spirv(Opcode::MemoryBarrier, ty, &operands[1..]));
    }
    if let Some(only) = only_scope(opcode) {
        b.body.operands_mut(inst)[0] = b.i32(only as u32);
        return Edit::Keep;
    }
    let [small, large, done] = [(); 3].map(|()| b.body.add_block());
    let is_small = b.icmp_int(IntPredicate::Eq, scope, Scope::Subgroup as u64);
    b.branch(is_small, small, large);
    let results = [(small, Scope::Subgroup), (large, Scope::Workgroup)].map(|(block, scope)| {
        b.start_block(block);
        operands[0] = b.i32(scope as u32);
        let result = b.spirv(opcode, ty, &operands);
        b.jump(done);
        (result, block)
    });
    b.start_block(done);
    Edit::replace_or_remove(ty, if ty == Type::VOID { results[0].0 } else { b.phi(ty, &results).into() })
}

/// The execution scope of an instruction that OpenCL has for only one.
fn only_scope(opcode: Opcode) -> Option<Scope> {
    use Opcode::*;
    match opcode {
        GroupAsyncCopy | GroupWaitEvents | ControlBarrierArriveEXT | ControlBarrierWaitEXT => {
            Some(Scope::Workgroup)
        }
        _ if opcode.class() == Class::NonUniform || opcode == GroupNonUniformRotateKHR => {
            Some(Scope::Subgroup)
        }
        _ => None,
    }
}
