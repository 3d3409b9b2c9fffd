//! Makes sure that nothing runs after `llvm.trap`.
//!
//! Core SPIR-V has no trap, and `unreachable` alone would let a driver delete the test that leads to it. So a function
//! that traps sets a flag and returns, and so does each of its callers, up to the kernel:
//!
//! ```text
//! define void @check(i32 %i) {        define void @check(i32 %i, ptr %trapped) {
//!   call void @llvm.trap()              store i32 1, ptr %trapped
//!   unreachable                         ret void
//!
//!   call void @check(i32 %i)            call void @check(i32 %i, ptr %trapped)
//!                                       %flag = load i32, ptr %trapped
//!                                       br %flag, label %return, label %rest
//! ```
//!
//! Another module knows no such parameter. It calls a function of the old signature, which does not return from a
//! trap unless it is `noreturn`: in that case the caller has an `unreachable` next, which counts as a trap there.

use llspv_grammar::{Extension, Opcode};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{
    Access, AddressSpace, Align, Attrs, Body, Builder, CallingConvention, Edit, Flags, FuncId, FunctionFlags,
    IdMap, Inst, IntPredicate, Intrinsic, Kinds, Linkage, Module, Op, Operands, Result, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::control::repeat;
use crate::legalise::context::in_place_of;
use crate::legalise::used_constants::used_constants;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "traps", needs: Invariants::NO_CALLED_KERNELS, leaves: Invariants::NO_TRAPS, run };

const FLAG_ALIGN: Align = Align::from_log2(2);
/// A function that sets the flag writes memory, and returns.
const INVALIDATED_ATTRIBUTES: FunctionFlags =
    FunctionFlags::NO_RETURN.union(FunctionFlags::READ_NONE).union(FunctionFlags::READ_ONLY);

fn is_trap(op: Op) -> bool {
    matches!(op, Op::Intrinsic(Intrinsic::Trap | Intrinsic::UbsanTrap))
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    let mut trapping = Vec::new();
    for id in module.functions_where(|body| {
        body.may_have_kind(Kinds::UNREACHABLE) || body.may_have(Kinds::INTRINSIC, is_trap)
    }) {
        module.with_body(id, |module, body| {
            trap_after_foreign_calls(module, body)?;
            trapping.extend(body.any(|inst| is_trap(body[inst].op)).then_some(id));
            Ok(())
        })?;
    }
    if trapping.is_empty() {
        return Ok(Changed::No);
    }
    if profile.allows(Extension::KhrAbort) {
        trapping
            .into_iter()
            .try_for_each(|id| module.with_body(id, |module, body| abort_at_traps(module, body)))?;
    } else {
        return_from_traps(module, trapping)?;
    }
    Ok(Changed::Yes)
}

/// A call of an import, or through a pointer, may come back from a trap though it is said not to return.
fn trap_after_foreign_calls(module: &Module, body: &mut Body) -> Result<()> {
    let mut after_foreign_call = false;
    body.rewrite(module, |b, inst| {
        let op = b.body[inst].op;
        if op == Op::Unreachable && after_foreign_call {
            b.intrinsic(Intrinsic::Trap, Type::VOID, &[]);
        }
        if !op.is_debug() {
            let is_foreign =
                |id| module.functions[id].is_declaration() && !module.function_name(id).starts_with(b"llvm.");
            after_foreign_call = matches!(op, Op::Call { .. })
                && b.body.callee_through_casts(module, inst).is_none_or(is_foreign);
        }
        Ok(Edit::Keep)
    })
}

/// The message of an abort is the kind that `ubsantrap` gives, or zero.
fn abort_at_traps(module: &Module, body: &mut Body) -> Result<()> {
    body.rewrite(module, |b, inst| {
        if !is_trap(b.body[inst].op) {
            return Ok(Edit::Keep);
        }
        let kind = b.body.operands(inst).first().and_then(|&kind| b.as_int(kind)).unwrap_or(0);
        b.spirv(Opcode::AbortKHR, Type::VOID, &[b.i32(kind as u32)]);
        b.push(Op::Unreachable, Type::VOID, &[]);
        start_dead_block(b);
        Ok(Edit::Remove)
    })
}

/// Starts an unreachable block, to take the instructions that followed a trap.
fn start_dead_block(b: &mut Builder) {
    let dead = b.body.add_block();
    b.start_block(dead);
}

