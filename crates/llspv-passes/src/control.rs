//! Builds conditionals and loops in the middle of a block.

use llspv_ir::{BinaryOp, Body, Builder, Edit, IntPredicate, Module, Op, Result, Type, Value};

/// Builds what a function does first, after it has made its variables. `build` may add blocks.
pub fn at_start(module: &Module, body: &mut Body, build: impl FnOnce(&mut Builder)) -> Result<()> {
    let mut build = Some(build);
    body.rewrite(module, |b, inst| {
        if let Some(build) = build.take_if(|_| !matches!(b.body[inst].op, Op::Alloca { .. })) {
            build(b);
        }
        Ok(Edit::Keep)
    })
}

/// Runs `then` only if `condition` holds. Gives its values, or else `otherwise`.
pub fn if_then<const N: usize>(
    b: &mut Builder,
    condition: Value,
    otherwise: [Value; N],
    then: impl FnOnce(&mut Builder) -> [Value; N],
) -> [Value; N] {
    if b.module.is_null_or_undefined(condition) {
        return otherwise;
    } else if b.as_int(condition).is_some() {
        return then(b);
    }
    let (before, taken, after) = (b.block(), b.body.add_block(), b.body.add_block());
    b.branch(condition, taken, after);
    b.start_block(taken);
    let values = then(b);
    let last = b.block();
    b.jump(after);
    b.start_block(after);
    std::array::from_fn(|n| b.phi(b.type_of(values[n]), &[(otherwise[n], before), (values[n], last)]).into())
}

/// Runs `step` at least once. It takes the state, and gives the next state and whether to go round again.
pub fn repeat<const N: usize>(
    b: &mut Builder,
    initial: [Value; N],
    step: impl FnOnce(&mut Builder, [Value; N]) -> ([Value; N], Value),
) -> [Value; N] {
    let (before, head, after) = (b.block(), b.body.add_block(), b.body.add_block());
    b.jump(head);
    b.start_block(head);
    let phis = initial.map(|value| b.phi(b.type_of(value), &[]));
    let (next, again) = step(b, phis.map(Value::from));
    let last = b.block();
    for n in 0..N {
        b.body.set_operands(phis[n], &[initial[n], before.into(), next[n], last.into()]);
    }
    b.branch(again, head, after);
    b.start_block(after);
    next
}

/// Runs `step` for each index below `count`, which may be zero.
pub fn for_each_index(b: &mut Builder, count: Value, step: impl FnOnce(&mut Builder, Value)) {
    let any = match b.as_int(count) {
        Some(count) => b.int(Type::BOOL, u64::from(count != 0)),
        None => b.icmp_int(IntPredicate::Ne, count, 0),
    };
    if_then(b, any, [], |b| {
        repeat(b, [b.null(b.type_of(count))], |b, [index]| {
            step(b, index);
            let next = b.binary_int(BinaryOp::Add, index, 1);
            ([next], b.icmp(IntPredicate::Ult, next, count))
        });
        []
    });
}
