//! What each id stands for.

use llspv_grammar::ExtInstSet;
use llspv_ir::{Const, Error, Md, Result, Symbol, Type};
use rustc_hash::FxHashMap;

use crate::DebugForm;
use crate::debug_info::aux_data;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Def {
    #[default]
    Undefined,
    /// Defined outside bodies by the instruction at this offset, which is not lifted yet.
    Pending(u32),
    /// Defined inside a function by the instruction at this offset. That function's lifter has its value.
    Local(u32),
    Type(Type),
    /// A constant, or the address of a variable or function.
    Const(Const),
    /// A constant in [`Source::computed`](super::Source::computed).
    Computed(Const),
    String(Symbol),
    Set(Set),
    Metadata(Md),
    /// Something that is not a type or a value, such as a decoration group or a non-semantic instruction.
    Inert,
}

/// An extended instruction set.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Set {
    OpenCl,
    Debug(DebugForm),
    AuxData,
    NonSemantic,
}

impl Set {
    pub fn named(name: &bstr::BStr) -> Result<Self> {
        match ExtInstSet::from_name(name) {
            Some(ExtInstSet::OpenClStd) => Ok(Self::OpenCl),
            _ if let Some(version) = DebugForm::of_set(name) => Ok(Self::Debug(version)),
            _ if name == aux_data::SET_NAME => Ok(Self::AuxData),
            _ if name.starts_with(b"NonSemantic.") => Ok(Self::NonSemantic),
            _ => Err(Error::unsupported(format_args!("the extended instruction set {name:?} is unknown"))),
        }
    }
}

impl Def {
    /// The error for using `id`, which stands for this, as `wanted` (such as "a type").
    #[cold]
    pub fn misused(self, id: u32, wanted: &str) -> Error {
        Error::invalid(match self {
            Self::Undefined => format!("%{id} is never defined"),
            _ => format!("%{id} is not {wanted}"),
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    def: Def,
    /// The offset of its `OpName`'s string, or zero.
    name: u32,
    /// One more than the index of its latest decoration, or zero.
    decoration: u32,
}

/// A table by id whose size follows the module's length, whatever bound the header claims.
pub struct Ids {
    bound: u32,
    dense: Vec<Slot>,
    sparse: FxHashMap<u32, Slot>,
}

#[cold]
fn sparse_slot_mut(sparse: &mut FxHashMap<u32, Slot>, id: u32) -> &mut Slot {
    sparse.entry(id).or_default()
}

impl Ids {
    pub fn new(bound: u32, module_words: usize) -> Self {
        let dense = vec![Slot::default(); (bound as usize).min(module_words / 2)];
        Self { bound, dense, sparse: FxHashMap::default() }
    }

    #[inline]
    fn slot(&self, id: u32) -> &Slot {
        self.dense.get(id as usize).unwrap_or_else(|| self.sparse_slot(id))
    }

    #[cold]
    fn sparse_slot(&self, id: u32) -> &Slot {
        self.sparse.get(&id).unwrap_or(&Slot { def: Def::Undefined, name: 0, decoration: 0 })
    }

    #[inline(always)]
    fn slot_mut(&mut self, id: u32) -> &mut Slot {
        match self.dense.get_mut(id as usize) {
            Some(slot) => slot,
            None => sparse_slot_mut(&mut self.sparse, id),
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Def {
        self.slot(id).def
    }

    pub fn set(&mut self, id: u32, def: Def) {
        self.slot_mut(id).def = def;
    }

    /// Records the one definition of an id.
    #[inline]
    pub fn declare(&mut self, id: u32, def: Def) -> Result<()> {
        if id == 0 || id >= self.bound {
            return Err(Error::invalid(format_args!(
                "%{id} is outside the module's id bound, {}",
                self.bound
            )));
        }
        match std::mem::replace(&mut self.slot_mut(id).def, def) {
            Def::Undefined => Ok(()),
            _ => Err(Error::invalid(format_args!("%{id} is defined twice"))),
        }
    }

    #[inline]
    pub fn name(&self, id: u32) -> Option<usize> {
        Some(self.slot(id).name as usize).filter(|&offset| offset != 0)
    }

    /// Whether it has neither a name nor a decoration.
    #[inline]
    pub fn is_bare(&self, id: u32) -> bool {
        let slot = self.slot(id);
        slot.name == 0 && slot.decoration == 0
    }

    pub fn set_name(&mut self, id: u32, offset: usize) {
        self.slot_mut(id).name = offset as u32;
    }

    #[inline]
    pub fn latest_decoration(&self, id: u32) -> Option<usize> {
        (self.slot(id).decoration as usize).checked_sub(1)
    }

    pub fn set_latest_decoration(&mut self, id: u32, index: usize) {
        self.slot_mut(id).decoration = index as u32 + 1;
    }
}
