//! Declares global variables, and the input variables behind built-in values.

use llspv_grammar::{
    BuiltIn, Decoration, Extension, LinkageType, Opcode, OperandKind, Profile, StorageClass,
};
use llspv_ir::{
    AddressSpace, Const, Error, GlobalId, GlobalKind, Linkage, Module, Result, Symbol, TiVec, Type,
};

use super::decorations;
use super::decorations::Subject;
use super::linker::{Id, Linker};
use super::types::storage_class;
use super::word::{Word, Words, literals};

/// The operands of a symbol's `LinkageAttributes`, if other modules can see it.
pub fn linkage_attributes(
    name: Symbol,
    linkage: Linkage,
    is_defined: bool,
    profile: &Profile,
) -> Option<[Word; 2]> {
    let kind = match linkage {
        _ if !is_defined => LinkageType::Import,
        _ if linkage.is_local() || name == Symbol::EMPTY => return None,
        // Its definition is a copy of one elsewhere, so this module keeps it to itself.
        Linkage::AvailableExternally => return None,
        Linkage::LinkOnceOdr | Linkage::WeakOdr if profile.allows(Extension::KhrLinkonceOdr) => {
            LinkageType::LinkOnceODR
        }
        Linkage::Weak | Linkage::WeakOdr | Linkage::LinkOnce | Linkage::LinkOnceOdr
            if profile.allows(Extension::AmdWeakLinkage) =>
        {
            LinkageType::WeakAMD
        }
        _ => LinkageType::Export,
    };
    Some([Word::String(name), Word::Enumerant(OperandKind::LinkageType, kind as u32)])
}

/// What a constant is made of, or the initialiser of the global that it is the address of.
pub fn dependencies(module: &Module, constant: Const) -> &[Const] {
    match module.as_global(constant) {
        Some(global) => module.globals[global].initializer.as_slice(),
        None => module.constant_parts(constant),
    }
}

/// The globals to declare whether or not code uses them, each after those that its initialiser names.
fn declaration_order(module: &Module) -> Result<Vec<GlobalId>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        Open,
        Done,
    }
    let mut visits: TiVec<Const, Visit> = vec![Visit::NotYet; module.constant_count()].into();
    let mut order = Vec::new();
    let mut path = Vec::new();
    for (id, global) in module.live_globals() {
        if visits[global.address()] == Visit::NotYet
            && (global.initializer.is_some() || !global.decorations.is_empty())
        {
            visits[global.address()] = Visit::Open;
            path.push((global.address(), dependencies(module, global.address()).iter()));
        }
        while let Some((constant, rest)) = path.last_mut() {
            match rest.next().map(|&next| (next, visits[next])) {
                Some((next, Visit::NotYet)) => {
                    visits[next] = Visit::Open;
                    path.push((next, dependencies(module, next).iter()));
                }
                Some((_, Visit::Done)) => {}
                Some((_, Visit::Open)) => {
                    let id = path.iter().rev().find_map(|step| module.as_global(step.0)).unwrap_or(id);
                    let name = module.global_name(id);
                    let message = format_args!(
                        "the initialiser of `@{name}` leads back to it, a cycle that SPIR-V cannot express"
                    );
                    return Err(Error::unsupported(message)
                        .with_hint("store the pointer at run time")
                        .at(module.globals[id].pos));
                }
                None => {
                    visits[*constant] = Visit::Done;
                    order.extend(module.as_global(*constant));
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

impl Linker<'_> {
    pub fn declare_globals(&mut self) -> Result<()> {
        for id in declaration_order(self.module)? {
            let global = &self.module.globals[id];
            self.constant(global.address()).map_err(|error| error.at(global.pos))?;
        }
        self.module.spirv.spec_constants.iter().try_for_each(|&constant| self.constant(constant).map(drop))
    }

    pub fn variable(&mut self, id: GlobalId) -> Result<Id> {
        let module = self.module;
        let (global, name) = (&module.globals[id], module.global_name(id));
        if global.removed && name.starts_with(b"llvm.") {
            return Err(Error::unsupported(format_args!(
                "the program uses `@{name}`, which only LLVM reads"
            ))
            .with_hint("keep what the program needs in a variable with another name"));
        }
        let initializer = global.initializer.filter(|&value| !module.is_undefined(value));
        let decorations = decorations::admitted(module, Subject::Global, &global.decorations)?;
        // An id in a decoration must be defined before its target.
        for decorated in &decorations {
            self.resolved(&literals(decorated.kind.entry(), &decorated.operands))?;
        }
        let variable = self.declare_variable(global.ty(), global.space(), initializer)?;
        self.name(variable, global.name)?;
        if let Some(linkage) = linkage_attributes(
            global.name,
            global.linkage,
            global.initializer.is_some(),
            &self.options.profile,
        ) {
            self.decorate(variable, Decoration::LinkageAttributes, &linkage)?;
        }
        if global.kind == GlobalKind::Constant {
            self.decorate(variable, Decoration::Constant, &[])?;
        }
        if let Some(align) = global.align {
            self.decorate(variable, Decoration::Alignment, &[Word::Raw(align.bytes() as u32)])?;
        }
        decorations.into_iter().try_for_each(|decorated| self.decorate_with(variable, decorated))?;
        Ok(variable)
    }

    fn declare_variable(&mut self, ty: Type, space: AddressSpace, initializer: Option<Const>) -> Result<Id> {
        // Only explicit SIMD has such a variable. Intel's compiler wants it in another class than its pointers.
        let class = match space {
            AddressSpace::PRIVATE => Word::Enumerant(OperandKind::StorageClass, StorageClass::Private as u32),
            _ => storage_class(space)?,
        };
        let mut operands = Words::from_slice(&[class]);
        let opcode =
            if self.options.has_untyped_pointers() { Opcode::UntypedVariableKHR } else { Opcode::Variable };
        operands.extend(self.options.has_untyped_pointers().then_some(Word::Type(ty)));
        operands.extend(initializer.map(Word::Const));
        self.declare(opcode, Some(Word::Type(self.module.types.pointer_to(ty, space))), &operands)
    }

    pub fn built_in(&mut self, variable: BuiltIn, ty: Type) -> Result<Id> {
        let id = match self.built_ins.get(&variable) {
            Some(&(id, declared)) if declared == ty => id,
            Some(&(_, declared)) => {
                let (name, first, second) =
                    (variable.name(), self.module.show(declared), self.module.show(ty));
                return Err(Error::invalid(format_args!(
                    "the built-in {name} is read both as `{first}` and as `{second}`"
                )));
            }
            None => self.declare_built_in(variable, ty)?,
        };
        self.uses.note_input(id);
        Ok(id)
    }

    /// Drivers expect the name and linkage that `llvm-spirv` gives these variables.
    fn declare_built_in(&mut self, variable: BuiltIn, ty: Type) -> Result<Id> {
        let id = self.declare_variable(ty, AddressSpace::INPUT, None)?;
        let name = self.module.strings.intern(format!("__spirv_BuiltIn{}", variable.name()));
        self.name(id, name)?;
        self.decorate(id, Decoration::BuiltIn, &[Word::Enumerant(OperandKind::BuiltIn, variable as u32)])?;
        self.decorate(id, Decoration::Constant, &[])?;
        let import = Word::Enumerant(OperandKind::LinkageType, LinkageType::Import as u32);
        self.decorate(id, Decoration::LinkageAttributes, &[Word::String(name), import])?;
        self.built_ins.insert(variable, (id, ty));
        Ok(id)
    }
}
