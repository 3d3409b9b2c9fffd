//! Declares types.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use llspv_grammar::{Capability, Decoration, FpEncoding, Opcode, OperandKind, StorageClass};
use llspv_ir::{
    AddressSpace, Const, Error, FloatKind, FuncId, IdMap, Module, NearHash, Remedy, Result, Struct, Symbol,
    Type, TypeKind, ValueFlags, limits,
};
use rustc_hash::FxHashSet;

use super::linker::{Id, Linker, Resolved};
use super::sections::Section;
use super::word::{Word, Words, literals};

/// Past this depth a pointer to a struct is declared forward and finished later, so that a long chain of
/// structs does not need a deep stack.
const FORWARD_DEPTH: usize = 64;

#[derive(Default)]
pub struct TypeState {
    ids: IdMap<Type, Id>,
    /// Every type but a struct, by its words: SPIR-V forbids declaring most of them twice.
    by_words: HashMap<Declaration, Id, NearHash>,
    /// Pointers to structs that are being declared. Meeting one again means that the type is recursive.
    open_pointers: FxHashSet<Type>,
    /// Pointers that are declared forward, and that no caller is waiting to finish.
    postponed: Vec<(Type, Id)>,
    depth: usize,
}

#[derive(PartialEq, Eq)]
struct Declaration(Opcode, Resolved);

/// Hashes word by word. The last is often the id of what was declared just before, so `NearHash` keeps such keys
/// close.
impl Hash for Declaration {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0 as u32);
        self.1.iter().for_each(|&word| state.write_u32(word));
    }
}

pub fn storage_class(space: AddressSpace) -> Result<Word> {
    let class = match space {
        AddressSpace::PRIVATE => StorageClass::Function,
        AddressSpace::GLOBAL => StorageClass::CrossWorkgroup,
        AddressSpace::CONSTANT => StorageClass::UniformConstant,
        AddressSpace::LOCAL => StorageClass::Workgroup,
        AddressSpace::GENERIC => StorageClass::Generic,
        AddressSpace::GLOBAL_DEVICE => StorageClass::DeviceOnlyINTEL,
        AddressSpace::GLOBAL_HOST => StorageClass::HostOnlyINTEL,
        AddressSpace::INPUT => StorageClass::Input,
        AddressSpace::CODE => StorageClass::CodeSectionINTEL,
        AddressSpace(number) => {
            return Err(Error::unsupported(format_args!("address space {number} is none of OpenCL's"))
                .with_remedy(Remedy::NumberAddressSpaces));
        }
    };
    Ok(Word::Enumerant(OperandKind::StorageClass, class as u32))
}

/// Whether a function's parameter keeps its pointee where other pointers are untyped: the pointee is
/// what `byval` and `sret` pass.
pub fn is_always_typed(module: &Module, function: FuncId, param: usize) -> bool {
    let flags = module.attributes(module.functions[function].attributes).param(param).flags;
    flags.intersects(ValueFlags::BY_VALUE | ValueFlags::STRUCT_RETURN)
        && module.signature(function).params.get(param).is_some_and(|&ty| module.types.is_pointer(ty))
}

