use llspv_ir::analysis::{Place, PointerTracer, PointerUse, pointer_use};

use crate::{body, module, named};

const CALLEES: &str = "
    declare void @keeps(ptr)
    declare void @writes(ptr nocapture)
    declare void @reads(ptr nocapture readonly)";

/// Whether a load is traced to the one store in sight, and whether the variable escapes, with `between` in between.
fn after(between: &str) -> (bool, bool) {
    let module = module(&format!(
        "define void @f(ptr %value, ptr %other, i1 %c, i64 %n) {{
           %variable = alloca [2 x ptr]
           store ptr %value, ptr %variable
           {between}
           %loaded = load ptr, ptr %variable
           ret void
         }} {CALLEES}"
    ));
    let body = body(&module, "f");
    let pointers = PointerTracer::new(&module, body);
    let is_known = pointers.only_source(named(body, "loaded")) == Some(named(body, "value"));
    (is_known, pointers.escapes(named(body, "variable").as_inst().unwrap()))
}

#[test]
fn a_variable_keeps_its_value_while_it_is_only_read() {
    let beside = "%p = getelementptr i8, ptr %variable, i64 8  store ptr %other, ptr %p";
    for between in ["", "call void @reads(ptr %variable)", "%e = icmp eq ptr %variable, null", beside] {
        assert_eq!(after(between), (true, false), "{between}");
    }
}

#[test]
fn any_other_write_makes_its_value_unknown() {
    for between in [
        "store ptr %other, ptr %variable",
        "call void @writes(ptr %variable)",
        "%p = getelementptr i8, ptr %variable, i64 3  store i8 0, ptr %p",
        "%p = getelementptr i8, ptr %variable, i64 %n  store i8 0, ptr %p",
        "call void @llvm.memset.p0.i64(ptr %variable, i8 0, i64 8, i1 false)",
    ] {
        assert_eq!(after(between), (false, false), "{between}");
    }
}

#[test]
fn an_address_that_may_be_kept_escapes() {
    for between in [
        "call void @keeps(ptr %variable)",
        "store ptr %variable, ptr %other",
        "%p = select i1 %c, ptr %variable, ptr %other",
        "%i = ptrtoint ptr %variable to i64  %j = add i64 %i, 1",
    ] {
        assert_eq!(after(between), (false, true), "{between}");
    }
}

#[test]
fn only_a_constant_that_the_host_cannot_write_is_known() {
    for (kind, is_known) in
        [("constant", true), ("global", false), ("externally_initialized constant", false)]
    {
        let module = module(&format!(
            "@g = {kind} ptr null  define void @f() {{ %loaded = load ptr, ptr @g  ret void }}"
        ));
        let body = body(&module, "f");
        let source = PointerTracer::new(&module, body).only_source(named(body, "loaded")).unwrap();
        assert_eq!(source.as_const().is_some(), is_known, "{kind}");
    }
}

#[test]
fn offsets_add_up_and_origins_ignore_them() {
    let module = module(
        "define void @f(ptr %a, ptr %b, i1 %c, i64 %n) {
           %member = getelementptr { i32, [4 x i16] }, ptr %a, i64 1, i32 1, i64 2
           %cast = addrspacecast ptr %member to ptr addrspace(4)
           %anywhere = getelementptr i8, ptr %b, i64 %n
           %either = select i1 %c, ptr %member, ptr %anywhere
           ret void
         }",
    );
    let body = body(&module, "f");
    let (pointers, at) = (PointerTracer::new(&module, body), |name| named(body, name));
    assert_eq!(pointers.place(at("cast")), Place { base: at("a"), offset: 20 });
    assert_eq!(pointers.place(at("anywhere")), Place { base: at("anywhere"), offset: 0 });
    let derivations = pointers.derivations([at("either")]);
    assert_eq!(derivations.origins().collect::<Vec<_>>(), [at("b"), at("a")]);
    assert!(!derivations.derived_from(|origin| origin == at("a")).contains(&at("anywhere")));
}

#[test]
fn each_operand_has_its_own_effect() {
    use PointerUse::*;
    for (instruction, expected) in [
        ("store ptr %b, ptr %a", &[Writes, Captures][..]),
        ("call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)", &[Writes, Reads]),
        ("%x = cmpxchg ptr %a, ptr %b, ptr %b monotonic monotonic", &[Writes, Captures, Captures]),
        ("call void %a(ptr byval(i32) %b)", &[Captures, Reads]),
        ("%x = getelementptr i8, ptr %a, i64 1", &[Derives]),
        ("%x = icmp eq ptr %a, %b", &[Inspects, Inspects]),
    ] {
        let module = module(&format!("define void @f(ptr %a, ptr %b) {{ {instruction}  ret void }}"));
        let body = body(&module, "f");
        let inst = body.insts().next().unwrap();
        let uses: Vec<_> = (0..expected.len()).map(|index| pointer_use(&module, body, inst, index)).collect();
        assert_eq!(uses, expected, "{instruction}");
    }
}
