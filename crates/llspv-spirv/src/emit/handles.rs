//! Declares target types. `target("spirv.X", …)` is `OpTypeX`, and its parameters are that instruction's operands.

use llspv_grammar::{AccessQualifier, Capability, Category, Class, Dim, Opcode, Quantifier, Scope};
use llspv_ir::{Error, FloatKind, Module, Result, TargetType, Type};

use super::linker::{Id, Linker};
use super::word::{Word, Words};

impl Linker<'_> {
    pub fn handle(&mut self, target: &TargetType) -> Result<Id> {
        let module = self.module;
        let name = module.strings[target.name].to_string();
        let unknown = || {
            Error::unsupported(format_args!(
                "`target(\"{name}\", …)` is no SPIR-V type with these parameters"
            ))
        };
        let opcode =
            name.strip_prefix("spirv.").and_then(|short| Opcode::from_name(&format!("OpType{short}")));
        let opcode = opcode.filter(|&opcode| is_sound(module, opcode, target)).ok_or_else(unknown)?;
        if matches!(opcode, Opcode::TypeSampledImage | Opcode::TypeVmeImageINTEL) {
            let image =
                module.types.target(module.strings.intern("spirv.Image"), &target.types, &target.ints);
            return self.unique(opcode, &[Word::Type(image)]);
        }
        let mut words = operand_words(module, opcode, target).ok_or_else(unknown)?;
        words.extend(capability_by_parameters(module, opcode, target).map(Word::Needs));
        self.unique(opcode, &words)
    }
}

/// `None` if the parameters are not what the grammar asks for.
fn operand_words(module: &Module, opcode: Opcode, target: &TargetType) -> Option<Words> {
    let (mut types, mut ints) = (target.types.iter(), target.ints.iter().copied());
    let mut words = Words::new();
    for operand in opcode.operands() {
        let word = match (operand.kind.category(), types.next()) {
            (Category::Id, Some(&ty)) => Some(Word::Type(ty)),
            (Category::Id, None) => ints.next().map(|value| Word::Const(module.i32(value))),
            (_, Some(_)) => return None,
            (category, None) => match ints.next() {
                Some(value) if category == Category::Value && operand.kind.enumerant(value).is_none() => {
                    return None;
                }
                value => value.map(|value| Word::Enumerant(operand.kind, value)),
            },
        };
        if word.is_none() && operand.quantifier == Quantifier::One {
            return None;
        }
        words.extend(word);
    }
    (types.len() + ints.len() == 0).then_some(words)
}

/// The specification's rules on each type's operands. What LLVM has a type of its own for is no handle.
fn is_sound(module: &Module, opcode: Opcode, target: &TargetType) -> bool {
    use Opcode::*;
    let is_number = |ty: Type| (ty.has_ints() || ty.has_floats()) && !ty.is_vector() && ty != Type::BOOL;
    let is_small_float =
        |ty| module.types.as_target(ty).is_some_and(|it| module.strings[it.name] == "spirv.Float");
    match (opcode, &*target.types, &*target.ints) {
        // After the dimensions come depth, arrayed, multisampled and sampled.
        (TypeImage, _, [_, _, _, 1, 2, ..]) => false,
        (TypeImage, &[texel], [_, ..=2, ..=1, ..=1, ..=2, ..]) => texel == Type::VOID || is_number(texel),
        (TypeSampledImage, _, &[dim, _, _, _, ..=1, ..]) => dim != Dim::Buffer as u32,
        (TypeCooperativeMatrixKHR, &[element], &[scope, (1..), (1..), ..=2]) => {
            (is_number(element) || is_small_float(element))
                && [Scope::Workgroup as u32, Scope::Subgroup as u32].contains(&scope)
        }
        (TypeFloat, [], [4 | 6 | 8, _]) => true,
        (TypeVector, &[element], [2..=4 | 8 | 16]) => is_small_float(element),
        (TypeImage | TypeSampledImage | TypeCooperativeMatrixKHR | TypeFloat | TypeVector, ..) => false,
        (TypeVoid | TypeBool | TypeInt | TypeMatrix | TypeArray | TypeRuntimeArray | TypeVectorIdEXT, ..) => {
            false
        }
        (TypeStruct | TypeOpaque | TypePointer | TypeUntypedPointerKHR | TypeFunction, ..) => false,
        _ => {
            opcode.has_result()
                && !opcode.has_result_type()
                && matches!(opcode.class(), Class::TypeDeclaration | Class::Other | Class::Reserved)
        }
    }
}

/// The capability that the grammar cannot state.
fn capability_by_parameters(module: &Module, opcode: Opcode, target: &TargetType) -> Option<Capability> {
    match (opcode, &*target.types) {
        (Opcode::TypeImage, _) if target.ints.get(6) == Some(&(AccessQualifier::ReadWrite as u32)) => {
            Some(Capability::ImageReadWrite)
        }
        (Opcode::TypeImage, _) => Some(Capability::ImageBasic),
        (Opcode::TypeVector, _) if target.ints[0] >= 8 => Some(Capability::Vector16),
        (Opcode::TypeCooperativeMatrixKHR, &[element]) => match module.types.float_kind(element) {
            Some(FloatKind::BFloat) => Some(Capability::BFloat16CooperativeMatrixKHR),
            _ if element.is_handle() => Some(Capability::Float8CooperativeMatrixEXT),
            _ if module.types.int_bits(element) == Some(4) => Some(Capability::Int4CooperativeMatrixINTEL),
            _ => None,
        },
        _ => None,
    }
}
