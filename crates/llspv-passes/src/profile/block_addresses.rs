//! Erases the addresses of blocks' functions, since core SPIR-V has no function pointers.
//!
//! ```text
//! store %literal, @f_block_invoke                       store %literal, null
//! %k = select %c, @f_block_invoke_kernel, @g_…          %k = select %c, inttoptr(3), inttoptr(5)
//! ```
//!
//! Nothing calls through them: an enqueue instruction names its kernel, and a call of a block is direct. Where code
//! chooses between blocks and then asks which it chose, a number that differs for each function takes the place of its
//! address. With `SPV_INTEL_function_pointers`, a function that is not a kernel keeps its address.

use llspv_grammar::Extension;
use llspv_ir::analysis::{CallGraph, PointerTracer};
use llspv_ir::{Body, CastOp, Const, Flags, FuncId, Inst, Kinds, Module, Op, Result, Type, Value};
use llspv_opencl::is_block_function;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "block-addresses", needs: Invariants::NONE, leaves: Invariants::NO_BLOCK_ADDRESSES, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let mut functions = block_functions(module);
    if functions.is_empty() {
        return Ok(Changed::No);
    }
    // An indirect call that is left may be of a block.
    let has_indirect_call = || {
        let calls = CallGraph::new(module);
        module.functions.ids().any(|id| calls.has_indirect_call(id))
    };
    let (profile, extension) = (&session.profile, Extension::IntelFunctionPointers);
    if profile.allows(extension) || (profile.permits(extension) && has_indirect_call()) {
        functions.retain(|&id| module.functions[id].is_kernel());
    }
    let mut eraser = Eraser { functions, erased: FxHashMap::default() };
    for id in module.globals.ids() {
        module.globals[id].initializer =
            module.globals[id].initializer.map(|value| eraser.erase(module, value));
    }
    module.for_each_body(|module, _, body| {
        eraser.erase_in_body(module, body);
        Ok(())
    })?;
    Ok(Changed::Yes)
}

fn function_of(module: &Module, value: Value) -> Option<FuncId> {
    module.as_function(module.strip_casts(value.as_const()?))
}

/// The functions that are named as front ends name a block's, and those that an enqueue instruction leads to.
fn block_functions(module: &Module) -> FxHashSet<FuncId> {
    let mut functions: FxHashSet<FuncId> =
        module.bodies().map(|(id, _)| id).filter(|&id| is_block_function(module, id)).collect();
    let mut kernels = FxHashSet::default();
    for id in module.functions_where(|body| body.may_have(Kinds::SPIRV, Op::is_of_enqueue)) {
        let Some(body) = module.body(id) else { continue };
        let pointers = PointerTracer::new(module, body);
        for inst in body.insts().filter(|&inst| body[inst].op.is_of_enqueue()) {
            // Invoke is followed by Param, which points to the literal.
            for pair in body.operands(inst).windows(2) {
                let Some(kernel) = function_of(module, pair[0]) else { continue };
                kernels.insert(kernel);
                for literal in pointers.sources(pair[1]) {
                    let mut members = pointers.initial_members(literal.base).into_iter();
                    functions
                        .extend(members.find_map(|member| function_of(module, pointers.place(member).base)));
                }
            }
        }
    }
    functions.extend(kernels.iter().filter_map(|&kernel| wrapped_by(module, kernel)));
    functions.extend(kernels);
    functions
}

/// The invoke function, if a kernel makes just one call and passes its own parameters after the literal on.
fn wrapped_by(module: &Module, kernel: FuncId) -> Option<FuncId> {
    let body = module.body(kernel)?;
    let calls: Vec<Inst> = body.insts().filter(|&inst| matches!(body[inst].op, Op::Call { .. })).collect();
    let [call] = calls[..] else { return None };
    let [_, literal, ref rest @ ..] = *body.operands(call) else { return None };
    let forwards = module.types.is_pointer(body.type_of(module, literal))
        && rest.iter().copied().eq(body.params().skip(1).map(Value::from));
    body.callee(module, call).filter(|_| forwards)
}

/// A pointer that equals no other function's tag, and is not null.
fn tag(module: &Module, function: FuncId, pointer: Type) -> Const {
    let number = module.int(module.size_type(), function.index() as u64 + 1);
    module.expr(Op::Cast(CastOp::IntToPtr), Flags::empty(), pointer, &[number])
}

struct Eraser {
    functions: FxHashSet<FuncId>,
    erased: FxHashMap<Const, Const>,
}

impl Eraser {
    fn erased_function(&self, module: &Module, constant: Const) -> Option<FuncId> {
        function_of(module, constant.into()).filter(|id| self.functions.contains(id))
    }

    fn erase_in_body(&mut self, module: &Module, body: &mut Body) {
        for inst in body.insts().filter(|&inst| !body[inst].op.is_of_enqueue()).collect::<Vec<_>>() {
            let (op, ty) = (body[inst].op, body[inst].ty);
            let after_callee = usize::from(matches!(op, Op::Call { .. }));
            for operand in &mut body.operands_mut(inst)[after_callee..] {
                let Some(constant) = operand.as_const() else { continue };
                *operand = match (op, self.erased_function(module, constant)) {
                    (Op::Phi | Op::Select, Some(id)) => tag(module, id, ty),
                    (Op::ICmp(_), Some(id)) => tag(module, id, module.constant(constant).ty),
                    _ => self.erase(module, constant),
                }
                .into();
            }
        }
    }

    /// `constant`, with null for each address of a block's function.
    fn erase(&mut self, module: &Module, constant: Const) -> Const {
        let ty = module.constant(constant).ty;
        if self.erased_function(module, constant).is_some() {
            return module.null(ty);
        }
        let parts = module.constant_parts(constant);
        if let Some(&known) = self.erased.get(&constant).or(parts.is_empty().then_some(&constant)) {
            return known;
        }
        let erased =
            module.with_parts(constant, parts.iter().map(|&part| self.erase(module, part)).collect());
        self.erased.insert(constant, erased);
        erased
    }
}
