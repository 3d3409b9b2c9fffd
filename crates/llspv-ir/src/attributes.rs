//! Attributes of functions, calls, parameters and results. Those with no bearing on SPIR-V are not kept,
//! except on a function, where they stay by name.

use bitflags::bitflags;
use llspv_grammar::FunctionParameterAttribute;

use crate::tables::define_id;
use crate::{Align, Error, Module, Result, Symbol, Type, limits};

define_id! {
    /// An interned [`Attributes`].
    Attrs
}

impl Attrs {
    pub const NONE: Self = Self::new(0);
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct FunctionFlags: u16 {
        const ALWAYS_INLINE = 1;
        const NO_INLINE = 1 << 1;
        const OPT_NONE = 1 << 2;
        /// `readnone` or `memory(none)`.
        const READ_NONE = 1 << 3;
        /// `readonly`, or a `memory(…)` that writes nothing.
        const READ_ONLY = 1 << 4;
        const CONVERGENT = 1 << 5;
        const NO_UNWIND = 1 << 6;
        const WILL_RETURN = 1 << 7;
        const NO_RETURN = 1 << 8;
    }

    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct ValueFlags: u16 {
        const ZERO_EXTEND = 1;
        const SIGN_EXTEND = 1 << 1;
        const BY_VALUE = 1 << 2;
        const STRUCT_RETURN = 1 << 3;
        const BY_REFERENCE = 1 << 4;
        const NO_ALIAS = 1 << 5;
        /// `nocapture` or `captures(none)`.
        const NO_CAPTURE = 1 << 6;
        const READ_NONE = 1 << 7;
        const READ_ONLY = 1 << 8;
        /// The flags that make [`ValueAttributes::pointee`] part of what a call means.
        const TYPED = Self::BY_VALUE.bits() | Self::STRUCT_RETURN.bits() | Self::BY_REFERENCE.bits();
        const EXTENDED = Self::ZERO_EXTEND.bits() | Self::SIGN_EXTEND.bits();
    }
}

impl ValueFlags {
    /// The flags that SPIR-V has as `FuncParamAttr`.
    pub const IN_SPIRV: [(Self, FunctionParameterAttribute); 8] = [
        (Self::ZERO_EXTEND, FunctionParameterAttribute::Zext),
        (Self::SIGN_EXTEND, FunctionParameterAttribute::Sext),
        (Self::BY_VALUE, FunctionParameterAttribute::ByVal),
        (Self::STRUCT_RETURN, FunctionParameterAttribute::Sret),
        (Self::NO_ALIAS, FunctionParameterAttribute::NoAlias),
        (Self::NO_CAPTURE, FunctionParameterAttribute::NoCapture),
        (Self::READ_ONLY, FunctionParameterAttribute::NoWrite),
        (Self::READ_NONE, FunctionParameterAttribute::NoReadWrite),
    ];

    /// The flag for the operand of a `FuncParamAttr`.
    pub fn from_spirv(word: u32) -> Option<Self> {
        Self::IN_SPIRV.iter().find(|row| row.1 as u32 == word).map(|row| row.0)
    }
}

/// The attributes of one parameter, argument or result.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct ValueAttributes {
    pub flags: ValueFlags,
    pub align: Option<Align>,
    /// The type that `byval`, `sret` or `byref` names; readers fill it in where old input names none.
    /// Without those flags it is evidence for the pointee, from `elementtype`, a mangled name or metadata.
    pub pointee: Option<Type>,
    pub dereferenceable: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Slot {
    Result,
    Param(u32),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Attributes {
    pub function: FunctionFlags,
    /// A function's keyword attributes that have no flag and take no argument, such as `mustprogress`.
    pub keywords: Vec<Symbol>,
    /// A function's or call's `"key"="value"` attributes.
    pub strings: Vec<(Symbol, Symbol)>,
    /// Those of a function's result and parameters, which only explicit SIMD has.
    pub value_strings: Vec<(Slot, Symbol, Symbol)>,
    pub result: ValueAttributes,
    /// May be shorter than the list of parameters.
    pub params: Vec<ValueAttributes>,
}

impl Attributes {
    pub fn check_size(&self) -> Result<()> {
        match self.keywords.len() + self.strings.len() + self.value_strings.len() {
            0..=limits::ATTRIBUTES => Ok(()),
            _ => Err(Error::limit("the number of attributes in one list", limits::ATTRIBUTES)),
        }
    }

    pub fn value(&self, slot: Slot) -> ValueAttributes {
        match slot {
            Slot::Result => self.result,
            Slot::Param(index) => self.param(index as usize),
        }
    }

    pub fn strings_of(&self, slot: Slot) -> impl Iterator<Item = (Symbol, Symbol)> {
        self.value_strings.iter().filter(move |it| it.0 == slot).map(|&(_, key, value)| (key, value))
    }

    pub fn param(&self, index: usize) -> ValueAttributes {
        self.params.get(index).copied().unwrap_or_default()
    }

    pub fn param_mut(&mut self, index: usize) -> &mut ValueAttributes {
        if self.params.len() <= index {
            self.params.resize(index + 1, ValueAttributes::default());
        }
        &mut self.params[index]
    }
}

impl Module {
    pub fn attributes(&self, attrs: Attrs) -> &Attributes {
        &self.attribute_lists.table[attrs]
    }

    pub fn intern_attributes(&self, mut attributes: Attributes) -> Attrs {
        while attributes.params.pop_if(|param| *param == ValueAttributes::default()).is_some() {}
        self.attribute_lists.intern(attributes)
    }

    /// A changed copy of `attrs`.
    pub fn edit_attributes(&self, attrs: Attrs, edit: impl FnOnce(&mut Attributes)) -> Attrs {
        let mut attributes = self.attributes(attrs).clone();
        edit(&mut attributes);
        self.intern_attributes(attributes)
    }

    /// The attributes of a function or a call that may now read and write any memory.
    pub fn without_purity(&self, attrs: Attrs) -> Attrs {
        self.edit_attributes(attrs, |it| it.function -= FunctionFlags::READ_NONE | FunctionFlags::READ_ONLY)
    }

    /// The value of the attribute `"key"`; empty if it has none.
    pub fn string_attribute(&self, attrs: Attrs, key: &str) -> Option<&bstr::BStr> {
        let found = self.attributes(attrs).strings.iter().find(|entry| self.strings[entry.0] == key)?;
        Some(&self.strings[found.1])
    }
}
