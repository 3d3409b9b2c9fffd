//! The shared analyses, on modules that are written as LLVM text.

mod calls;
mod control_flow;
mod pointers;

use llspv_ir::{Body, FuncId, Module, Value};

fn module(text: &str) -> Module {
    let mut module = llspv_llvm::read_text(text.as_bytes()).unwrap();
    llspv_ir::verify(&mut module).unwrap();
    module
}

fn function(module: &Module, name: &str) -> FuncId {
    module.functions.ids().find(|&id| module.function_name(id) == name).unwrap()
}

fn body<'a>(module: &'a Module, name: &str) -> &'a Body {
    module.body(function(module, name)).unwrap()
}

/// The parameter, instruction or block of this name.
fn named(body: &Body, name: &str) -> Value {
    let blocks = body.layout.iter().map(|&block| Value::from(block));
    body.params()
        .chain(body.insts())
        .map(Value::from)
        .chain(blocks)
        .find(|&value| body.name(value) == name)
        .unwrap()
}
