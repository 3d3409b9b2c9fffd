//! Declares functions, with their attributes and those of their parameters.

use llspv_grammar::{Decoration, FunctionControl, Instruction, Opcode, OperandKind};
use llspv_ir::{
    Attributes, Attrs, Const, Decorated, Error, FuncId, FunctionFlags, IdMap, Linkage, Module, Pos, Result,
    Symbol, Type, Types, ValueAttributes, ValueFlags,
};
use smallvec::SmallVec;

use super::decorations::{alignment, is_unused_hint};
use super::ids::Def;
use super::scan::{FunctionOutline, Outline};
use super::{Lifter, exactly};

impl<'w> Lifter<'w> {
    pub(super) fn declare_function(&mut self, instruction: &Instruction<'w>) -> Result<Const> {
        if let Some(&wrapped) = self.tables.symbols.wrapped.get(&instruction.result) {
            return self.constant_at(wrapped);
        }
        let [control, type_id] = exactly(instruction)?;
        let (ty, result) = (self.type_at(type_id)?, self.type_at(instruction.result_type)?);
        let signature =
            self.module.types.as_signature(ty).filter(|signature| signature.result == result).cloned();
        let signature =
            signature.ok_or_else(|| Def::Type(ty).misused(type_id, "a function type with this result"))?;
        let mut rest = self
            .source
            .instructions_at(instruction.offset)
            .skip(1)
            .filter(|it| !is_filler(it.opcode))
            .peekable();
        let parameters: SmallVec<[_; 8]> =
            std::iter::from_fn(|| rest.next_if(|it| it.opcode == Opcode::FunctionParameter)).collect();
        let has_body = rest.next().is_some_and(|next| next.opcode != Opcode::FunctionEnd);
        if parameters.len() != signature.params.len() {
            return Err(Error::invalid("a function's parameters differ in number from those of its type"));
        }

        let (mut name, mut linkage) = self.name_and_linkage(instruction.result)?;
        let kernel_name = self.tables.symbols.kernel_names.get(&instruction.result).copied();
        if kernel_name.is_some() || !has_body {
            (name, linkage) = (kernel_name.unwrap_or(name), Linkage::External);
        }
        if has_body && !linkage.is_local() && self.module.strings[name].starts_with(b"llvm.") {
            let name = &self.module.strings[name];
            return Err(Error::unsupported(format_args!("LLVM keeps the name {name:?} for an intrinsic")));
        }
        if kernel_name.is_some() && result != Type::VOID {
            return Err(Error::invalid("an entry point returns a value"));
        }
        let mut attributes = Attributes { function: self.function_flags(control)?, ..Attributes::default() };
        let (mut decorations, mut param_decorations) = (Vec::new(), Vec::new());
        attributes.result = self.value_attributes(instruction.result, result, |it| decorations.push(it))?;
        attributes.result.flags &= ValueFlags::EXTENDED | ValueFlags::NO_ALIAS;
        attributes.result.pointee = None;
        for ((index, parameter), &ty) in (0..).zip(&parameters).zip(&signature.params) {
            if self.type_at(parameter.result_type)? != ty {
                return Err(Error::invalid("a parameter's type is not the function type's")
                    .at(Pos::new(parameter.offset)));
            }
            attributes
                .params
                .push(self.value_attributes(parameter.result, ty, |it| param_decorations.push((index, it)))?);
        }
        let may_return_struct = result == Type::VOID && kernel_name.is_none();
        settle_passing(&self.module, &mut attributes, may_return_struct)?;

        // An import is the same function as an export or another import of its name.
        let earlier =
            self.tables.symbols.external.get(name).filter(|_| !linkage.is_local() && name != Symbol::EMPTY);
        let id = match earlier.and_then(|address| self.module.as_function(address)) {
            Some(earlier) if !has_body => return Ok(self.module.functions[earlier].address()),
            Some(earlier) => {
                self.module.retype_function(earlier, ty, self.module.function_space(earlier));
                earlier
            }
            None => {
                let id = self.module.add_function(name, ty, llspv_ir::Attrs::NONE);
                if !linkage.is_local() {
                    self.claim_name(name, self.module.functions[id].address())?;
                }
                id
            }
        };
        let attributes = self.module.intern_attributes(attributes);
        let is_intrinsic = !has_body && self.module.strings[name].starts_with(b"llvm.");
        let function = &mut self.module.functions[id];
        (function.linkage, function.attributes, function.pos) =
            (linkage, attributes, Pos::new(instruction.offset));
        (function.decorations, function.param_decorations) = (decorations, param_decorations);
        if is_intrinsic {
            function.convention = llspv_ir::CallingConvention::C;
        }
        Ok(function.address())
    }

