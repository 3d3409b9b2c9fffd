//! Removes the addresses of blocks' functions, which nothing needs once every use names its function.

use llspv_grammar::{Class, Extension};
use llspv_ir::{CastOp, Const, ConstKind, Error, Flags, FuncId, Module, Op, Result, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// What stands for a function's address in a phi or a select, so that a merged call can tell its blocks apart.
pub fn tag(module: &Module, function: FuncId, pointer: Type) -> Const {
    let number = module.int(module.size_type(), function.index() as u64 + 1);
    module.expr(Op::Cast(CastOp::IntToPtr), Flags::empty(), pointer, &[number])
}

/// With `keep_callable`, a function that is no kernel keeps its address, as `SPV_INTEL_function_pointers` allows.
pub fn remove(module: &mut Module, functions: &FxHashSet<FuncId>, keep_callable: bool) -> Result<()> {
    let goes =
        |module: &Module, id| functions.contains(&id) && (!keep_callable || module.functions[id].is_kernel());
    let mut eraser = Eraser { goes, erased: FxHashMap::default() };
    for id in module.globals.ids() {
        module.globals[id].initializer =
            module.globals[id].initializer.map(|value| eraser.erase(module, value));
    }
    module.for_each_body(|module, _, body| {
        for inst in body.insts().collect::<Vec<_>>() {
            let (op, ty) = (body[inst].op, body[inst].ty);
            let is_call = matches!(op, Op::Call { .. });
            if is_call
                && !keep_callable
                && body.operands(inst)[0].as_const().is_some_and(|callee| module.is_undefined(callee))
            {
                return Err(Error::unsupported("a block is called where its function is not known")
                    .with_hint(format_args!(
                        "call a block that this function binds once, or compile for {}",
                        Extension::IntelFunctionPointers
                    ))
                    .at(body[inst].pos));
            }
            if matches!(op, Op::Spirv(opcode) if opcode.class() == Class::DeviceSideEnqueue) {
                continue;
            }
            for operand in &mut body.operands_mut(inst)[usize::from(is_call)..] {
                let Some(constant) = operand.as_const() else { continue };
                *operand = match module.as_function(module.strip_casts(constant)) {
                    Some(id) if matches!(op, Op::Phi | Op::Select) && goes(module, id) => tag(module, id, ty),
                    _ => eraser.erase(module, constant),
                }
                .into();
            }
        }
        Ok(())
    })
}

struct Eraser<F> {
    goes: F,
    erased: FxHashMap<Const, Const>,
}

impl<F: Fn(&Module, FuncId) -> bool> Eraser<F> {
    /// `constant`, with null for each address that goes.
    fn erase(&mut self, module: &Module, constant: Const) -> Const {
        let ty = module.constant(constant).ty;
        if module.as_function(module.strip_casts(constant)).is_some_and(|id| (self.goes)(module, id)) {
            return module.null(ty);
        }
        let parts = module.constant_parts(constant);
        if let Some(&known) = self.erased.get(&constant).or(parts.is_empty().then_some(&constant)) {
            return known;
        }
        let parts: Vec<Const> = parts.iter().map(|&part| self.erase(module, part)).collect();
        let erased = match &module.constant(constant).kind {
            ConstKind::Expr(expr) => module.expr(expr.op, expr.flags, ty, &parts),
            _ => module.aggregate(ty, parts),
        };
        self.erased.insert(constant, erased);
        erased
    }
}
