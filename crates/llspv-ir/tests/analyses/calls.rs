use llspv_ir::analysis::CallGraph;
use llspv_ir::{FuncId, Module};

use crate::{function, module};

const CALLS: &str = "
    define void @root(ptr %pointer) { call void @even()  call void @even()  call void %pointer()  ret void }
    define void @even() { call void @odd()  ret void }
    define void @odd() { call void @even()  call void addrspacecast (ptr addrspace(1) @leaf to ptr)()  ret void }
    declare void @leaf() addrspace(1)
    define void @alone() { ret void }";

fn names(module: &Module, functions: impl IntoIterator<Item = FuncId>) -> String {
    let mut names: Vec<String> =
        functions.into_iter().map(|id| module.function_name(id).to_string()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn each_edge_is_there_once_and_through_casts_too() {
    let module = module(CALLS);
    let (calls, id) = (CallGraph::new(&module), |name| function(&module, name));
    assert_eq!(names(&module, calls.callees(id("root"))), "even");
    assert_eq!(names(&module, calls.callees(id("odd"))), "even leaf");
    assert_eq!(names(&module, calls.callers(id("even"))), "odd root");
    assert_eq!(names(&module, module.functions.ids().filter(|&id| calls.has_indirect_call(id))), "root");
}

#[test]
fn a_cycle_is_one_component_between_its_callees_and_its_callers() {
    let module = module(CALLS);
    let components =
        CallGraph::new(&module).components().map(|it| names(&module, it)).filter(|it| it != "alone");
    assert_eq!(components.collect::<Vec<_>>(), ["leaf", "even odd", "root"]);
}

#[test]
fn callers_at_any_depth_reach_a_function() {
    let module = module(CALLS);
    let reaches = CallGraph::new(&module).reaching([function(&module, "leaf")]);
    assert_eq!(names(&module, module.functions.ids().filter(|&id| reaches[id])), "even leaf odd root");
}