    /// Pairs each body with its function. A wrapper has none, since the function that it calls replaces it.
    pub(super) fn functions_to_define<'o>(
        &mut self,
        outline: &'o Outline,
    ) -> Result<Vec<(FuncId, &'o FunctionOutline)>> {
        let (mut functions, mut defined) = (Vec::with_capacity(outline.functions.len()), IdMap::default());
        for function in &outline.functions {
            if function.blocks > 0 && !self.tables.symbols.wrapped.contains_key(&function.id) {
                let id = self.function_id(function.id)?;
                if defined.insert(id, ()).is_some() {
                    let message = format!("two functions are named {:?}", self.module.function_name(id));
                    return Err(Error::invalid(message).at(Pos::new(function.start)));
                }
                functions.push((id, function));
            }
        }
        Ok(functions)
    }

    fn function_flags(&mut self, control: u32) -> Result<FunctionFlags> {
        self.source.environment.admit_enumerant(OperandKind::FunctionControl, control)?;
        let control = FunctionControl::from_bits_retain(control);
        // Any function may reach a barrier, and LLVM must not then move calls of it across control flow.
        let mut flags = FunctionFlags::NO_UNWIND | FunctionFlags::CONVERGENT;
        flags.set(FunctionFlags::OPT_NONE, control.contains(FunctionControl::OPT_NONE_EXT));
        if control.intersects(FunctionControl::DONT_INLINE | FunctionControl::OPT_NONE_EXT) {
            flags |= FunctionFlags::NO_INLINE;
        } else if control.contains(FunctionControl::INLINE) {
            flags |= FunctionFlags::ALWAYS_INLINE;
        }
        if control.contains(FunctionControl::CONST) {
            flags |= FunctionFlags::READ_NONE;
        } else if control.contains(FunctionControl::PURE) {
            flags |= FunctionFlags::READ_ONLY;
        }
        Ok(flags)
    }

    /// The attributes of a parameter or result. Decorations that are no attribute go to `keep`.
    fn value_attributes(
        &mut self,
        id: u32,
        ty: Type,
        mut keep: impl FnMut(Decorated),
    ) -> Result<ValueAttributes> {
        let mut attributes = ValueAttributes::default();
        if self.source.ids.latest_decoration(id).is_none() {
            return Ok(attributes);
        }
        for decoration in self.decorations_of(id)? {
            match decoration.kind {
                Decoration::FuncParamAttr if let Some(flag) = ValueFlags::from_spirv(decoration.word()?) => {
                    attributes.flags |= flag
                }
                Decoration::Alignment | Decoration::AlignmentId => {
                    attributes.align = Some(alignment(self.source.number(&self.module, &decoration)?)?);
                }
                Decoration::LinkageAttributes => {}
                kind if is_unused_hint(kind) => {}
                _ => keep(self.source.decorated(&self.module, &decoration)?),
            }
        }
        Ok(fitted(&self.module.types, attributes, ty))
    }
}

/// Whether an instruction may stand anywhere, and computes nothing.
pub fn is_filler(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Nop | Opcode::Line | Opcode::NoLine)
}

/// A call's attributes, with the one that an `ArgumentAttributeINTEL` gives an argument, if it fits its type.
pub fn with_argument_attribute(
    module: &Module,
    (attrs, result): (Attrs, Type),
    (index, ty): (usize, Type),
    word: u32,
) -> Result<Attrs> {
    let Some(flags) = ValueFlags::from_spirv(word) else { return Ok(attrs) };
    let mut attributes = module.attributes(attrs).clone();
    let argument = attributes.param_mut(index);
    *argument = fitted(&module.types, ValueAttributes { flags: argument.flags | flags, ..*argument }, ty);
    settle_passing(module, &mut attributes, result == Type::VOID)?;
    Ok(module.intern_attributes(attributes))
}

/// Holds `byval` and `sret` to LLVM's rules. `sret` only describes a pointer, so it goes where LLVM has no place
/// for it: beside a result, after the second parameter or a second time.
fn settle_passing(module: &Module, attributes: &mut Attributes, mut may_return_struct: bool) -> Result<()> {
    /// What LLVM can copy for a call.
    const LARGEST: u64 = u32::MAX as u64;
    for (index, param) in attributes.params.iter_mut().enumerate() {
        let Some(pointee) = param.pointee else { continue };
        let is_sized = module.has_size(pointee);
        let can_be_passed = is_sized && module.size_of(pointee) <= LARGEST;
        if param.flags.contains(ValueFlags::BY_VALUE) {
            if !can_be_passed {
                return Err(Error::invalid(format_args!(
                    "`{}` cannot be passed by value",
                    module.show(pointee)
                )));
            }
            param.flags -= ValueFlags::STRUCT_RETURN;
        } else if !(can_be_passed && index < 2 && std::mem::take(&mut may_return_struct)) {
            (param.flags, param.pointee) = (param.flags - ValueFlags::STRUCT_RETURN, None);
        }
    }
    Ok(())
}

/// LLVM refuses an attribute on a type that it means nothing for, such as `nocapture` on an image.
fn fitted(types: &Types, mut attributes: ValueAttributes, ty: Type) -> ValueAttributes {
    let Some(pointee) = types.pointee(ty) else {
        let flags = Some(attributes.flags & ValueFlags::EXTENDED)
            .filter(|&flags| ty.is_scalar_int() && flags != ValueFlags::EXTENDED);
        return ValueAttributes { flags: flags.unwrap_or_default(), ..ValueAttributes::default() };
    };
    attributes.flags -= ValueFlags::EXTENDED;
    if attributes.flags.contains(ValueFlags::READ_NONE) {
        attributes.flags -= ValueFlags::READ_ONLY;
    }
    attributes.pointee = attributes.flags.intersects(ValueFlags::TYPED).then_some(pointee);
    attributes
}