fn return_from_traps(module: &mut Module, trapping: Vec<FuncId>) -> Result<()> {
    let (calls, used) = (CallGraph::new(module), used_constants(module));
    let has_address_taken = |module: &Module, id: FuncId| used.contains(&module.functions[id].address());
    let mut may_trap = calls.reaching(trapping);
    if module
        .bodies()
        .any(|(id, _)| may_trap[id] && !module.functions[id].is_kernel() && has_address_taken(module, id))
    {
        let callers = module.functions.ids().filter(|&id| may_trap[id] || calls.has_indirect_call(id));
        may_trap = calls.reaching(callers);
    }
    let functions: Vec<FuncId> = module.functions.ids().filter(|&id| may_trap[id]).collect();
    let mut unwinding = Unwinding::default();
    for &id in functions.iter().filter(|&&id| !module.functions[id].is_kernel()).collect::<Vec<_>>() {
        let keeps_signature = !module.functions[id].linkage.is_local() || has_address_taken(module, id);
        let flagged = if keeps_signature { move_body_out(module, id) } else { id };
        add_flag_parameter(module, flagged);
        if keeps_signature {
            let guard = guarding_body(module, id, flagged);
            module.set_body(id, guard);
        }
        if has_address_taken(module, id) {
            unwinding
                .pointed_to
                .entry(plain_signature(module, module.types.parts(module.functions[id].ty())))
                .or_default()
                .push(id);
        }
        unwinding.flagged.insert(id, flagged);
    }
    for id in functions {
        let id = unwinding.flagged.get(id).unwrap_or(id);
        module.with_body(id, |module, body| unwinding.rewrite(module, id, body))?;
    }
    Ok(())
}

/// Gives the body of a function to a new, internal one.
fn move_body_out(module: &mut Module, id: FuncId) -> FuncId {
    let inner = llspv_ir::wrappers::move_body(module, id, ["", ".trapping"]);
    module.functions[inner].param_decorations = module.functions[id].param_decorations.clone();
    inner
}

fn flag_type(module: &Module) -> Type {
    module.types.pointer_to(Type::I32, AddressSpace::PRIVATE)
}

fn add_flag_parameter(module: &mut Module, id: FuncId) {
    let (signature, flag) = (module.signature(id), flag_type(module));
    let ty = module.types.function(
        signature.result,
        &[&signature.params[..], &[flag]].concat(),
        signature.variadic,
    );
    module.retype_function(id, ty, module.function_space(id));
    module.functions[id].attributes = module.edit_attributes(module.functions[id].attributes, |attributes| {
        attributes.function -= INVALIDATED_ATTRIBUTES
    });
    if let Some(body) = module.body_mut(id) {
        let param = body.add_param(flag);
        body.set_name(param, b"trapped");
    }
}

fn new_flag(b: &mut Builder) -> Value {
    let flag = b.local(Type::I32, FLAG_ALIGN);
    b.store(flag, b.i32(0), FLAG_ALIGN);
    flag
}

/// The body of `id` for callers that pass no flag.
fn guarding_body(module: &mut Module, id: FuncId, flagged: FuncId) -> Body {
    let attributes = module.functions[id].attributes;
    module.functions[id].attributes =
        module.edit_attributes(attributes, |it| it.function -= INVALIDATED_ATTRIBUTES);
    let signature = module.signature(id);
    let mut body = Body::new(&signature.params);
    let mut arguments: Operands = body.params().map(Value::from).collect();
    let mut b = Builder::new(module, &mut body);
    b.pos = module.functions[id].pos;
    let flag = new_flag(&mut b);
    arguments.push(flag);
    let result = b.call(flagged, &arguments);
    if !module.attributes(attributes).function.contains(FunctionFlags::NO_RETURN) {
        // The load is volatile, so that no driver takes the loop for one that does nothing.
        repeat(&mut b, [], |b, []| {
            let trapped =
                b.add(Op::Load(Access::plain(Some(FLAG_ALIGN))), Flags::VOLATILE, Type::I32, &[flag]);
            ([], b.icmp_int(IntPredicate::Ne, trapped.into(), 0))
        });
    }
    b.ret_result(result);
    drop(b);
    body
}

/// The type of a function with this result and these parameters, whatever its pointers point to.
fn plain_signature(module: &Module, parts: impl Iterator<Item = Type>) -> Type {
    let parts: Vec<Type> = parts.map(|ty| module.types.without_pointee(ty)).collect();
    module.types.function(parts[0], &parts[1..], false)
}

#[derive(Default)]
struct Unwinding {
    /// For each function that may trap, the one that has its body and takes a flag.
    flagged: IdMap<FuncId, FuncId>,
    /// Those of them that an indirect call may reach, by their plain signatures.
    pointed_to: FxHashMap<Type, Vec<FuncId>>,
    dispatchers: FxHashMap<(Type, Op), FuncId>,
}

