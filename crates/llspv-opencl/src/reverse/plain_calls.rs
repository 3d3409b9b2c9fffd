//! Remembers the builtins that take an instruction of OpenCL.std just as it is.
//!
//! Its types alone decide which builtin that is, and a module has few such types. So most instructions need no search
//! of the table and no name.

use llspv_grammar::OpenClStd;
use llspv_ir::{FuncId, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::calls::Operation;

/// An instruction, with the types of its result and of its operands.
type Overload = (OpenClStd, [Type; 4]);

#[derive(Default)]
pub(super) struct PlainCalls(FxHashMap<Overload, FuncId>);

impl PlainCalls {
    /// Spells an operation as an earlier one with its types was, or else with `spell`.
    pub fn spell(
        &mut self,
        operation: &mut Operation,
        spell: impl FnOnce(&mut Operation) -> Option<Value>,
    ) -> Option<Value> {
        let Some(overload) = overload_of(operation) else { return spell(operation) };
        if let Some(&callee) = self.0.get(&overload) {
            return operation.call_declared(callee, operation.ty, operation.operands);
        }
        let value = spell(operation)?;
        self.0.extend(plain_callee(operation, value).map(|callee| (overload, callee)));
        Some(value)
    }
}

fn overload_of(operation: &Operation) -> Option<Overload> {
    let (Op::OpenCl(instruction), ..=3) = (operation.op, operation.operands.len()) else { return None };
    // The value of a literal may decide the name.
    if !instruction.takes_just_ids(operation.operands.len()) {
        return None;
    }
    let mut types = [operation.ty, Type::VOID, Type::VOID, Type::VOID];
    for (ty, &operand) in types[1..].iter_mut().zip(operation.operands) {
        *ty = operation.b.type_of(operand);
    }
    Some((instruction, types))
}

/// The function that `value` is a call of, if that has just the operation's operands and result.
fn plain_callee(operation: &Operation, value: Value) -> Option<FuncId> {
    let (b, call) = (&operation.b, value.as_inst()?);
    let callee = b.body.callee(b.module, call)?;
    (b.body[call].ty == operation.ty && b.body.operands(call)[1..] == *operation.operands).then_some(callee)
}
