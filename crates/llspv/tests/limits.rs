//! Input at each limit is translated, and input past it is refused by name.

use std::thread;

use llspv::{Error, ErrorKind, Extensions, LlvmFormat, SpirvFormat, ToLlvm, ToSpirv};
use llspv_ir::limits::*;

type Outcome = Result<Vec<u8>, Error>;

fn forward(code: &str) -> Outcome {
    llspv::to_spirv(format!("target triple = \"spir64\"\n{code}").as_bytes(), &ToSpirv::new())
}

fn kernel(body: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %p) {{\n{body}\nret void\n}}")
}

/// A module of SPIR-V that has the type `%int`, and the constant `%one` of it.
fn assembly(annotations: &str, code: &str) -> Vec<u8> {
    let start =
        "OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Physical64 OpenCL";
    format!("{start}\n{annotations}\n%int = OpTypeInt 32 0\n%one = OpConstant %int 1\n{code}").into_bytes()
}

fn variable(ty: &str, value: &str) -> String {
    format!(
        "%pointer = OpTypePointer CrossWorkgroup {ty}\n%variable = OpVariable %pointer CrossWorkgroup {value}"
    )
}

fn reverse(spirv: &[u8]) -> Outcome {
    llspv::to_llvm(spirv, &ToLlvm::new())
}

/// A line for each number from 1 to `count`, given that and the one before it.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|last| line(last + 1, last) + "\n").collect()
}

/// Unoptimised code needs several times the stack that the documentation asks for.
fn on_documented_stack(work: impl FnOnce() + Send) {
    let builder = thread::Builder::new().stack_size(if cfg!(debug_assertions) { 16 << 20 } else { 2 << 20 });
    thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap());
}

#[track_caller]
fn assert_refused(outcome: Outcome, name: &str) {
    let error = outcome.map(drop).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains(name), "{error}");
}

#[track_caller]
fn assert_limit(name: &str, [within, past]: [usize; 2], translate: impl Fn(usize) -> Outcome) {
    translate(within).unwrap();
    assert_refused(translate(past), name);
}

fn around(limit: impl TryInto<usize, Error: std::fmt::Debug>) -> [usize; 2] {
    let limit = limit.try_into().unwrap();
    [limit, limit + 1]
}

/// The zeros are never touched, so they take no memory.
#[test]
fn size_of_input() {
    let input = vec![0; INPUT_BYTES + 1];
    assert_refused(llspv::to_spirv(&input, &ToSpirv::new()), "the size of the input");
    assert_refused(reverse(&input), "the size of the input");
}

#[test]
fn sizes_of_types() {
    let global = |ty: String| forward(&format!("@g = addrspace(1) global {ty} zeroinitializer"));
    assert_limit("width of an integer", around(INTEGER_WIDTH), |bits| global(format!("i{bits}")));
    assert_limit("length of a vector", around(VECTOR_LENGTH), |len| global(format!("<{len} x i8>")));
    assert_limit("number of bits", around(VECTOR_BITS / 128), |len| global(format!("<{len} x i128>")));
    assert_limit("the size of", around(OBJECT_BYTES), |len| global(format!("[{len} x i8]")));

    let declared = |ty: String| reverse(&assembly("", &format!("%type = {ty}\n{}", variable("%type", ""))));
    assert_limit("width of an integer", around(INTEGER_WIDTH), |bits| {
        declared(format!("OpTypeInt {bits} 0"))
    });
    assert_limit("length of a vector", around(VECTOR_LENGTH), |len| {
        declared(format!("OpTypeVector %int {len}"))
    });
}

#[test]
fn number_of_types() {
    const EACH: usize = 128;
    assert_limit("the number of types", [TYPES / EACH / 16, TYPES / EACH + 2], |count| {
        forward(&chain(count, |this, _| format!("%t{this} = type [{this} x i8]{}", "*".repeat(EACH - 1))))
    });
}

#[test]
fn size_of_a_block() {
    assert_limit("the size of a block", around(BLOCK_BYTES - 1), |size| {
        let body = kernel(&format!(
            "%captures = alloca i8
            %block = call ptr @spir_block_bind(ptr @invoke, i32 {size}, i32 8, ptr %captures)
            %most = call i32 @_Z26get_kernel_work_group_sizeU13block_pointerFvvE(ptr %block)"
        ));
        forward(&format!(
            "{body}
            define void @invoke(ptr %captures) {{ ret void }}
            declare ptr @spir_block_bind(ptr, i32, i32, ptr)
            declare i32 @_Z26get_kernel_work_group_sizeU13block_pointerFvvE(ptr)"
        ))
    });
}

