//! Lifts types.
//!
//! A struct is made without its members, and gets them when the module's order reaches it. So a forward pointer
//! needs no special care: it resolves to a pointer to a struct that is still opaque.

use llspv_grammar::{
    AccessQualifier, Decoration, FpEncoding, Instruction, Opcode, OperandKind, StorageClass,
};
use llspv_ir::limits::{INTEGER_WIDTH, NESTING, VECTOR_LENGTH};
use llspv_ir::{AddressSpace, Error, FloatKind, IdMap, Result, Symbol, Type, TypeKind};

use super::ids::Def;
use super::stored_bools::stored_type;
use super::{Lifter, exactly, leading, string};

/// How deeply each type or constant nests.
pub struct Depths<T>(IdMap<T, u32>);

impl<T> Default for Depths<T> {
    fn default() -> Self {
        Self(IdMap::default())
    }
}

impl<T: Into<usize>> Depths<T> {
    pub fn record(&mut self, whole: T, parts: impl Iterator<Item = T>, what: &str) -> Result<()> {
        let Some(deepest) = parts.map(|part| self.0.get(part).unwrap_or(0)).max() else { return Ok(()) };
        if deepest as usize >= NESTING {
            return Err(Error::limit(format_args!("the nesting of {what}"), NESTING));
        }
        self.0.insert(whole, deepest + 1);
        Ok(())
    }
}

impl<'w> Lifter<'w> {
    pub(super) fn type_at(&mut self, id: u32) -> Result<Type> {
        match self.resolve(id)? {
            Def::Type(ty) => Ok(ty),
            def => Err(def.misused(id, "a type")),
        }
    }

    pub(super) fn lift_type(&mut self, instruction: &Instruction<'w>) -> Result<Type> {
        self.module.types.check_count()?;
        let ty = match instruction.opcode {
            Opcode::TypeVoid => Type::VOID,
            Opcode::TypeBool => Type::BOOL,
            Opcode::TypeInt => match exactly(instruction)? {
                [0, _] => return Err(Error::invalid("an integer type has no bits")),
                [bits @ 1..=INTEGER_WIDTH, _] => self.module.types.int(bits),
                _ => return Err(Error::limit("the width of an integer type", INTEGER_WIDTH)),
            },
            Opcode::TypeFloat => self.float_type(instruction)?,
            Opcode::TypeVector | Opcode::TypeVectorIdEXT => self.vector_type(instruction)?,
            Opcode::TypeArray | Opcode::TypeMatrix | Opcode::TypeRuntimeArray => {
                self.array_type(instruction)?
            }
            Opcode::TypeStruct => {
                let name = self.source.name(instruction.result);
                self.module
                    .types
                    .identified_struct(name.map_or(Symbol::EMPTY, |name| self.module.strings.intern(name)))
            }
            Opcode::TypeOpaque => {
                let ty = self.module.types.identified_struct(string(&self.module, instruction.operands)?.0);
                self.tables.opaque_types.insert(ty);
                ty
            }
            Opcode::TypePointer => {
                let [class, pointee] = exactly(instruction)?;
                let (pointee, id) = (Some(self.type_at(pointee)?).filter(|&it| it != Type::VOID), pointee);
                let length = self.source.open_lengths.get(&id).copied();
                self.source.open_lengths.extend(length.map(|length| (instruction.result, length)));
                let pointee = stored_type(&self.module.types, pointee.unwrap_or(Type::I8));
                self.module.types.pointer_to(pointee, self.address_space(class)?)
            }
            Opcode::TypeUntypedPointerKHR => {
                self.module.types.pointer(self.address_space(exactly::<1>(instruction)?[0])?)
            }
            Opcode::TypeFunction => {
                let ([result], parameters) = leading(instruction)?;
                let result = self.type_at(result)?;
                let parameters: Vec<_> =
                    parameters.iter().map(|&id| self.data_type_at(id)).collect::<Result<_>>()?;
                self.module.types.function(result, &parameters, false)
            }
            _ => self.handle_type(instruction)?,
        };
        self.tables.type_depths.record(ty, self.module.types.parts(ty), "a type")?;
        Ok(ty)
    }

    /// A type that values can have.
    pub(super) fn data_type_at(&mut self, id: u32) -> Result<Type> {
        let ty = self.type_at(id)?;
        match self.module.types[ty] {
            TypeKind::Void | TypeKind::Function(_) => Err(Def::Type(ty).misused(id, "a type of data")),
            _ => Ok(ty),
        }
    }

    /// The type of a variable, an element or a member.
    pub(super) fn stored_type_at(&mut self, id: u32) -> Result<Type> {
        let ty = self.data_type_at(id)?;
        Ok(stored_type(&self.module.types, ty))
    }

    fn float_type(&self, instruction: &Instruction) -> Result<Type> {
        let ([bits], encoding) = leading(instruction)?;
        match (bits, encoding.first().map(|&word| FpEncoding::from_word(word))) {
            (16, None) => Ok(Type::HALF),
            (32, None) => Ok(Type::FLOAT),
            (64, None) => Ok(Type::DOUBLE),
            (16, Some(Some(FpEncoding::BFloat16KHR))) => {
                Ok(self.module.types.intern(TypeKind::Float(FloatKind::BFloat)))
            }
            (4 | 6 | 8, Some(Some(_))) => Ok(self.module.types.int(bits)),
            (_, Some(Some(encoding))) => Err(Error::unsupported(format_args!(
                "LLVM has no {bits}-bit floating-point type encoded as {encoding}"
            ))),
            (_, Some(None)) => Err(self.source.environment.unknown(OperandKind::FpEncoding, encoding[0])),
            (_, None) => Err(Error::invalid(format_args!("there is no {bits}-bit floating-point type"))),
        }
    }

