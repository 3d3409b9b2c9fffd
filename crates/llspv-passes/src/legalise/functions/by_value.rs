//! Copies an argument that is passed by value, where the driver cannot do so from the pointer that the caller has.

use llspv_ir::{Builder, FuncId, Inst, Module, Op, Type, Value, ValueFlags};

/// The type that is passed by value through a parameter.
pub fn copied_type(module: &Module, id: FuncId, index: usize) -> Option<Type> {
    let attributes = module.attributes(module.functions[id].attributes).param(index);
    attributes.pointee.filter(|_| attributes.flags.contains(ValueFlags::BY_VALUE))
}

/// Gives a private copy of the `ty` that the call's argument `index` points to.
pub fn copy_argument(b: &mut Builder, call: Inst, callee: FuncId, index: usize, ty: Type) -> Value {
    let module = b.module;
    let stated = module.attributes(module.functions[callee].attributes).param(index).align;
    let source = stated.unwrap_or(module.align_of(ty));
    let target = source.max(module.align_of(ty));
    let (copy, bytes) = (b.local(ty, target), b.int(module.size_type(), module.size_of(ty)));
    b.push(Op::MemCopy { target, source }, Type::VOID, &[copy, b.body.operands(call)[index + 1], bytes]);
    copy
}