#[test]
fn id_bound() {
    assert_limit("the id bound", around(SPIRV_ID_BOUND), |bound| {
        let mut spirv = llspv::convert_spirv(&assembly("", ""), SpirvFormat::Binary)?;
        spirv[12..16].copy_from_slice(&(bound as u32).to_le_bytes());
        reverse(&spirv)
    });
}

/// Through both writers, with typed pointers and without, and back through both readers.
fn round_trips(spirv: &[u8]) -> Outcome {
    for (release, format) in [("14", LlvmFormat::Text), ("14", LlvmFormat::Bitcode), ("22", LlvmFormat::Text)]
    {
        let llvm =
            llspv::to_llvm(spirv, &ToLlvm::new().llvm_version(release.parse().unwrap()).format(format))?;
        llspv::to_spirv(&llvm, &ToSpirv::new().extensions(Extensions::all()))?;
    }
    reverse(spirv)
}

/// The innermost scalar and the pointer to the whole are levels too.
const DEPTHS: [usize; 2] = [NESTING - 2, NESTING + 1];

#[test]
fn nesting_of_types_and_aggregates() {
    on_documented_stack(|| {
        for scalar in ["i32", "i24"] {
            assert_limit("nesting", DEPTHS, |depth| {
                let ty = |depth| format!("{}{scalar}{}", "{".repeat(depth), "}".repeat(depth));
                let value =
                    (1..=depth).fold(format!("{scalar} 1"), |inner, at| format!("{} {{{inner}}}", ty(at)));
                let ty = ty(depth);
                let body = format!("%v = load {ty}, ptr addrspace(1) @g\nstore {ty} %v, ptr addrspace(1) %p");
                reverse(&forward(&format!("@g = addrspace(1) global {value}\n{}", kernel(&body)))?)
            });
        }
        assert_limit("nesting", DEPTHS, |depth| {
            let level = |this, last| {
                format!("%t{this} = OpTypeStruct %t{last}\n%c{this} = OpConstantComposite %t{this} %c{last}")
            };
            let (levels, last) = (chain(depth - 1, level), depth - 1);
            let variable = variable(&format!("%t{last}"), &format!("%c{last}"));
            round_trips(&assembly(
                "",
                &format!("%t0 = OpTypeStruct %int\n%c0 = OpConstantComposite %t0 %one\n{levels}{variable}"),
            ))
        });
    });
}

#[test]
fn nesting_of_expressions_metadata_and_aliases() {
    on_documented_stack(|| {
        assert_limit("nesting", DEPTHS, |depth| {
            let (open, close) =
                ("getelementptr (i8, ptr addrspace(1) ".repeat(depth), ", i64 1)".repeat(depth));
            let body = kernel(&format!("store i8 0, ptr addrspace(1) {open}@g{close}"));
            reverse(&forward(&format!(
                "@g = addrspace(1) global i8 0\n@h = addrspace(1) global ptr addrspace(1) {open}@g{close}\n{body}"
            ))?)
        });
        assert_limit("nesting", around(NESTING), |depth| {
            forward(&format!("!0 = {}{}", "!{".repeat(depth), "}".repeat(depth)))
        });
        assert_limit("chain of aliases", DEPTHS, |depth| {
            let aliases = chain(depth + 1, |this, last| {
                format!("@a{last} = internal alias i8, ptr addrspace(1) @a{this}")
            });
            forward(&format!("{aliases}@a{} = addrspace(1) global i8 0", depth + 1))
        });
    });
}

/// Each alias is resolved before the one that names it, and the last is used deep in an expression.
#[test]
fn aliases_that_add_to_an_expression() {
    on_documented_stack(|| {
        assert_limit("chain of aliases", around(NESTING / 2), |count| {
            let step = "getelementptr (i8, ptr addrspace(1) ";
            let aliases =
                chain(count, |this, last| format!("@a{this} = internal alias i8, {step}@a{last}, i64 1)"));
            let address = format!("{}@a{count}{}", step.repeat(DEPTHS[0]), ", i64 1)".repeat(DEPTHS[0]));
            let body = kernel(&format!("store i8 0, ptr addrspace(1) {address}"));
            forward(&format!(
                "@a0 = addrspace(1) global i8 0\n{aliases}@h = addrspace(1) global ptr addrspace(1) {address}\n{body}"
            ))
        });
    });
}

