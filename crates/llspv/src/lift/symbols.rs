//! Declares functions and module-level variables, with their names, linkage and attributes.

use llspv_ir::{
    AddressSpace, Attributes, Const, Decorated, Error, FuncId, FunctionFlags, GlobalKind, Linkage, Pos,
    Result, Symbol, Type, ValueAttributes, ValueFlags,
};
use llspv_spirv::{
    BuiltIn, Decoration, FunctionControl, FunctionParameterAttribute, Instruction, LinkageType, Opcode,
    OperandKind, StorageClass,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::decorations::{RawDecoration, alignment, is_mere_promise};
use super::ids::Def;
use super::scan::{FunctionOutline, Outline};
use super::{Held, Lifter, exactly, leading, string};

#[derive(Default)]
pub struct Symbols {
    /// The address behind each name that other modules see.
    external: FxHashMap<Symbol, Const>,
    /// The name of each function that is an entry point, by its id.
    pub kernel_names: FxHashMap<u32, Symbol>,
    /// For an entry point that only calls a function of its own name, the id of that function.
    pub wrapped: FxHashMap<u32, u32>,
}

impl<'w> Lifter<'w> {
    /// The name and linkage type in an id's `LinkageAttributes`.
    pub(super) fn linkage_attributes(&self, id: u32) -> Result<Option<(Symbol, LinkageType)>> {
        let Some(decoration) = self.source.decoration(id, Decoration::LinkageAttributes) else {
            return Ok(None);
        };
        let (name, rest) = string(&self.module, decoration.operands)?;
        let linkage = rest.first().and_then(|&word| LinkageType::from_word(word));
        Ok(Some((
            name,
            linkage.ok_or_else(|| Error::invalid(format_args!("%{id} has an unknown linkage type")))?,
        )))
    }

    /// The name by linkage or else by `OpName`.
    pub(super) fn name_and_linkage(&self, id: u32) -> Result<(Symbol, Linkage)> {
        Ok(match self.linkage_attributes(id)? {
            Some((name, LinkageType::Export | LinkageType::Import)) => (name, Linkage::External),
            Some((name, LinkageType::LinkOnceODR)) => (name, Linkage::LinkOnceOdr),
            Some((name, LinkageType::WeakAMD)) => (name, Linkage::Weak),
            None => (
                self.source.name(id).map_or(Symbol::EMPTY, |name| self.module.strings.intern(name)),
                Linkage::Internal,
            ),
        })
    }

    /// Reserves a name that other modules see.
    pub(super) fn claim_name(&mut self, name: Symbol, address: Const) -> Result<()> {
        match self.tables.symbols.external.insert(name, address) {
            Some(_) if name != Symbol::EMPTY => {
                Err(Error::invalid(format_args!("two symbols are named {:?}", &self.module.strings[name])))
            }
            _ => Ok(()),
        }
    }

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
        let parameters: Vec<_> =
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
        let mut attributes = Attributes { function: self.function_flags(control)?, ..Attributes::default() };
        let (mut decorations, mut param_decorations) = (Vec::new(), Vec::new());
        attributes.result = self.value_attributes(instruction.result, result, |it| decorations.push(it))?;
        attributes.result.flags &= ValueFlags::ZERO_EXTEND | ValueFlags::SIGN_EXTEND | ValueFlags::NO_ALIAS;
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

        // An import is the same function as an export or another import of its name.
        let earlier =
            self.tables.symbols.external.get(&name).filter(|_| !linkage.is_local() && name != Symbol::EMPTY);
        let id = match earlier.and_then(|&address| self.module.as_function(address)) {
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
        let (mut functions, mut defined) = (Vec::new(), FxHashSet::default());
        for function in &outline.functions {
            if function.has_body && !self.tables.symbols.wrapped.contains_key(&function.id) {
                let id = self.function_id(function.id)?;
                if !defined.insert(id) {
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
        for decoration in self.decorations_of(id)? {
            match decoration.kind {
                Decoration::FuncParamAttr if let Some(flag) = parameter_flag(&decoration) => {
                    attributes.flags |= flag
                }
                Decoration::Alignment | Decoration::AlignmentId => {
                    attributes.align = Some(alignment(self.source.number(&self.module, &decoration)?)?);
                }
                Decoration::MaxByteOffset | Decoration::MaxByteOffsetId => {
                    attributes.dereferenceable = self.source.number(&self.module, &decoration)?;
                }
                Decoration::LinkageAttributes => {}
                kind if is_mere_promise(kind) => {}
                _ => keep(self.source.decorated(&self.module, &decoration)?),
            }
        }
        // LLVM refuses an attribute on a type that it means nothing for, such as `nocapture` on an image.
        let (types, extensions) = (&self.module.types, ValueFlags::ZERO_EXTEND | ValueFlags::SIGN_EXTEND);
        let Some(pointee) = types.pointee(ty) else {
            let is_integer = types.int_bits(ty).is_some() && types.lanes(ty).is_none();
            let flags =
                Some(attributes.flags & extensions).filter(|&flags| is_integer && flags != extensions);
            return Ok(ValueAttributes { flags: flags.unwrap_or_default(), ..ValueAttributes::default() });
        };
        attributes.flags -= extensions;
        if attributes.flags.contains(ValueFlags::READ_NONE) {
            attributes.flags -= ValueFlags::READ_ONLY;
        }
        attributes.pointee = attributes.flags.intersects(ValueFlags::TYPED).then_some(pointee);
        Ok(attributes)
    }

    pub(super) fn declare_variable(&mut self, instruction: &Instruction<'w>) -> Result<Def> {
        let id = instruction.result;
        let pointer = self.type_at(instruction.result_type)?;
        let ([class], rest) = leading(instruction)?;
        let (ty, initializer) = match (instruction.opcode, rest) {
            (Opcode::UntypedVariableKHR, [ty, initializer @ ..]) => {
                (Some(self.data_type_at(*ty)?), initializer.first())
            }
            (_, initializer) => (self.module.types.pointee(pointer), initializer.first()),
        };
        let space = self.address_space(class)?;
        let ty = ty.filter(|&ty| {
            self.module.types.space(pointer) == Some(space) && self.module.types.as_signature(ty).is_none()
        });
        let ty = ty.ok_or_else(|| {
            Error::invalid("a variable's type is not a pointer to data in its storage class")
        })?;
        let (name, mut linkage) = self.name_and_linkage(id)?;
        let mut held = self.built_in(id, name)?.map(Held::BuiltIn);
        if let Some(&initializer) =
            initializer.filter(|_| space == AddressSpace::CONSTANT && linkage.is_local())
            && self.keeps_spec_constants
            && let Def::Computed(value) = self.resolve(initializer)?
        {
            held = Some(Held::Computed(value));
        }
        if let Some(held) = held {
            let global = self.module.add_global(name, ty, AddressSpace::PRIVATE);
            self.module.globals[global].removed = true;
            let address = self.module.globals[global].address();
            self.source.replaced.insert(address, held);
            self.source.computed.insert(address);
            if let Held::Computed(value) = held {
                self.tables.constant_depths.record(address, [value].into_iter(), "a constant")?;
            }
            return Ok(Def::Computed(address));
        }

        let is_import = matches!(self.linkage_attributes(id)?, Some((_, LinkageType::Import)));
        let (mut is_constant, mut align, mut decorations) =
            (space == AddressSpace::CONSTANT, None, Vec::new());
        for decoration in self.decorations_of(id)? {
            match decoration.kind {
                Decoration::Constant => is_constant = true,
                Decoration::Alignment | Decoration::AlignmentId => {
                    align = Some(alignment(self.source.number(&self.module, &decoration)?)?);
                }
                Decoration::LinkageAttributes => {}
                _ => decorations.push(self.source.decorated(&self.module, &decoration)?),
            }
        }
        // Without an initialiser, a variable of the whole program starts as zero, and others may define it too.
        let is_local_memory = class == StorageClass::Workgroup as u32;
        let default = if is_local_memory { self.module.undef(ty) } else { self.module.null(ty) };
        if linkage == Linkage::External
            && !is_import
            && initializer.is_none()
            && !is_constant
            && !is_local_memory
        {
            linkage = Linkage::Common;
        }
        let global_id = self.module.add_global(name, ty, space);
        let global = &mut self.module.globals[global_id];
        global.kind = if is_constant { GlobalKind::Constant } else { GlobalKind::Variable };
        (global.linkage, global.align, global.decorations) = (linkage, align, decorations);
        (global.initializer, global.pos) = ((!is_import).then_some(default), Pos::new(instruction.offset));
        global.unnamed_addr =
            is_constant && linkage.is_local() && self.module.types.member(ty, 0) == Some(Type::I8);
        let address = global.address();
        self.tables.initializers.extend(initializer.map(|&initializer| (global_id, initializer)));
        if !linkage.is_local() {
            self.claim_name(name, address)?;
        }
        Ok(Def::Const(address))
    }

    /// Old producers leave the decoration out, and give only the conventional name.
    fn built_in(&mut self, id: u32, name: Symbol) -> Result<Option<BuiltIn>> {
        let Some(decoration) = self.source.decoration(id, Decoration::BuiltIn) else {
            let name = str::from_utf8(&self.module.strings[name]).unwrap_or_default();
            return Ok(name.strip_prefix("__spirv_BuiltIn").and_then(BuiltIn::from_name));
        };
        let word = decoration.word()?;
        BuiltIn::from_word(word)
            .map(Some)
            .ok_or_else(|| self.source.environment.unknown(OperandKind::BuiltIn, word))
    }

    pub(super) fn initialize_globals(&mut self) -> Result<()> {
        for (global, id) in std::mem::take(&mut self.tables.initializers) {
            let pos = self.module.globals[global].pos;
            self.module.globals[global].initializer = Some(match self.resolve(id)? {
                Def::Const(constant)
                    if self
                        .module
                        .types
                        .agree(self.module.constant(constant).ty, self.module.globals[global].ty()) =>
                {
                    constant
                }
                Def::Computed(_) => {
                    let message =
                        format!("the initialiser %{id} needs an operation that LLVM has no constant form of");
                    return Err(Error::unsupported(message).at(pos));
                }
                def => return Err(def.misused(id, "a constant of the variable's type").at(pos)),
            });
        }
        Ok(())
    }

    /// `OpName` means nothing and may repeat, but LLVM links by name: so a local symbol yields to any other.
    pub(super) fn name_local_symbols(&mut self) {
        let module = &mut self.module;
        let mut taken: FxHashSet<Symbol> = self.tables.symbols.external.keys().copied().collect();
        let mut suffix = 0;
        let mut make_unique = |name: &mut Symbol| {
            let prefix: &[u8] = if module.strings[*name].starts_with(b"llvm.") { b"spirv." } else { b"" };
            let stem = [prefix, &module.strings[*name]].concat();
            *name = module.strings.intern(&stem);
            while *name != Symbol::EMPTY && !taken.insert(*name) {
                suffix += 1;
                *name = module.strings.intern([&stem, format!(".{suffix}").as_bytes()].concat());
            }
        };
        for id in module.functions.ids() {
            if module.functions[id].linkage.is_local() {
                make_unique(&mut module.functions[id].name);
            }
        }
        for id in module.globals.ids() {
            if module.globals[id].linkage.is_local() {
                make_unique(&mut module.globals[id].name);
            }
        }
    }
}

/// Whether an instruction may stand anywhere, and computes nothing.
pub fn is_filler(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Nop | Opcode::Line | Opcode::NoLine)
}

fn parameter_flag(decoration: &RawDecoration) -> Option<ValueFlags> {
    use FunctionParameterAttribute::*;
    Some(match FunctionParameterAttribute::from_word(decoration.word().ok()?)? {
        Zext => ValueFlags::ZERO_EXTEND,
        Sext => ValueFlags::SIGN_EXTEND,
        ByVal => ValueFlags::BY_VALUE,
        Sret => ValueFlags::STRUCT_RETURN,
        NoAlias => ValueFlags::NO_ALIAS,
        NoCapture => ValueFlags::NO_CAPTURE,
        NoWrite => ValueFlags::READ_ONLY,
        NoReadWrite => ValueFlags::READ_NONE,
        RuntimeAlignedALTERA => return None,
    })
}
