//! Constant expressions. LLVM has dropped most of them, release by release.

use llspv_ir::analysis::Holders;
use llspv_ir::{BinaryOp, CastOp, Const, ConstKind, Error, Module, Op, Remedy, Result, Type};

use crate::Release;

/// Whether an operation is a no-op cast: one that only changes a pointee, in output that has opaque pointers.
pub(super) fn is_no_op_cast(module: &Module, op: Op, from: Type, to: Type) -> bool {
    op == Op::Cast(CastOp::Bitcast)
        && !module.typed_pointers
        && to.has_pointers()
        && module.types.agree(from, to)
}

/// A constant with any no-op casts stripped.
pub(crate) fn without_no_op_casts(module: &Module, mut constant: Const) -> Const {
    while let ConstKind::Expr(expr) = &module.constant(constant).kind
        && let [operand] = *expr.operands
        && is_no_op_cast(module, expr.op, module.constant(operand).ty, module.constant(constant).ty)
    {
        constant = operand;
    }
    constant
}

/// The first release in which `op` cannot be a constant.
fn removed_in(op: Op) -> Option<u32> {
    use {BinaryOp::*, CastOp::*};
    match op {
        Op::Gep { .. } | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => None,
        Op::Binary(Add | Sub | Xor) | Op::Cast(Trunc | PtrToInt | IntToPtr | Bitcast | AddrSpaceCast) => None,
        Op::Binary(Mul) => Some(21),
        Op::Binary(Shl) | Op::ICmp(_) | Op::FCmp(_) => Some(19),
        Op::Binary(And | Or | LShr | AShr) | Op::Cast(_) => Some(18),
        Op::Select => Some(17),
        Op::FNeg => Some(16),
        Op::Binary(_) => Some(15),
        _ => Some(0),
    }
}

pub(super) fn is_removed(op: Op, release: Release) -> bool {
    removed_in(op).is_some_and(|since| release.0 >= since)
}

/// The constants that have an operation which the release lacks. One in an initialiser is an error, since only a body can
/// compute it with instructions.
pub(super) fn removed(module: &Module, release: Release) -> Result<Holders> {
    let removed = Holders::new(
        module,
        |constant| matches!(&module.constant(constant).kind, ConstKind::Expr(expr) if is_removed(expr.op, release)),
    );
    if let Some((id, global)) = removed.variables(module).next() {
        let (name, release) = (module.global_name(id), release.0);
        let message =
            format_args!("the value of `@{name}` needs an operation that is no constant in LLVM {release}");
        return Err(Error::unsupported(message).with_remedy(Remedy::EarlierLlvm).at(global.pos));
    }
    Ok(removed)
}