#[test]
fn a_kernel_has_1002_parameters() {
    let params = chain(1002, |this, _| format!(", i32 %a{this}"));
    let spirv = forward(&format!("define spir_kernel void @k({}) {{ ret void }}", &params[1..])).unwrap();
    let text = llspv::to_llvm(&spirv, &ToLlvm::new().format(LlvmFormat::Text)).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!(text.lines().find(|line| line.starts_with("define")).unwrap().matches("i32").count(), 1002);
}

#[test]
fn growth_in_legalisation() {
    assert_limit("instructions added", [1000, LEGALISED_INSTRUCTIONS + 1000], |len| {
        let ty = format!("[{len} x i24]");
        forward(&kernel(&format!(
            "%v = load {ty}, ptr addrspace(1) %p\n%f = freeze {ty} %v\nstore {ty} %f, ptr addrspace(1) %p"
        )))
    });
}

#[test]
fn growth_through_parameters() {
    const EACH: usize = 4096;
    assert_limit("instructions added", [2, LEGALISED_INSTRUCTIONS / EACH], |count| {
        forward(&chain(count, |this, _| {
            format!("define void @f{this}([{EACH} x i24] %unused) {{ ret void }}")
        }))
    });
}

#[test]
fn growth_of_constants() {
    const NAME: &str = "what the input expands to";
    let counts = [10, 2 * EXPANDED_PARTS / 4096];
    assert_limit(NAME, counts, |count| {
        forward(&chain(count, |this, _| {
            format!("@g{this} = addrspace(1) global <4096 x i32> splat (i32 {this})")
        }))
    });
    assert_limit(NAME, counts, |count| {
        let insert =
            |this, last| format!("%c{this} = OpSpecConstantOp %array CompositeInsert %one %c{last} {this}");
        let start =
            "%length = OpConstant %int 4096\n%array = OpTypeArray %int %length\n%c0 = OpConstantNull %array";
        let variable = variable("%array", &format!("%c{count}"));
        reverse(&assembly("", &format!("{start}\n{}{variable}", chain(count, insert))))
    });
}

#[test]
fn repeated_uses_of_something_large() {
    const NAME: &str = "what the input expands to";
    let counts = [10, 2 * EXPANDED_PARTS / 4096];
    assert_limit(NAME, counts, |count| {
        let insert = |this, _| format!("%v{this} = insertvalue [4096 x i7] zeroinitializer, i7 1, 1");
        forward(&kernel(&chain(count, insert)))
    });
    assert_limit(NAME, counts, |count| {
        let (cases, phis) = (
            chain(4096, |this, _| format!("{this} %end")),
            chain(count, |this, _| format!("%v{this} = OpPhi %int %one %entry")),
        );
        let code = format!(
            "%signature = OpTypeFunction %int
            %function = OpFunction %int None %signature
            %entry = OpLabel
            OpSwitch %one %end {cases}
            %end = OpLabel
            {phis}
            OpReturnValue %v1
            OpFunctionEnd"
        );
        reverse(&assembly("", &code))
    });
}

#[test]
fn things_that_many_kernels_share() {
    const NAME: &str = "what the input expands to";
    let kernels =
        |count, rest: &str| chain(count, |this, _| format!("define spir_kernel void @k{this}{rest}"));
    assert_limit(NAME, [10, 2000], |count| {
        // The flag needs SPIR-V 1.4, from which on each kernel lists the variables that it reaches.
        let globals = chain(4000, |this, _| format!("@g{this} = addrspace(1) global i8 0"));
        let stores = chain(4000, |this, _| format!("store i8 %v, ptr addrspace(1) @g{this}"));
        let shared = format!("define void @f(i8 %x) {{\n%v = add nsw i8 %x, 1\n{stores}ret void }}");
        forward(&format!("{globals}{}{shared}", kernels(count, "() { call void @f(i8 0) ret void }")))
    });
    assert_limit(NAME, [10, 1000], |count| {
        let kernels = kernels(count, "(ptr addrspace(1) %p) !kernel_arg_type !0 { ret void }");
        forward(&format!("{kernels}!0 = !{{!\"{}*\"}}", "x".repeat(100_000)))
    });
}

#[test]
fn attributes_in_a_list() {
    let strings = |count| chain(count, |this, _| format!("\"key{this}\""));
    for code in ["declare void @f() STRINGS", "declare void @f() #0\nattributes #0 = { STRINGS }"] {
        assert_limit("attributes in one list", around(ATTRIBUTES), |count| {
            forward(&code.replace("STRINGS", &strings(count)))
        });
    }
    assert_limit("attributes in one list", around(ATTRIBUTES), |count| {
        forward(&format!("declare void @f() {}\nattributes #0 = {{ \"key\" }}", "#0 ".repeat(count)))
    });
}