impl Unwinding {
    fn rewrite(&mut self, module: &mut Module, id: FuncId, body: &mut Body) -> Result<()> {
        let mut callees = FxHashMap::default();
        for call in body.insts().filter(|&inst| matches!(body[inst].op, Op::Call { .. })) {
            match body.callee_through_casts(module, call) {
                Some(callee) => callees.extend(self.flagged.get(callee).map(|flagged| (call, flagged))),
                None => {
                    callees.extend(self.dispatcher(module, body, call).map(|dispatcher| (call, dispatcher)))
                }
            }
        }
        let flag = match body.params().last().filter(|_| !module.functions[id].is_kernel()) {
            Some(param) => Some(param.into()),
            None if callees.is_empty() => None,
            None => Some(body.at_entry(module, new_flag)),
        };
        let result = module.signature(id).result;
        let leave = |b: &mut Builder| b.ret((result != Type::VOID).then(|| b.undef(result)));
        body.rewrite(module, |b, inst| {
            if is_trap(b.body[inst].op) {
                flag.into_iter().for_each(|flag| b.store(flag, b.i32(1), FLAG_ALIGN));
                leave(b);
                start_dead_block(b);
                return Ok(Edit::Remove);
            }
            let (Some(&callee), Some(flag)) = (callees.get(&inst), flag) else {
                return Ok(Edit::Keep);
            };
            let returned = call_with_flag(b, inst, callee, flag);
            let (trapped, rest) = (b.body.add_block(), b.body.add_block());
            let value = b.load(Type::I32, flag, FLAG_ALIGN);
            let is_set = b.icmp_int(IntPredicate::Ne, value, 0);
            b.branch(is_set, trapped, rest);
            b.start_block(trapped);
            leave(b);
            b.start_block(rest);
            Ok(Edit::replace_or_remove(b.body[inst].ty, returned))
        })
    }

    /// A function that makes an indirect call, and passes the flag on if the callee turns out to be one that takes it.
    fn dispatcher(&mut self, module: &mut Module, body: &Body, call: Inst) -> Option<FuncId> {
        let (&pointer, arguments) = body.operands(call).split_first()?;
        let mut params: Vec<Type> =
            arguments.iter().map(|&argument| body.type_of(module, argument)).collect();
        let (op, result) = (body[call].op, body[call].ty);
        let signature = plain_signature(module, [result].into_iter().chain(params.iter().copied()));
        let is_assembly = module.is_inline_asm(pointer);
        let candidates = self.pointed_to.get(&signature).filter(|_| !is_assembly)?;
        if let Some(&known) = self.dispatchers.get(&(signature, op)) {
            return Some(known);
        }
        params.extend([body.type_of(module, pointer), flag_type(module)]);
        let mut dispatch = Body::new(&params);
        let values: Vec<Value> = dispatch.params().map(Value::from).collect();
        let (arguments, &[pointer, flag]) = values.split_last_chunk()?;
        let mut b = Builder::new(module, &mut dispatch);
        b.pos = body[call].pos;
        for &candidate in candidates {
            let (this, next) = (b.body.add_block(), b.body.add_block());
            let address = b.move_to_space(module.functions[candidate].address().into(), b.space_of(pointer));
            let is_this = b.icmp(IntPredicate::Eq, pointer, address);
            b.branch(is_this, this, next);
            b.start_block(this);
            let returned = b.call(self.flagged.get(candidate)?, &[arguments, &[flag]].concat());
            b.ret_result(returned);
            b.start_block(next);
        }
        let returned = b.push(op, result, &[&[pointer], arguments].concat());
        b.ret_result(returned);
        drop(b);
        let id = module.add_function(
            module.strings.intern("dispatch"),
            module.types.function(result, &params, false),
            Attrs::NONE,
        );
        module.set_body(id, dispatch);
        module.functions[id].linkage = Linkage::Internal;
        Some(*self.dispatchers.entry((signature, op)).or_insert(id))
    }
}

/// Repeats `call` as a call of `callee`, with the flag for its last parameter.
fn call_with_flag(b: &mut Builder, call: Inst, callee: FuncId, flag: Value) -> Value {
    let function = &b.module.functions[callee];
    let mut operands = b.operands(call);
    if b.body.callee_through_casts(b.module, call).is_none() {
        // A dispatcher takes the pointer after the arguments.
        operands.push(operands[0]);
    }
    operands[0] = function.address().into();
    // A call need not match its callee.
    let params = &b.module.signature(callee).params;
    let missing = params[..params.len() - 1].iter().skip(operands.len() - 1);
    operands.extend(missing.map(|&ty| b.undef(ty)).collect::<Operands>());
    operands.insert(params.len(), flag);
    let op = Op::Call { convention: CallingConvention::Function, attributes: function.attributes };
    in_place_of(b, call, op, b.body[call].ty, &operands)
}
