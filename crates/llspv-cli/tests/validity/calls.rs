//! Calls of `__spirv_*` and `llvm.fpbuiltin.*` functions.

use fastrand::Rng;
use llspv_grammar::{BuiltIn, Category, Opcode, OpenClStd, Operand, OperandKind, Quantifier};

use crate::types::{COMMON, ODD};
use crate::{Subject, pick, widest_target};

/// Scopes, semantics, masks and small counts.
const WORDS: [u32; 20] = [0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8, 16, 0x42, 0x104, 0x2002, 0x8000];

pub fn instructions() -> Vec<Subject> {
    let profile = widest_target();
    let subject = |opcode: Opcode| {
        Subject::new(opcode, move |random| {
            let suffix = pick(random, &["", "", "", "", "_sat", "_rtz", "_Ruint4"]);
            let name = format!("__spirv_{}{suffix}", opcode.short_name());
            call(&name, opcode.operands(), opcode.has_result(), random)
        })
    };
    Opcode::all().filter(|&opcode| profile.supports(opcode)).map(subject).collect()
}

pub fn library() -> Vec<Subject> {
    let subject = |instruction: OpenClStd| {
        Subject::new(instruction.name(), move |random| {
            let prefix = pick(random, &["__spirv_ocl_", "__spirv_ocl_", "llvm.fpbuiltin."]);
            let mut operands = instruction.operands().to_vec();
            let has_result = random.u8(..4) > 0;
            // `llvm.fpbuiltin.sincos` takes a pointer in place of its result.
            if instruction == OpenClStd::Sincos && !has_result {
                operands.push(operands[0]);
            }
            call(&format!("{prefix}{}", instruction.name()), &operands, has_result, random)
        })
    };
    (0..256).filter_map(OpenClStd::from_word).map(subject).collect()
}

pub fn variables() -> Vec<Subject> {
    let subject = |variable: BuiltIn| {
        let name = format!("BuiltIn{}", variable.name());
        Subject::new(name.clone(), move |random| {
            let ty =
                pick(random, &["i32", "i64", "<3 x i32>", "<3 x i64>", "<4 x i32>", "float", "i1", "ptr"]);
            let (declaration, read) = match random.bool() {
                true => (format!("declare {ty} @__spirv_{name}()"), format!("call {ty} @__spirv_{name}()")),
                false => (
                    format!("@__spirv_{name} = external addrspace(1) constant {ty}"),
                    format!("load {ty}, ptr addrspace(1) @__spirv_{name}"),
                ),
            };
            format!("{declaration}\ndefine spir_kernel void @user() {{\n%value = {read}\nret void\n}}")
        })
    };
    (0..7000).filter_map(BuiltIn::from_word).map(subject).collect()
}

/// A module with one call. It draws on few types, so that many calls come near to fitting.
fn call(name: &str, operands: &[Operand], has_result: bool, random: &mut Rng) -> String {
    let [first, second, third] = [(); 3].map(|()| {
        let types = if random.u8(..4) == 0 { ODD } else { COMMON };
        pick(random, types)
    });
    let few = [first, first, first, second, second, third, "i32", "i32"];
    let (mut params, mut arguments) = (Vec::new(), Vec::new());
    for operand in operands {
        let count = match operand.quantifier {
            Quantifier::One => 1,
            Quantifier::Optional => random.usize(..2),
            Quantifier::Any => random.usize(..3),
        };
        // A mask may bring operands of its own.
        let more = if operand.kind.category() == Category::Mask { random.usize(..2) } else { 0 };
        for place in 0..count + more {
            let is_word = operand.kind != OperandKind::IdRef && place < count && random.u8(..10) > 0;
            let ty = if is_word { "i32" } else { pick(random, &few) };
            let value = if ty == "i32" && (operand.kind.category() != Category::Id || random.bool()) {
                pick(random, &WORDS).to_string()
            } else if random.u8(..10) == 0 {
                pick(random, &["undef", "zeroinitializer"]).to_owned()
            } else {
                format!("%{}", params.len())
            };
            arguments.push(format!("{ty} {value}"));
            params.push(ty);
        }
    }
    let result = if has_result { pick(random, &few) } else { "void" };
    let (params, arguments) = (params.join(", "), arguments.join(", "));
    let convention = pick(random, &["spir_func", "spir_kernel"]);
    format!(
        "declare {result} @{name}({params})
        define {convention} void @user({params}) {{
          call {result} @{name}({arguments})
          ret void
        }}"
    )
}
