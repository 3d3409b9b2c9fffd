//! Declares module-level variables, and gives them their initialisers.

use llspv_grammar::{BuiltIn, Decoration, Instruction, LinkageType, Opcode, OperandKind, StorageClass};
use llspv_ir::{AddressSpace, Error, GlobalKind, Linkage, Pos, Result, Symbol, Type};

use super::decorations::alignment;
use super::ids::Def;
use super::{Held, Lifter, leading};

impl<'w> Lifter<'w> {
    pub(super) fn declare_variable(&mut self, instruction: &Instruction<'w>) -> Result<Def> {
        let id = instruction.result;
        let pointer = self.type_at(instruction.result_type)?;
        let ([class], rest) = leading(instruction)?;
        let (ty, initializer) = match (instruction.opcode, rest) {
            (Opcode::UntypedVariableKHR, [ty, initializer @ ..]) => {
                (Some(self.stored_type_at(*ty)?), initializer.first())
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
        let name = self.unreserved(name);
        let mut held = self.built_in(id, name)?.map(Held::BuiltIn);
        if let Some(&initializer) = initializer {
            let is_constant =
                space == AddressSpace::CONSTANT || self.source.decoration(id, Decoration::Constant).is_some();
            // In LLVM a sampler comes from a call, which no initialiser can hold.
            if let Def::Const(value) = self.source.ids.get(initializer)
                && self.tables.with_samplers.contains(&value)
            {
                held = Some(if is_constant { Held::Computed(value) } else { Held::Initial(value) });
            } else if space == AddressSpace::CONSTANT
                && linkage.is_local()
                && self.keeps_spec_constants
                && let Def::Computed(_) = self.resolve(initializer)?
            {
                held = Some(Held::Computed(self.constituent(initializer)?));
            }
        }
        if let Some(held) = held {
            let global = self.module.add_global(name, ty, AddressSpace::PRIVATE);
            self.module.globals[global].removed = true;
            let address = self.module.globals[global].address();
            self.source.replaced.insert(address, held);
            self.source.computed.insert(address);
            if let Held::Computed(value) | Held::Initial(value) = held {
                if !self.module.types.agree(self.module.constant(value).ty, ty) {
                    return Err(Error::invalid("a variable's initialiser is not of its type"));
                }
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
            && !ty.is_handle()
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
            let def = match self.resolve(id)? {
                Def::Const(_) => Def::Const(self.constituent(id)?),
                def => def,
            };
            self.module.globals[global].initializer = Some(match def {
                // One that came first would have taken the variable's place.
                Def::Const(constant) if self.tables.with_samplers.contains(&constant) => {
                    let message = format!("the initialiser %{id} is defined after its variable");
                    return Err(Error::invalid(message).at(pos));
                }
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
}
