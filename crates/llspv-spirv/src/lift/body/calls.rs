//! Calls, and the instructions that stay builtins, whose operands the grammar explains.

use llspv_grammar::{
    Category, Class, ExtInstSet, Instruction, Opcode, OpenClStd, OperandKind, walk_operands,
};
use llspv_ir::{
    Attrs, CallingConvention, ConstKind, Error, Flags, FuncId, Inst, Intrinsic, Op, Operands, Result, Type,
    Value,
};
use smallvec::SmallVec;

use super::BodyLifter;
use crate::assembly::check_constraints;
use crate::lift::functions::with_argument_attribute;
use crate::lift::ids::{Def, Set};
use crate::lift::{leading, string, word_error};

impl BodyLifter<'_, '_> {
    pub(super) fn call(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let ([callee], _) = leading(instruction)?;
        let (mut list, module) = (std::mem::take(&mut self.scratch.operands), self.b.module);
        list.clear();
        for &id in instruction.operands {
            list.push(self.address(id)?);
        }
        let operands = &list[..];
        let function = operands[0].as_const().and_then(|address| module.as_function(address));
        // A pointer may have been cast to any type of function.
        if let Some(function) = function.filter(|_| instruction.opcode != Opcode::FunctionPointerCallINTEL) {
            self.check_call(function, ty, &operands[1..])?;
        }
        if let Some(ConstKind::InlineAsm(assembly)) =
            operands[0].as_const().map(|it| &module.constant(it).kind)
        {
            // LLVM takes the assembly's type from each call.
            let parameters = Vec::from_iter(operands[1..].iter().map(|&it| self.b.type_of(it)));
            let signature = module.types.function(ty, &parameters, false);
            check_constraints(&module.types, signature, &module.strings[assembly.constraints])?;
        }
        let (convention, attributes) = match (function.map(|id| &module.functions[id]), instruction.opcode) {
            (Some(function), _) => (function.convention, function.attributes),
            (None, Opcode::FunctionPointerCallINTEL) => (CallingConvention::Function, Attrs::NONE),
            (None, Opcode::AsmCallINTEL) => (CallingConvention::C, Attrs::NONE),
            (None, _) => return Err(self.source.ids.get(callee).misused(callee, "a function")),
        };
        let call = self.b.add(Op::Call { convention, attributes }, Flags::empty(), ty, operands);
        self.scratch.operands = list;
        Ok(call.into())
    }

    /// Imports of one name are one function here, so pointers and structs need not be of the very same type.
    fn check_call(&self, callee: FuncId, result: Type, arguments: &[Value]) -> Result<()> {
        let (module, signature) = (self.b.module, self.b.module.signature(callee));
        let fits = |declared: Type, actual: Type| {
            let both = |is: fn(Type) -> bool| is(declared) && is(actual);
            declared == actual
                || both(Type::is_struct)
                || (both(Type::has_pointers) && !declared.is_vector() && !actual.is_vector())
        };
        let mut pairs = signature.params.iter().zip(arguments);
        if signature.params.len() == arguments.len()
            && fits(signature.result, result)
            && pairs.all(|(&param, &argument)| fits(param, self.b.type_of(argument)))
        {
            return Ok(());
        }
        Err(Error::invalid(format_args!(
            "a call does not fit the type of {:?}",
            module.function_name(callee)
        )))
    }

    /// Takes the operands of `ArgumentAttributeINTEL`: an argument's number, and its attribute.
    pub(super) fn attribute_argument(&mut self, call: Inst, words: &[u32]) -> Result<()> {
        let misplaced = || Error::invalid("ArgumentAttributeINTEL names no argument of a call");
        let (Op::Call { convention, attributes }, &[index, word]) = (self.b.body[call].op, words) else {
            return Err(misplaced());
        };
        let argument = *self.b.body.operands(call)[1..].get(index as usize).ok_or_else(misplaced)?;
        let ty = self.b.type_of(argument);
        let old = (attributes, self.b.body[call].ty);
        let attributes = with_argument_attribute(self.b.module, old, (index as usize, ty), word)?;
        self.b.body[call].op = Op::Call { convention, attributes };
        Ok(())
    }

    pub(super) fn is_non_semantic(&self, instruction: &Instruction) -> bool {
        let set = instruction.operands.first().map(|&set| self.source.ids.get(set));
        matches!(set, Some(Def::Set(Set::Debug(_) | Set::AuxData | Set::NonSemantic)))
    }