impl Linker<'_> {
    /// The type of a value. `half` needs the capability `Float16` here; `Float16Buffer` is enough only behind a
    /// pointer.
    #[inline]
    pub fn value_type(&mut self, ty: Type) -> Result<Id> {
        if ty == Type::HALF {
            self.requirements.capability(Capability::Float16)?;
        }
        self.ty(ty)
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) -> Result<Id> {
        self.types.ids.get(ty).map_or_else(|| self.new_type(ty), Ok)
    }

    #[cold]
    fn new_type(&mut self, ty: Type) -> Result<Id> {
        if self.types.depth > FORWARD_DEPTH + 2 * limits::NESTING {
            let ty = self.module.show(ty);
            return Err(Error::unsupported(format_args!(
                "`{ty}` refers to itself other than by a pointer to a struct"
            )));
        }
        self.types.depth += 1;
        let id = self.declare_type(ty);
        self.types.depth -= 1;
        Ok(*self.types.ids.slot(ty).insert(id?))
    }

    fn declare_type(&mut self, ty: Type) -> Result<Id> {
        let module = self.module;
        match &module.types[ty] {
            TypeKind::Void => self.unique(Opcode::TypeVoid, &[]),
            TypeKind::Int(1) => self.unique(Opcode::TypeBool, &[]),
            TypeKind::Int(bits) => self.integer(*bits),
            TypeKind::Float(kind) => self.float(*kind),
            TypeKind::Vector { element, len } => self.vector(*element, *len),
            TypeKind::Array { element, len } => {
                let width = if *len > u32::MAX.into() { Type::I64 } else { module.size_type() };
                self.counted_array((*element, module.int(width, *len)))
            }
            TypeKind::Pointer { space, .. } if self.options.has_untyped_pointers() => {
                self.unique(Opcode::TypeUntypedPointerKHR, &[storage_class(*space)?])
            }
            TypeKind::Pointer { space, pointee } if module.types.as_struct(*pointee).is_some() => {
                self.pointer_to_struct(ty, *pointee, *space)
            }
            TypeKind::Pointer { .. } => self.typed_pointer(ty),
            TypeKind::Struct(made) => self.structure(ty, made),
            TypeKind::Function(_) => {
                self.unique(Opcode::TypeFunction, &module.types.parts(ty).map(Word::Type).collect::<Words>())
            }
            TypeKind::Target(target) => self.handle(target),
            TypeKind::Label | TypeKind::Metadata | TypeKind::Token => Err(self.no_such_type(ty)),
        }
    }

    fn no_such_type(&self, ty: Type) -> Error {
        Error::unsupported(format_args!("SPIR-V has no type for `{}`", self.module.show(ty)))
    }

    /// Declares a type unless the same words have declared one.
    pub fn unique(&mut self, opcode: Opcode, operands: &[Word]) -> Result<Id> {
        let key = Declaration(opcode, self.resolved(operands)?);
        if let Some(&id) = self.types.by_words.get(&key) {
            return Ok(id);
        }
        let id = self.declare(opcode, None, &key.1.iter().copied().map(Word::Raw).collect::<Words>())?;
        self.types.by_words.insert(key, id);
        Ok(id)
    }

    fn integer(&mut self, bits: u32) -> Result<Id> {
        let capability = match bits {
            8 => Capability::Int8,
            16 => Capability::Int16,
            32 => Capability::Kernel,
            64 => Capability::Int64,
            4 if self.options.profile.supports_capability(Capability::Int4TypeINTEL) => {
                Capability::Int4TypeINTEL
            }
            _ => Capability::ArbitraryPrecisionIntegersINTEL,
        };
        self.unique(Opcode::TypeInt, &[Word::Needs(capability), Word::Raw(bits), Word::Raw(0)])
    }

    fn float(&mut self, kind: FloatKind) -> Result<Id> {
        let detail = match kind {
            FloatKind::Half => Word::Needs(Capability::Float16Buffer),
            FloatKind::BFloat => Word::Enumerant(OperandKind::FpEncoding, FpEncoding::BFloat16KHR as u32),
            FloatKind::Float => Word::Needs(Capability::Kernel),
            FloatKind::Double => Word::Needs(Capability::Float64),
            FloatKind::X87 | FloatKind::Quad | FloatKind::DoubleDouble => {
                return Err(Error::unsupported(format_args!("SPIR-V has no type for `{}`", kind.keyword()))
                    .with_hint("use `double`"));
            }
        };
        self.unique(Opcode::TypeFloat, &[Word::Raw(kind.bits()), detail])
    }

    fn vector(&mut self, element: Type, len: u32) -> Result<Id> {
        if self.module.types.is_pointer(element) {
            self.requirements.capability(Capability::MaskedGatherScatterINTEL)?;
        }
        let capability = match len {
            2..=4 => Capability::Kernel,
            8 | 16 => Capability::Vector16,
            _ if self.options.profile.allows(llspv_grammar::Extension::IntelVectorCompute) => {
                Capability::VectorAnyINTEL
            }
            _ => Capability::LongVectorEXT,
        };
        self.unique(Opcode::TypeVector, &[Word::Type(element), Word::Raw(len), Word::Needs(capability)])
    }

    pub fn counted_array(&mut self, (element, len): (Type, Const)) -> Result<Id> {
        let element = self.ty(element)?;
        self.unique(Opcode::TypeArray, &[Word::Raw(element), Word::Const(len)])
    }

    pub fn pointer_to(&mut self, pointee: Id, space: AddressSpace) -> Result<Id> {
        self.unique(Opcode::TypePointer, &[storage_class(space)?, Word::Raw(pointee)])
    }

    pub fn typed_pointer(&mut self, ty: Type) -> Result<Id> {
        let TypeKind::Pointer { space, pointee } = self.module.types[ty] else { return self.ty(ty) };
        // Clang 5 types a block as a pointer to a function, though it is never called as one.
        let is_nominal = self.module.types.as_signature(pointee).is_some()
            && !self.options.profile.supports_capability(Capability::FunctionPointersINTEL);
        if self.module.types.as_signature(pointee).is_some() && !is_nominal {
            self.requirements.capability(Capability::FunctionPointersINTEL)?;
        }
        let pointee = self.ty(if is_nominal { Type::I8 } else { pointee })?;
        self.pointer_to(pointee, space)
    }

    fn pointer_to_struct(&mut self, ty: Type, pointee: Type, space: AddressSpace) -> Result<Id> {
        let closes_ring = !self.types.open_pointers.insert(ty);
        if closes_ring || (self.types.depth > FORWARD_DEPTH && self.types.ids.get(pointee).is_none()) {
            let id = self.fresh_id();
            self.write(
                Section::Declarations,
                Opcode::TypeForwardPointer,
                &[Word::Raw(id), storage_class(space)?],
            )?;
            if !closes_ring {
                self.types.postponed.push((ty, id));
            }
            return Ok(id);
        }
        self.ty(pointee)?;
        let id = match self.types.ids.get(ty) {
            Some(forward) => self.finish_pointer(ty, forward).map(|()| forward)?,
            None => self.typed_pointer(ty)?,
        };
        Ok(id)
    }

    fn finish_pointer(&mut self, ty: Type, id: Id) -> Result<()> {
        let TypeKind::Pointer { space, pointee } = self.module.types[ty] else { return Ok(()) };
        let pointee = self.ty(pointee)?;
        let operands = self.resolved(&[storage_class(space)?, Word::Raw(pointee)])?;
        self.write(
            Section::Declarations,
            Opcode::TypePointer,
            &[id, operands[0], operands[1]].map(Word::Raw),
        )?;
        self.types.by_words.insert(Declaration(Opcode::TypePointer, operands), id);
        Ok(())
    }

    /// Finishes the pointers that were declared forward to save stack.
    pub fn finish_types(&mut self) -> Result<()> {
        while let Some((ty, id)) = self.types.postponed.pop() {
            self.finish_pointer(ty, id)?;
        }
        Ok(())
    }

    fn structure(&mut self, ty: Type, made: &Struct) -> Result<Id> {
        let name = made.name.unwrap_or(Symbol::EMPTY);
        if made.is_opaque() {
            return self.declare(Opcode::TypeOpaque, None, &[Word::String(name)]);
        }
        let members =
            made.members().iter().map(|&member| self.ty(member).map(Word::Raw)).collect::<Result<Words>>()?;
        // A member that points back here has declared the struct already.
        if let Some(id) = self.types.ids.get(ty) {
            return Ok(id);
        }
        let id = self.declare(Opcode::TypeStruct, None, &members)?;
        self.name(id, name)?;
        if made.is_packed() {
            self.decorate(id, Decoration::CPacked, &[])?;
        }
        Ok(id)
    }

    pub fn write_member_decorations(&mut self) -> Result<()> {
        for (ty, member, decorated) in &self.module.spirv.member_decorations {
            let kind = Word::Enumerant(OperandKind::Decoration, decorated.kind as u32);
            let mut words = Words::from_slice(&[Word::Type(*ty), Word::Raw(*member), kind]);
            words.extend(literals(decorated.kind.entry(), &decorated.operands));
            self.write(Section::Annotations, Opcode::MemberDecorate, &words)?;
        }
        Ok(())
    }

    pub fn signature_of(&mut self, function: FuncId) -> Result<Id> {
        let module = self.module;
        if !self.options.has_untyped_pointers() {
            return self.ty(module.functions[function].ty());
        }
        let signature = module.signature(function);
        let mut words = Words::from_slice(&[Word::Type(signature.result)]);
        for (index, &ty) in signature.params.iter().enumerate() {
            words.push(if is_always_typed(module, function, index) {
                Word::TypedPointer(ty)
            } else {
                Word::Type(ty)
            });
        }
        self.unique(Opcode::TypeFunction, &words)
    }
}