    fn vector_type(&mut self, instruction: &Instruction) -> Result<Type> {
        let [element_id, length] = exactly(instruction)?;
        let element = self.type_at(element_id)?;
        let length =
            if instruction.opcode == Opcode::TypeVector { length.into() } else { self.integer_at(length)? };
        if !matches!(
            self.module.types[element],
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer { .. }
        ) {
            return Err(Def::Type(element).misused(element_id, "a scalar type"));
        }
        match u32::try_from(length) {
            Ok(0) => Err(Error::invalid("a vector type has no elements")),
            Ok(length @ 1..=VECTOR_LENGTH) => Ok(self.module.types.vector(element, length)),
            _ => Err(Error::limit("the length of a vector type", VECTOR_LENGTH)),
        }
    }

    /// A matrix is an array of its columns.
    fn array_type(&mut self, instruction: &Instruction) -> Result<Type> {
        let element = self.stored_type_at(leading::<1>(instruction)?.0[0])?;
        let length = match instruction.opcode {
            Opcode::TypeRuntimeArray => 0,
            Opcode::TypeMatrix => exactly::<2>(instruction)?[1].into(),
            _ => match exactly(instruction)? {
                [_, length] if self.is_open_array(instruction.result, length)? => 0,
                [_, length] => self.integer_at(length)?,
            },
        };
        Ok(self.module.types.array(element, length))
    }

    /// Gives a struct its members.
    pub(super) fn define_struct(&mut self, instruction: &Instruction<'w>) -> Result<()> {
        let ty = self.type_at(instruction.result)?;
        let mut members = Vec::new();
        let mut nested = Vec::new();
        for &id in self.source.continued(instruction).iter() {
            let member = self.stored_type_at(id)?;
            let types = &self.module.types;
            let mut innermost = member;
            while let TypeKind::Array { element, .. } = types[innermost] {
                innermost = element;
            }
            if self.tables.opaque_types.contains(&innermost) {
                let message = format!("a struct's member type %{id} is or holds an OpTypeOpaque");
                return Err(
                    Error::unsupported(message).with_hint("give that type members, or hold a pointer to it")
                );
            }
            if types.is_opaque(innermost) {
                return Err(Error::invalid(format_args!("the member type %{id} has no size yet")));
            }
            members.push(member);
            nested.extend([member, innermost].into_iter().filter(|&part| !types.is_pointer(part)));
        }
        let is_packed = self.source.decoration(instruction.result, Decoration::CPacked).is_some();
        self.module.types.define_struct(ty, &members, is_packed);
        self.tables.type_depths.record(ty, nested.into_iter(), "a type")
    }

    /// An opaque type, named after its opcode and with its operands as parameters.
    fn handle_type(&mut self, instruction: &Instruction) -> Result<Type> {
        let Instruction { opcode, operands, .. } = *instruction;
        let Some(name) = opcode.short_name().strip_prefix("Type") else {
            return Err(Error::invalid(format_args!("{opcode} is outside any function")));
        };
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        match opcode {
            Opcode::TypeImage => {
                let ([sampled, literals @ ..], access) = leading::<7>(instruction)?;
                types.push(self.type_at(sampled)?);
                ints.extend(literals);
                ints.push(access.first().copied().unwrap_or(AccessQualifier::ReadOnly as u32));
            }
            Opcode::TypeSampledImage => {
                let [id] = exactly(instruction)?;
                let image = self.type_at(id)?;
                let is_image =
                    |target: &&llspv_ir::TargetType| self.module.strings[target.name] == "spirv.Image";
                let target = self.module.types.as_target(image).filter(is_image);
                let target = target.ok_or_else(|| Def::Type(image).misused(id, "an image type"))?;
                (types, ints) = (target.types.to_vec(), target.ints.to_vec());
            }
            Opcode::TypePipe | Opcode::TypeBufferSurfaceINTEL => ints.extend(exactly::<1>(instruction)?),
            Opcode::TypeCooperativeMatrixKHR => {
                let [component, parameters @ ..] = exactly::<5>(instruction)?;
                types.push(self.data_type_at(component)?);
                for id in parameters {
                    let value = u32::try_from(self.integer_at(id)?);
                    ints.push(value.map_err(|_| Def::Inert.misused(id, "a 32-bit integer"))?);
                }
            }
            _ if operands.is_empty() && opcode.operands().is_empty() => {}
            _ => {
                return Err(Error::unsupported(format_args!(
                    "{opcode} with these operands has no form in LLVM"
                )));
            }
        }
        Ok(self.module.types.target(self.module.strings.intern(format!("spirv.{name}")), &types, &ints))
    }

    pub(super) fn address_space(&self, class: u32) -> Result<AddressSpace> {
        let Some(class) = StorageClass::from_word(class) else {
            return Err(self.source.environment.unknown(OperandKind::StorageClass, class));
        };
        Ok(match class {
            // Only built-in variables are Input, and a function that needs the address of one makes a private copy.
            StorageClass::Function
            | StorageClass::Private
            | StorageClass::Input
            | StorageClass::CodeSectionINTEL => AddressSpace::PRIVATE,
            StorageClass::CrossWorkgroup => AddressSpace::GLOBAL,
            StorageClass::UniformConstant => AddressSpace::CONSTANT,
            StorageClass::Workgroup => AddressSpace::LOCAL,
            StorageClass::Generic => AddressSpace::GENERIC,
            StorageClass::DeviceOnlyALTERA => AddressSpace::GLOBAL_DEVICE,
            StorageClass::HostOnlyALTERA => AddressSpace::GLOBAL_HOST,
            _ => return Err(Error::unsupported(format_args!("OpenCL has no storage class {class}"))),
        })
    }
}
