//! Puts pointers to functions in the address space of code, if the user asks.
//!
//! ```text
//! define @f()                              define @f() addrspace(9)
//! %p = bitcast ptr(i32 ()) @f to ptr       %p = addrspacecast ptr(9) @f to ptr
//! ```

use llspv_ir::{AddressSpace, CastOp, ConstKind, Module, Op, Result, Type, TypeKind};

use crate::legalise::used_constants::used_constants;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "code-space", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.options.code_address_space {
        return Ok(Changed::No);
    }
    module.map_types(|module, ty| match module.types[ty] {
        TypeKind::Pointer { pointee, space: AddressSpace::PRIVATE }
            if module.types.as_signature(pointee).is_some() =>
        {
            Some(module.types.pointer_to(pointee, AddressSpace::CODE))
        }
        _ => None,
    });
    let used = used_constants(module);
    for id in module.functions.ids() {
        if !used.contains(&module.functions[id].address()) {
            module.retype_function(id, module.functions[id].ty(), AddressSpace::PRIVATE);
        }
    }
    module.map_constants(|module, constant| {
        let ConstKind::Expr(expr) = &module.constant(constant).kind else { return None };
        let (from, to) = (module.constant(*expr.operands.first()?).ty, module.constant(constant).ty);
        crossing(module, expr.op, from, to).map(|op| module.expr(op, expr.flags, to, &expr.operands))
    });
    module.for_each_body(|module, _, body| {
        for inst in body.insts().collect::<Vec<_>>() {
            let Some(&operand) = body.operands(inst).first() else { continue };
            let op = crossing(module, body[inst].op, body.type_of(module, operand), body[inst].ty);
            body[inst].op = op.unwrap_or(body[inst].op);
        }
        Ok(())
    })?;
    Ok(Changed::Yes)
}

/// What a bitcast becomes if its pointers are now in two spaces.
fn crossing(module: &Module, op: Op, from: Type, to: Type) -> Option<Op> {
    let differ = op == Op::Cast(CastOp::Bitcast) && module.types.space(from)? != module.types.space(to)?;
    differ.then_some(Op::Cast(CastOp::AddrSpaceCast))
}