#[test]
fn repeated_instructions_on_something_large() {
    let members = " %int".repeat(4096);
    let types = format!(
        "%long = OpTypeVector %int 4096\n%short = OpTypeVector %int 2
        %from = OpTypeStruct{members}\n%to = OpTypeStruct{members}
        %lanes = OpUndef %long\n%pair = OpUndef %short\n%members = OpUndef %from"
    );
    for operation in [
        "OpCompositeConstruct %long %lanes",
        "OpVectorShuffle %short %lanes %pair 0 1",
        "OpCopyLogical %to %members",
    ] {
        assert_limit("what the input expands to", [10, 2 * EXPANDED_PARTS / 4096], |count| {
            let body = chain(count, |this, _| format!("%v{this} = {operation}"));
            let code = format!(
                "{types}
                %signature = OpTypeFunction %int
                %function = OpFunction %int None %signature
                %entry = OpLabel
                {body}OpReturnValue %one
                OpFunctionEnd"
            );
            reverse(&assembly("OpName %from \"from\"\nOpName %to \"to\"", &code))
        });
    }
}

#[test]
fn repeated_uses_of_metadata_and_strings() {
    const NAME: &str = "what the input expands to";
    let counts = [10, 2 * EXPANDED_PARTS / 4096];
    assert_limit(NAME, counts, |count| {
        let globals =
            chain(count, |this, _| format!("@g{this} = addrspace(1) global i8 0, !spirv.Decorations !0"));
        forward(&format!("{globals}!0 = !{{{}!1}}\n!1 = !{{i32 21}}", "!1, ".repeat(4095)))
    });
    assert_limit(NAME, counts, |count| {
        let call = "call void @llvm.var.annotation.p0.p0(ptr %a, ptr @text, ptr @text, i32 0, ptr null)\n";
        forward(&format!(
            "@text = constant [4096 x i8] c\"{}\\00\", section \"llvm.metadata\"
            declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)\n{}",
            "x".repeat(4095),
            kernel(&format!("%a = alloca i8\n{}", call.repeat(count)))
        ))
    });
    assert_limit(NAME, counts, |count| {
        let slots = chain(count, |this, _| format!("%v{this} = alloca %odd"));
        forward(&format!("%odd = type {{ i7{} }}\n{}", ", i32".repeat(4095), kernel(&slots)))
    });
}

#[test]
fn growth_of_text() {
    let doubled = |depth| {
        let level = |this, last| {
            format!(
                "%t{this} = OpTypeStruct %t{last} %t{last}\n%c{this} = OpConstantComposite %t{this} %c{last} %c{last}"
            )
        };
        let (levels, variable) =
            (chain(depth, level), variable(&format!("%t{depth}"), &format!("%c{depth}")));
        assembly(
            "",
            &format!("%t0 = OpTypeStruct %int\n%c0 = OpConstantComposite %t0 %one\n{levels}{variable}"),
        )
    };
    let as_text = ToLlvm::new().format(LlvmFormat::Text);
    assert_limit("the size of the LLVM text", [10, 40], |depth| llspv::to_llvm(&doubled(depth), &as_text));
    reverse(&doubled(40)).unwrap();
}

#[test]
fn decorations_through_groups() {
    let side = GROUP_DECORATIONS.isqrt();
    assert_limit("decorations that groups apply", [side, 2 * side], |count| {
        let (decorations, targets) =
            ("OpDecorate %group Volatile\n".repeat(count), " %variable".repeat(count));
        let annotations = format!("{decorations}%group = OpDecorationGroup\nOpGroupDecorate %group{targets}");
        reverse(&assembly(&annotations, &variable("%int", "")))
    });
}

#[test]
fn parts_of_a_logical_copy() {
    assert_limit("OpCopyLogical", around(COPIED_PARTS), |count| {
        let members = " %int".repeat(count);
        let code = format!(
            "%from = OpTypeStruct{members}
            %to = OpTypeStruct{members}
            %signature = OpTypeFunction %to %from
            %function = OpFunction %to None %signature
            %original = OpFunctionParameter %from
            %entry = OpLabel
            %copy = OpCopyLogical %to %original
            OpReturnValue %copy
            OpFunctionEnd"
        );
        reverse(&assembly("OpName %from \"from\"\nOpName %to \"to\"", &code))
    });
}