    pub(super) fn opencl(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let ([set, number], words) = leading(instruction)?;
        match self.source.ids.get(set) {
            Def::Set(Set::OpenCl) => {}
            def => return Err(def.misused(set, "an extended instruction set")),
        }
        let function = OpenClStd::from_word(number);
        let function =
            function.ok_or_else(|| Error::invalid(format_args!("OpenCL.std has no instruction {number}")))?;
        let grammar = function.operands();
        if function != OpenClStd::Printf && words.len() != grammar.len() {
            let message = format!("{function} has {} operands where it takes {}", words.len(), grammar.len());
            return Err(Error::invalid(message));
        }
        let mut operands = match function.takes_just_ids(words.len()) {
            true => self.value_list(words)?,
            false => self.grammar_operands(instruction, Some(ExtInstSet::OpenClStd))?,
        };
        if self.source.environment.has_untyped_pointers {
            let pointee = self.opencl_pointee(function, ty, &operands);
            self.type_pointers(&mut operands, pointee);
        }
        Ok(self.b.opencl(function, ty, &operands))
    }

    pub(super) fn builtin(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        use Class::*;
        let opcode = instruction.opcode;
        self.scratch.environment.admit(opcode)?;
        if matches!(
            opcode.class(),
            Debug | Annotation | Extension | ModeSetting | TypeDeclaration | ConstantCreation
        ) || opcode.has_result() != opcode.has_result_type()
        {
            return Err(Error::invalid(format_args!("{opcode} is inside a function")));
        }
        if opcode.class() == Arithmetic
            && instruction.operands.iter().take(3).any(|id| self.source.small_floats.contains_key(id))
        {
            return Err(Error::unsupported(format_args!(
                "{opcode} on floats of 8 bits or fewer has no form in LLVM"
            )));
        }
        let mut operands = self.grammar_operands(instruction, None)?;
        if opcode == Opcode::AssumeTrueKHR {
            return Ok(self.b.intrinsic(Intrinsic::Assume, ty, &operands));
        }
        if self.source.environment.has_untyped_pointers {
            let pointee = self.builtin_pointee(opcode, ty, &operands);
            self.type_pointers(&mut operands, pointee);
        }
        Ok(self.b.spirv(opcode, ty, &operands))
    }

    /// Literals become constants, and a type stands as its null value.
    fn grammar_operands(&mut self, instruction: &Instruction, set: Option<ExtInstSet>) -> Result<Operands> {
        let mut found: SmallVec<[_; 12]> = SmallVec::new();
        let unexplained = walk_operands(instruction, 1, set, |kind, words| found.push((kind, words)))
            .map_err(word_error)?;
        if !unexplained.is_empty() {
            return Err(Error::invalid(format_args!("{} has too many operands", instruction.opcode)));
        }
        let module = self.b.module;
        let mut operands = Operands::new();
        // An extended instruction opens with its set and number.
        for (kind, words) in found.into_iter().skip(if set.is_some() { 2 } else { 0 }) {
            operands.push(match (kind, kind.category()) {
                (_, Category::Id) => match self.source.ids.get(words[0]) {
                    Def::Type(ty) if instruction.opcode == Opcode::CooperativeMatrixLengthKHR => {
                        self.b.null(ty)
                    }
                    _ => self.value(words[0])?,
                },
                (OperandKind::LiteralString, _) => {
                    let node = module.metadata.push(llspv_ir::Metadata::String(string(module, words)?.0));
                    module.metadata_constant(node).into()
                }
                _ => self.b.i32(words[0]),
            });
        }
        Ok(operands)
    }

    /// A builtin is mangled with a pointee, which an untyped pointer leaves to the instruction to imply.
    fn type_pointers(&mut self, operands: &mut Operands, pointee: Option<Type>) {
        let types = &self.b.module.types;
        let pointer = operands.iter_mut().find(|operand| types.is_pointer(self.b.type_of(**operand)));
        if let (Some(pointer), Some(pointee)) = (pointer, pointee) {
            *pointer = self.b.point_to(*pointer, pointee);
        }
    }

    fn opencl_pointee(&self, function: OpenClStd, result: Type, operands: &[Value]) -> Option<Type> {
        use OpenClStd::*;
        let types = &self.b.module.types;
        match function {
            Fract | Modf | Sincos => Some(result),
            Frexp | LgammaR | Remquo => Some(types.shaped_like(result, Type::I32)),
            Vloadn => Some(types.scalar(result)),
            Vstoren => Some(types.scalar(self.b.type_of(*operands.first()?))),
            Printf | Prefetch => Some(Type::I8),
            _ => function.name().contains("_half").then_some(Type::HALF),
        }
    }

    fn builtin_pointee(&self, opcode: Opcode, result: Type, operands: &[Value]) -> Option<Type> {
        let types = &self.b.module.types;
        let last = self.b.type_of(*operands.last()?);
        match opcode {
            Opcode::AtomicFlagTestAndSet | Opcode::AtomicFlagClear => Some(Type::I32),
            Opcode::AtomicStore => Some(last),
            Opcode::SubgroupBlockReadINTEL => Some(types.scalar(result)),
            Opcode::SubgroupBlockWriteINTEL => Some(types.scalar(last)),
            _ => (opcode.class() == Class::Atomic).then_some(result),
        }
    }
}
